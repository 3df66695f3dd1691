import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { eventually } from '../support/eventually.js';
import { sectionsOf, startModelServer } from '../support/model-server.js';
import { draftQuiz, textOf, typedQuestion } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { rowsOf } from './course.js';

/** Question n has difficulty n, up to 10, and one of two concepts. Question 2 is passed over. */
const rate = (_, { prompt }) => ({
  ratings: sectionsOf(prompt, 'question').flatMap((question, at) => {
    const n = Number(/number (\d+)/.exec(question)[1]);
    const concept = n % 2 ? 'Odd <b>ones</b>' : 'Even ones';
    return n === 2 ? [] : { number: at + 1, concept, difficulty: n > 10 ? 1 : n };
  }),
});
/** Typed questions also get a second opinion, so not every call is for ratings. */
const asked = [];
const model = await startModelServer({
  script: { rate: (usual, call) => (asked.push(call), rate(usual, call)) },
});
Object.assign(process.env, model.env);
after(model.close);
const stack = await useStack();

test('the model rates typed questions, and assembly takes the hardest with concepts varied', async () => {
  const quiz = await draftQuiz(await stack.addLms('moodle'), { questions: 24 });
  await quiz.post('/items/new', { ...typedQuestion(25), concept: 'Mine', judgedDifficulty: 3 });
  const { browser } = await quiz.open();
  const unrated = await browser.open(`${quiz.base}/bank/assemble`);
  assert.match(textOf(unrated, '#rate'), /Not yet rated: 24 questions/);

  const { url } = await unrated.submit('#rate');
  const rated = await eventually(async () => {
    const page = await browser.open(url);
    assert.equal(textOf(page, '#rating-outcome'), 'The model passed over 1 question.');
    return page;
  });
  const exam = await rated.submit('#blueprint', { questions: '2', hardestFirst: 'on' });
  assert.deepEqual(rowsOf(exam, '[data-item] > div').sort(), [
    'Question number 10?',
    'Question number 9?',
  ]);
  assert.match(textOf(exam, '.chosen'), /rated 10 of 10/);
  assert.equal(asked.length, 2);
  assert.match(sectionsOf(asked[1].prompt, 'covered')[0], /Even ones/);
  assert.doesNotMatch(JSON.stringify(asked), /number 25|Explanation/);
});
