import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { ItemVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { all, draftQuiz, publishedQuiz, regrade, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
let lms;
before(async () => (lms = await stack.addLms('canvas')));

const idsOn = (page) => all(page, '[data-item]').map(({ dataset }) => dataset.item);
const stored = (id) => Quizzes.findOne({ institutionId: lms.institutionId, id });

test('200 questions come 50 to a page of under 100 kB, and each button returns to its place', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  const questions = Array.from({ length: 200 }, (_, n) => ({
    ...sampleQuestions().single,
    stem: `Stem ${n}?`,
  }));
  const ids = (await addQuestions(lms, quiz, questions)).map(({ itemId }) => itemId);
  // Passages that compress no better than prose.
  await ItemVersions.bulkWrite(
    ids.map((itemId) => {
      const sourcePassage = randomBytes(900).toString('hex').replace(/.{6}/g, '$& ');
      const source = { path: 'notes.md', locator: 'part 1', quote: sourcePassage.slice(70, 210) };
      const filter = { institutionId: lms.institutionId, itemId };
      return { updateOne: { filter, update: { source, sourcePassage } } };
    }),
  );
  const first = await quiz.open();
  assert.ok(gzipSync(first.html).length < 100_000, `${gzipSync(first.html).length} bytes`);
  const second = await first.follow('[rel=next]');
  assert.deepEqual(idsOn(second), ids.slice(50, 100));
  assert.equal(textOf(second, '[data-item] h2'), 'Question 51');
  const press = (at, action) => second.submit(`#item-${ids[at]} [action$=${action}]`);
  assert.match((await press(60, 'withdraw')).url, new RegExp(`page=2#item-${ids[60]}$`));
  assert.match((await press(70, 'reject')).url, new RegExp(`page=2&.*#item-${ids[71]}$`));
  assert.equal(idsOn(await quiz.open('?page=9')).at(-1), ids.at(-1));
});

test('"Approve all and publish" publishes nothing if a question changed after it was read', async () => {
  const closesAt = '2099-01-01T09:00';
  const quiz = await draftQuiz(lms, { questions: 2, settings: { closesAt } });
  await (await quiz.open()).submit('[action$=withdraw]');
  const stale = await quiz.open();
  const editor = await stale.follow('[data-item] footer a');
  await editor.submit('form:has([name=stem])', { stem: 'Reworded?' });
  assert.match((await stale.submit('#approve-and-publish')).text, /question 1 was edited/);
  assert.equal((await stored(quiz.id)).publishedAt, null);
});

test('a duplicate is a draft with the corrected keys and the settings, but no dates or old access code', async () => {
  const quiz = await publishedQuiz(lms, { questions: 3, settings: { minutes: '20' } });
  await takeQuiz(lms, quiz, lms.sample.students[0], 3);
  await regrade(quiz, 1, { accept: ['worse'] });
  await regrade(quiz, 2, { rule: 'drop' });
  await quiz.set({ accessCode: 'tide', closesAt: '2099-01-01T09:00' });
  const page = await (await quiz.open()).submit('[action$=duplicate]');
  assert.equal(textOf(page, 'h1'), 'Typed quiz (copy)');
  assert.equal(textOf(page, '.option.good > div'), 'worse 1');
  const [source, copy] = [await stored(quiz.id), await stored(/quizzes\/(\w+)/.exec(page.url)[1])];
  assert.deepEqual(
    [copy.publishedAt, copy.regrades, copy.entries.map(({ approved }) => approved)],
    [null, [], [true, false, true]],
  );
  assert.match(copy.settings.accessCode, /^\d{6}$/);
  assert.deepEqual(
    { ...copy.settings, accessCode: 'tide' },
    { ...source.settings, closesAt: null },
  );
});
