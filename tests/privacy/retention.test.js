import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { configure } from '#itemwise/plumbing/settings';
import { Attempts } from '#itemwise/store/attempts';
import { Courses } from '#itemwise/store/courses';
import { Grades } from '#itemwise/store/grades';
import { Members } from '#itemwise/store/members';
import { ItemReports, QuizReports } from '#itemwise/store/reports';
import { collectGrades } from '#itemwise/workflows/grades/collect';
import { gradesOwed } from '#itemwise/workflows/privacy/owed';
import { applyRetention } from '#itemwise/workflows/privacy/retention';
import { itemwise } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { collectionsHolding, jobsEnded, runNightAgain } from './search.js';
import { memberOf, usedCourse } from './used-course.js';

const stack = await useStack();
let lms, used, course, institutionId;
before(async () => {
  lms = await stack.addLms('moodle');
  used = await usedCourse(lms);
  ({ institutionId } = lms);
  course = { institutionId, courseId: used.courseId };
  await jobsEnded();
});

const daysAgo = (days) => new Date(Date.now() - days * 24 * 3600_000);
const lastOpened = (days, scope = course) => Courses.updateMany(scope, { openedOn: daysAgo(days) });

async function attemptsLeft() {
  await applyRetention(institutionId);
  return Attempts.countDocuments(course);
}

test('nothing is removed by default, before the time is up, or while a grade is owed', async () => {
  await lastOpened(10_000);
  assert.equal(await attemptsLeft(), 7);
  configure({ ...stack.env, STUDENT_DATA_DAYS: '90' });
  await lastOpened(90);
  assert.equal(await attemptsLeft(), 7);

  await lastOpened(91);
  for (const [state, reason] of [
    ['sending', null],
    ['refused', 'Locked.'],
    ['held', 'Not released.'],
  ]) {
    await Grades.updateOne(course, { state, reason });
    assert.equal(await attemptsLeft(), 7, state);
  }
  const { stdout } = await itemwise(['retention', '--days', '90'], stack.env);
  assert.match(stdout, /1 course idle[^]*kept, with 1 grade owed/);
  await Grades.updateOne(course, { state: 'delivered', reason: null });

  const open = { ...course, submittedAt: null };
  await Attempts.updateOne(open, { deadline: daysAgo(-1) });
  assert.equal(await attemptsLeft(), 7);
  await Attempts.updateOne(open, { deadline: null });
  assert.equal(await gradesOwed(course), 0);
});

test("the night removes an idle course's students, and keeps its questions, reports and staff", async () => {
  const reports = () =>
    Promise.all([QuizReports.distinct('reportJson', course), ItemReports.find(course)]);
  const [before, gradebook] = [
    await reports(),
    structuredClone(lms.column(used.quiz.activity).grades),
  ];
  const ids = await Members.distinct('personId', { institutionId, role: 'student' });
  await runNightAgain(lms);
  assert.equal(await Attempts.countDocuments(course), 0);
  assert.equal(await Attempts.countDocuments({ institutionId }), 2);

  await lastOpened(91, { institutionId });
  await runNightAgain(lms);
  const traces = used.students.flatMap(({ name, sub }) => [name, sub]);
  assert.deepEqual(await collectionsHolding([...ids, ...traces]), []);
  assert.deepEqual(await reports(), before);
  assert.equal(await QuizReports.countDocuments({ institutionId }), 1, 'one on two students goes');
  assert.deepEqual(lms.column(used.quiz.activity).grades, gradebook);
  assert.ok(await memberOf(lms, used.teacher));
  assert.match((await used.quiz.open('/report')).text, /Question number 1/);
});

test('students whom a late collection brings back are removed again', async () => {
  const students = () => Members.countDocuments({ ...course, role: 'student' });
  await collectGrades(course);
  assert.equal(await students(), 6);
  await applyRetention(institutionId);
  assert.equal(await students(), 0);
});

test('a student who comes back lowers no grade, and is removed again when the time is up', async () => {
  await takeQuiz(lms, used.quiz, used.student, 1);
  await eventually(async () =>
    assert.deepEqual(await Grades.distinct('state', course), ['edited']),
  );
  assert.equal(lms.grade(used.quiz.activity, used.student).score, 10);
  assert.equal(await attemptsLeft(), 1);
  // The launch came on the very day of the removal, 91 days ago.
  await Courses.updateOne(course, { openedOn: daysAgo(91.1), studentsRemovedAt: daysAgo(91) });
  assert.equal(await attemptsLeft(), 0);
});
