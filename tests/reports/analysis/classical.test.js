import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { range, sum } from '#itemwise/psychometrics/arithmetic';
import { kr20, pointBiserial } from '#itemwise/psychometrics/classical';
import {
  choiceTable,
  cohortMovement,
  cohortsOf,
  discriminatingPower,
} from '#itemwise/psychometrics/cohorts';
import { lengthFactor, scoreReliability } from '#itemwise/psychometrics/reliability';
import { sharedScales } from '#itemwise/psychometrics/scales';
import { totalsOf } from '#itemwise/psychometrics/sheet';
import { sheetOf, soundClass } from './classes.js';

const near = (actual, expected, tolerance = 1e-9) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

const LADDER = ['0000', '1000', '1100', '1110', '1111'];

test('KR-20 and the corrected point-biserial match a calculation by hand', () => {
  const sheet = sheetOf(LADDER);
  // Item variances are 0.2, 0.3, 0.3 and 0.2, and the totals' is 2.5.
  near(kr20(sheet), (4 / 3) * (1 - 1 / 2.5));
  // Item 1 is 0,1,1,1,1 and the rest 0,0,1,2,3: covariance 0.3, variances 0.2 and 1.7.
  near(pointBiserial(sheet.columns[0], totalsOf(sheet)), 0.3 / Math.sqrt(0.2 * 1.7));
});

test('the headline is KR-20 for items that are alike, inside the interval of an F table', () => {
  const lines = [
    '111',
    '111',
    '111',
    '000',
    '000',
    '000',
    '110',
    '101',
    '011',
    '100',
    '010',
    '001',
  ];
  const { reliability, sem } = scoreReliability(sheetOf(lines));
  near(reliability.value, 0.6);
  // F(11, 22) is 2.65 at 97.5%, which takes the lower limit past 0, and 1 / 3.20 at 2.5%.
  near(reliability.low, 0);
  near(reliability.high, 1 - 0.4 / 3.2, 0.005);
  near(sem, Math.sqrt(((15 / 11) * 0.4) / 9));
  near(lengthFactor(0.5, 0.75), 3);
});

test('reliability that cannot be known has a reason', () => {
  const cases = [
    [['1100', '1000', '1110'], /at least 4 students/],
    [['1', '0', '1', '0', '1'], /at least 2 questions/],
    [['11', '11', '11', '11'], /same score/],
    [['10', '01', '10', '01'], /same score/],
  ];
  for (const [lines, reason] of cases) {
    const result = scoreReliability(sheetOf(lines));
    assert.equal(result.reliability, null);
    assert.match(result.reason, reason);
  }
});

test('intervals cover the true reliability, on fixed forms and on draws from a pool', () => {
  for (const design of [{ students: 18 }, { students: 25, items: 24, drawn: 10 }]) {
    const covered = range(200).filter((seed) => {
      const { sheet, truth } = soundClass(seed, design);
      const { low, high } = scoreReliability(sheet).reliability;
      return low <= truth && truth <= high;
    });
    assert.ok(covered.length >= 180, `${covered.length} of 200`);
  }
});

test('coin flips do not look reliable', () => {
  const values = range(200).map(
    (seed) =>
      scoreReliability(soundClass(seed, { students: 18, medianA: 0 }).sheet).reliability.value,
  );
  assert.ok(values.filter((value) => value >= 0.6).length < 4);
});

test('any sheet gives figures in range, whatever the order of its students', () => {
  const line = fc
    .array(fc.constantFrom('0', '1', '1', '.'), { minLength: 5, maxLength: 5 })
    .map((marks) => `1${marks.join('')}`);
  const figuresOf = (sheet) => {
    const cohorts = cohortsOf(totalsOf(sheet).score);
    const { low = 0, value = 0, high = 0 } = scoreReliability(sheet).reliability ?? {};
    assert.ok(0 <= low && low <= value && value <= high && high <= 1);
    return [value, ...sheet.columns.map((column) => discriminatingPower(column, cohorts) ?? 0)];
  };
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 25 }), (lines) => {
      const reversed = figuresOf(sheetOf(lines.toReversed()));
      figuresOf(sheetOf(lines)).forEach((figure, at) => {
        assert.ok(Math.abs(figure) <= 1 + 1e-9);
        near(figure, reversed[at]);
      });
    }),
    { seed: 1 },
  );
});

test('the end groups hold 27% each, and ties share their places', () => {
  const distinct = cohortsOf(Float64Array.from(range(100)));
  assert.deepEqual(
    [sum(distinct.low.slice(0, 27)), sum(distinct.low), sum(distinct.high.slice(73))],
    [27, 27, 27],
  );
  const tied = cohortsOf(Float64Array.of(0, 1, 1, 1, 1, 2, 3));
  assert.deepEqual([...tied.low], [1, 0.25, 0.25, 0.25, 0.25, 0, 0]);
  assert.deepEqual([...tied.high], [0, 0, 0, 0, 0, 1, 1]);
});

test('discriminating power divides by one group, and distractors get their classes', () => {
  // The first three students are the low group and the last three the high.
  const choice = Int8Array.of(1, 3, -1, 0, 0, 1, 1, 0, 2, 3);
  const column = {
    rows: Int32Array.from(range(10)),
    choice,
    correct: Uint8Array.from(choice, (it) => it === 0),
  };
  const cohorts = cohortsOf(Float64Array.from(range(10)));
  const { options, omitted } = choiceTable(column, cohorts, [true, false, false, false, false]);
  assert.deepEqual(
    options.map((option) => option.class),
    ['key', 'useful', 'poor', 'non-discriminating', 'not-useful'],
  );
  assert.deepEqual(omitted, { count: 1, low: 1, high: 0 });
  near(discriminatingPower(column, cohorts), 1 / 3);
});

test('cohort movement counts who changes group, and nobody under the same scores', () => {
  const scores = Float64Array.from(range(10));
  const swapped = cohortMovement(scores, scores.with(0, 9).with(9, 0));
  assert.deepEqual(swapped.table, [
    [2, 0, 1],
    [0, 4, 0],
    [1, 0, 2],
  ]);
  near(swapped.moved, 0.2);
  const tied = Float64Array.of(0, 1, 1, 1, 1, 2, 2, 2);
  near(cohortMovement(tied, tied).moved, 0);
  assert.equal(cohortMovement(scores, scores.with(4, NaN)).students, 9);
});

test('a chain of common items makes one scale', () => {
  assert.deepEqual(sharedScales([['x'], ['a'], ['b'], ['a', 'b'], []]), [[1, 2, 3], [0], [4]]);
});
