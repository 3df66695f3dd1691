import assert from 'node:assert/strict';
import { test } from 'node:test';
import { uploadBank } from '../support/bank-files.js';
import { all, draftQuiz, typedQuestion } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const lms = await stack.addLms('moodle');

function ownCourse() {
  const [course, person] = [lms.addCourse(), lms.addPerson()];
  lms.enrol(course, person, 'teacher');
  return { course, person };
}

const bankOf = async (quiz) => (await quiz.open()).browser.open(`${quiz.base}/bank`);
const stemsIn = async (quiz) =>
  all(await bankOf(quiz), '[data-item]').map(({ textContent }) => /number \d/.exec(textContent)[0]);
const rejectFirst = async (quiz) => (await quiz.open()).submit('form[action$=reject]');

test('the twins of a rejected question leave the bank with it', async () => {
  const own = ownCourse();
  await draftQuiz(lms, { ...own, questions: 2 });
  const second = await draftQuiz(lms, { ...own, questions: 1 });
  await rejectFirst(second);
  assert.deepEqual(await stemsIn(second), ['number 2']);
});

test('its twin in the same quiz stays, and so do its words with a better key', async () => {
  const own = ownCourse();
  const mended = await draftQuiz(lms, { ...own, questions: 0 });
  await mended.post('/items/new', {
    ...typedQuestion(1),
    answer: '3',
    rationale: ['', '', '', ''],
  });
  const quiz = await draftQuiz(lms, { ...own, questions: 1 });
  await quiz.post('/items/new', typedQuestion(1));
  await rejectFirst(quiz);
  assert.deepEqual(await stemsIn(quiz), ['number 1', 'number 1']);
});

test('an import says which questions the course has or rejected in other words', async () => {
  const quiz = await draftQuiz(lms, { ...ownCourse(), questions: 2 });
  await rejectFirst(quiz);
  const lines = [1, 2, 3].map((n) =>
    JSON.stringify({
      stem: `What is question number ${n}?`,
      options: [`right ${n}`, 'up', 'down'],
      answer: 0,
    }),
  );
  const preview = await uploadBank(await quiz.open(), 'again.jsonl', lines.join('\n'));
  const review = await preview.submit('#import', { title: 'Again' });
  const [rejected, held, fresh] = all(review, 'article[data-item]').map((card) => card.textContent);
  assert.match(rejected, /same question was rejected/);
  assert.match(held, /already has nearly the same question: “Question number 2/);
  assert.doesNotMatch(fresh, /same question/);
});
