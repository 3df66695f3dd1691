import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sitSampleTerm } from '#itemwise/cli/sample-term';
import { Attempts } from '#itemwise/store/attempts';
import { inCourse } from '#itemwise/store/model';
import { eventually } from '../support/eventually.js';
import { all, baseOf, draftQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const never = new AbortController().signal;

test('the sample term, stopped and taken up again, fills the Students and Outcomes pages', async () => {
  const lms = await stack.addLms('moodle');
  const { otherCourse: course, instructor, students } = lms.sample;
  for (const student of students.splice(24)) lms.unenrol(course, student);
  const scope = inCourse(lms.instructorIn(course));

  const stopping = new AbortController();
  const first = sitSampleTerm(lms, stopping.signal);
  await eventually(async () => assert.ok(await Attempts.exists(scope)));
  stopping.abort();
  await first;
  assert.ok(all(await lms.browser().open(lms.url), '#term-progress').length > 0);
  await sitSampleTerm(lms, never);
  assert.deepEqual(lms.termProgress(), { done: 6, of: 6 });
  assert.equal(course.columns.length, 5);

  const home = await lms.launch({ person: instructor, course });
  const open = (path) => home.browser.open(baseOf(home) + path);
  const page = await open('/students');
  const count = (name) => Number(textOf(page, `[data-count=${name}]`));
  assert.deepEqual(['students', 'quizzes', 'missing'].map(count), [24, 5, 2]);
  assert.ok(count('falling') > 0 && count('weak') > 0);
  assert.equal(all(page, '#untagged').length, 0);
  assert.equal(all(page, '[data-practice]').filter((cell) => cell.textContent).length, 6);
  const rows = all(await open('/outcomes'), '#outcomes tbody tr');
  assert.equal(rows.length, 4);
  for (const row of rows) assert.match(row.textContent, /\d+ of 24.*10 in 5 quizzes/s);
  const setup = await open('/practice');
  assert.equal(textOf(setup, '#offered'), '20 questions in practice');
});

test('a course that somebody has used gets no sample term', async () => {
  const lms = await stack.addLms('canvas');
  const { otherCourse: course } = lms.sample;
  await draftQuiz(lms, { course, questions: 1 });
  await sitSampleTerm(lms, never);
  assert.deepEqual([lms.termProgress(), course.columns], [undefined, []]);
});
