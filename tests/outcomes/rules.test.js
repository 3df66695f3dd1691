import assert from 'node:assert/strict';
import { test } from 'node:test';
import { coarsened } from '#itemwise/domain/outcomes';
import { range } from '#itemwise/psychometrics/arithmetic';
import { cohortsOf } from '#itemwise/reports/outcomes/cohorts';
import { overdueIn } from '#itemwise/reports/outcomes/missing';
import { ClassResults } from '#itemwise/reports/outcomes/results';
import { shareMet } from '#itemwise/web/outcomes/words';

const DAY = 24 * 3600_000;

/** One question, from `{ student: [day, credit] }`. */
const creditsOf = (sat, itemId = 'item') => ({
  personIds: Object.keys(sat),
  submittedAt: Float64Array.from(Object.values(sat), ([day]) => day * DAY),
  itemIds: [itemId],
  answers: Float32Array.from(
    Object.values(sat).flatMap(([, credit = 1], at) => [at, 0, 1, credit]),
  ),
});

test('knowing the exact size of a class, nobody can tell one small group from another', () => {
  const told = (students, met) => JSON.stringify(coarsened({ students, met, unjudged: met }));
  for (const students of range(80)) {
    for (const small of range(Math.min(5, students + 1))) {
      assert.equal(told(students, small), told(students, 0));
      assert.equal(told(students, students - small), told(students, students));
    }
    for (const met of students < 10 ? [] : range(students + 1)) {
      const [coarse] = coarsened({ students, met, unjudged: 0 });
      const counts = [coarse.students, ...(coarse.few ? [] : [coarse.met])];
      assert.ok(counts.every((count) => count >= 5 && count % 5 === 0));
      const { low, high } = shareMet([coarse]);
      assert.ok(low <= met / students + 1e-9 && met / students <= high + 1e-9);
    }
  }
});

test('a make-up takes the place of the quiz that it stands in for', () => {
  const tags = new Map([
    ['item', 'maps'],
    ['other', 'maps'],
  ]);
  const results = new ClassResults(['ill', 'away', 'well'], ['maps'], tags);
  const makeUp = creditsOf({ ill: [9, 1], away: [9, 0.5] }, 'other');
  results.addQuiz('midterm', [makeUp, creditsOf({ ill: [1, 0], well: [1, 0] })]);
  const { tallies, itemIds } = results.objectives.get('maps');
  assert.deepEqual(
    [tallies.map(({ answers }) => answers), [...results.quizzes[0].shares], itemIds.size],
    [[1, 1, 1], [1, 0.5, 0], 2],
  );
});

function overdue(sat, sections, day, closesAt = null) {
  const students = Object.entries(sections).map(([personId, sectionIds]) => ({
    personId,
    sectionIds,
  }));
  const results = new ClassResults(Object.keys(sections), [], new Map());
  results.addQuiz('quiz', [creditsOf(sat)]);
  const formOf = () => ({ settings: { closesAt }, allowances: [] });
  const places = overdueIn(results.quizzes[0], students, formOf, new Date(day * DAY));
  return places.map((at) => students[at].personId);
}

test('a quiz with no closing time is missed a week after most have sat it', () => {
  const students = { a: [], b: [], c: [] };
  assert.deepEqual(overdue({ a: [0] }, students, 99), []);
  assert.deepEqual(overdue({ a: [0], b: [3] }, students, 9), []);
  assert.deepEqual(overdue({ a: [0], b: [3] }, students, 10), ['c']);
});

test("nobody is missing from another section's quiz, or from last year's", () => {
  const closed = new Date(DAY);
  assert.deepEqual(overdue({ a: [0] }, { a: ['1'], b: ['1'], c: ['2'] }, 2, closed), ['b']);
  const lastYear = { again: [0], left: [0], gone: [0] };
  assert.deepEqual(overdue(lastYear, { again: [], fresh: [] }, 400, closed), []);
});

test('a course that is used again has a term for each class, and a latecomer starts none', () => {
  const classOn = (name, day) => Object.fromEntries(range(6).map((at) => [name + at, [day + at]]));
  const quizzes = [
    { ...classOn('autumn', 0), ...classOn('spring', 140) },
    { ...classOn('autumn', 70), late: [80], autumn0: [200] },
  ];
  const cohorts = cohortsOf(
    quizzes.map((sat) => creditsOf(sat)),
    () => true,
  );
  assert.deepEqual(
    cohorts.map(({ personIds, from, to }) => [personIds.length, from / DAY, to / DAY]),
    [
      [7, 0, 80],
      [6, 140, 145],
    ],
  );
});
