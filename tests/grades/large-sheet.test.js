import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Grades } from '#itemwise/store/grades';
import { loadQuiz } from '#itemwise/store/quizzes';
import { collectGrades } from '#itemwise/workflows/grades/collect';
import { queueOwedGrades } from '#itemwise/workflows/grades/owe';
import { sessionOf } from '../launch/tool.js';
import { all, publishedQuiz, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });

test('a large class comes a page at a time, and a refused grade is not lost among them', async () => {
  const lms = await stack.addLms('canvas');
  const last = lms.addStudents(lms.sample.course, 90).at(-1);
  last.name = 'Zoë Last';
  const quiz = await publishedQuiz(lms, { questions: 1 });
  await collectGrades(sessionOf(await takeQuiz(lms, quiz, last, 1)));
  await queueOwedGrades();
  await Grades.updateMany({ institutionId: lms.institutionId }, { state: 'refused' });

  const names = (page) => all(page, '[data-student] th').map((name) => name.textContent.trim());
  const first = await quiz.open('/grades');
  assert.deepEqual(
    [names(first).length, names(await first.follow('[rel=next]')).length],
    [100, 50],
  );
  assert.equal(textOf(first, '[data-count=not-started]'), '149');
  const attention = await first.follow('#attention');
  assert.deepEqual(names(attention), ['Zoë Last']);
  const { points } = (await loadQuiz(sessionOf(first), quiz.id)).settings;
  assert.equal(all(attention, '[data-student] .figure').at(-1).textContent, String(points));
  assert.deepEqual(names(await first.submit('#find-student', { text: 'zoe' })), ['Zoë Last']);
});
