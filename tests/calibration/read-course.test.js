import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newId } from '#itemwise/plumbing/ids';
import { Members } from '#itemwise/store/members';
import { Quizzes } from '#itemwise/store/quizzes';
import { poolCourses } from '#itemwise/workflows/calibration/pool-courses';
import { readCourse } from '#itemwise/workflows/calibration/read-course';
import { useDatabase } from '../support/database.js';
import { optionOf, personOf, storeAttempts, storeSitting, wordingOf } from './seed.js';

useDatabase();

const ITEMS = [0, 1, 2];
const sitting = (...rows) => ({
  quiz: 'quiz',
  items: ITEMS,
  rows: rows.map((options, student) => ({ student, options })),
});

async function courseWith(...rows) {
  const course = { institutionId: 'school', courseId: newId() };
  await storeSitting(course, sitting(...rows));
  return course;
}

/** Each counted student's marks, as "1" right, "0" wrong and "." not counted. */
async function marksOf(course, superscore = false) {
  const answers = await readCourse(course, superscore);
  const marks = answers.studentIds.map(() => ITEMS.map(() => '.'));
  answers.correct.forEach((correct, at) => {
    const item = ITEMS.map(wordingOf).indexOf(answers.items[answers.item[at]].id);
    marks[answers.student[at]][item] = correct;
  });
  return marks.map((row) => row.join('')).sort();
}

function regrade(course, item, rule, undoneAt = null) {
  const regrades = {
    wordingIds: [wordingOf(item)],
    rule,
    neverLower: true,
    at: new Date(),
    undoneAt,
  };
  return Quizzes.updateOne(course, { $push: { regrades } });
}

test('a blank is wrong, but an attempt that is all blank or unsubmitted is not counted', async () => {
  const course = await courseWith([0, null, 2], [null, null, null]);
  const open = { ...sitting(), rows: [{ student: 7, options: [0, 0, 0] }] };
  await storeAttempts(course, open, { submittedAt: null });
  assert.deepEqual(await marksOf(course), ['100']);
});

test('staff and test students never count', async () => {
  const course = await courseWith([0, 0, 0], [1, 0, 1]);
  await Members.collection.insertOne({ ...course, personId: personOf(0), uncounted: true });
  assert.deepEqual(await marksOf(course), ['010']);
});

test('the first attempt counts, on whichever link, unless superscoring', async () => {
  const course = await courseWith([0, 1, 1]);
  await storeAttempts(course, sitting([1, 0, 1]), { linkId: 'other', startedAt: new Date() });
  assert.deepEqual(await marksOf(course), ['100']);
  assert.deepEqual(await marksOf(course, true), ['110']);
});

test('choices meet the corrected key, even where the points were not lowered', async () => {
  const course = await courseWith([0, 0, 0], [2, 0, 1]);
  await regrade(course, 0, { kind: 'rekey', key: { accepted: [optionOf(0, 2)] } });
  await regrade(course, 2, { kind: 'drop' }, new Date());
  assert.deepEqual(await marksOf(course), ['011', '110']);
  assert.ok(Object.values((await readCourse(course, false)).leftOut)[0].keptMarks);
});

test('dropped and credited items are left out', async () => {
  const course = await courseWith([0, 0, 1]);
  await regrade(course, 0, { kind: 'drop' });
  await regrade(course, 2, { kind: 'credit' });
  assert.deepEqual(await marksOf(course), ['.1.']);
});

test('courses share a wording only under one key, and never share an ability', async () => {
  const courses = [await courseWith([0, 0, 0]), await courseWith([0, 1, 0])];
  await regrade(courses[1], 1, { kind: 'rekey', key: { accepted: [optionOf(1, 1)] } });
  const read = await Promise.all(courses.map((course) => readCourse(course, false)));
  const { responses, shared } = poolCourses(read);
  assert.deepEqual([responses.studentCount, responses.itemCount, shared.length], [2, 4, 2]);
});

test('blanks at the end are unreached, and what is left out is counted', async () => {
  const course = await courseWith([0, null, null], [null, 1, 2], [null, null, null]);
  assert.deepEqual([...(await readCourse(course, false)).blank].sort(), [0, 0, 0, 1, 2, 2]);
  await regrade(course, ITEMS[0], { kind: 'credit' });
  assert.deepEqual(Object.values((await readCourse(course, false)).leftOut), [
    { blankStudents: 1, unmarkedQuestions: 1 },
  ]);
});
