import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWorker } from '#itemwise/jobs/worker';
import { eventually } from '../support/eventually.js';
import { gradeRow, publishedQuiz, regrade, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');

test('a regraded score is not said to be in the gradebook before it has been sent', async () => {
  const [student] = lms.sample.students;
  const quiz = await publishedQuiz(lms);
  const state = async () => (await gradeRow(quiz, student)).state;
  async function deliver() {
    const stop = await startWorker();
    await eventually(async () => assert.equal(await state(), 'delivered')).finally(stop);
  }
  await takeQuiz(lms, quiz, student, 2);
  await deliver();
  await regrade(quiz, 3, { rule: 'credit' });
  assert.equal(await state(), 'sending');
  await deliver();
});
