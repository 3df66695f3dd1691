import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTags } from '#itemwise/store/item-details';
import { loadQuiz, Quizzes } from '#itemwise/store/quizzes';
import { approvedQuestions } from '#itemwise/workflows/bank/approved';
import { courseApart, draftQuiz, publishedQuiz, regrade, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const lms = await stack.addLms('moodle');

const stored = ({ id }) => Quizzes.findOne({ institutionId: lms.institutionId, id }).lean();
const numbers = async (scope, only) =>
  (await approvedQuestions(scope, only)).map(({ stem }) => Number(/\d+/.exec(stem))).sort();

test('approval outlasts the quiz, and leaves out what is withdrawn or rejected', async () => {
  const quiz = await draftQuiz(lms, { course: courseApart(lms) });
  const scope = await stored(quiz);
  const [one, two, three] = scope.entries.map(({ itemId }) => itemId);
  await quiz.post('/withdraw', { seen: `${one}@1` });
  await quiz.post(`/items/${two}/reject`);
  await quiz.post(`/items/${three}/remove`);
  assert.equal((await loadQuiz(scope, quiz.id)).entries.length, 2);
  assert.deepEqual(await numbers(scope), [3, 4]);

  await quiz.post('/delete');
  assert.equal(await stored(quiz), null);
  assert.deepEqual(await numbers(scope), [3, 4]);

  await setTags(scope, [one, three], { use: 'practice', objectiveId: 'never confirmed' });
  const [only, ...others] = await approvedQuestions(scope, { use: 'practice' });
  assert.deepEqual([only.itemId, only.tags.objectiveId, others], [three, null, []]);
});

test('a regrade corrects an approved question, or retires it', async () => {
  const quiz = await publishedQuiz(lms, { course: courseApart(lms), questions: 2 });
  await takeQuiz(lms, quiz, lms.sample.students[0], 2);
  await regrade(quiz, 1, { accept: ['worse'] });
  await regrade(quiz, 2, { rule: 'drop' });
  const [{ body, key }, ...others] = await approvedQuestions(await stored(quiz));
  assert.deepEqual([key.accepted, others], [[body.options[2].id], []]);
});
