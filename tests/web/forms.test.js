import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Quizzes } from '#itemwise/store/quizzes';
import { all, draftQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const quiz = await draftQuiz(lms, { questions: 2 });
const { browser } = await quiz.open();
const titled = (title) => Quizzes.countDocuments({ institutionId: lms.institutionId, title });
const pathOf = (page) => new URL(page.url).pathname;

test('a double click makes one quiz, and a reload or other contents make another', async () => {
  const open = () => browser.open(`${quiz.base}/quizzes/new`);
  const page = await open();
  const send = (from, title) => from.submit('#start-empty', { title });
  const landed = [
    ...(await Promise.all([send(page, 'A'), send(page, 'A')])),
    await send(page, 'A'),
  ];
  assert.equal(await titled('A'), 1);
  assert.equal(new Set(landed.map(pathOf)).size, 1);
  await send(await open(), 'A');
  await send(page, 'B');
  assert.deepEqual([await titled('A'), await titled('B')], [2, 1]);
});

test('a refused form comes back on its own page, with the reason', async () => {
  const [mine, theirs] = [await quiz.open(), await quiz.open()];
  const remove = 'form[action$="/remove"]';
  await theirs.submit(remove);
  const refused = await mine.submit(remove);
  assert.match(textOf(refused, '[role=alert]'), /no longer in this quiz/);
  assert.equal(all(refused, remove).length, 1);
});
