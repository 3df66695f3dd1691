import assert from 'node:assert/strict';
import { test } from 'node:test';
import { logistic, mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { selectByInformation } from '#itemwise/psychometrics/exams/by-information';
import { compareExams } from '#itemwise/psychometrics/exams/compare';
import { buildByMatrix } from '#itemwise/psychometrics/exams/matrix';
import { buildByWeighting } from '#itemwise/psychometrics/exams/weighting';
import { bandOf } from '#itemwise/psychometrics/item-groups';
import { fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { analyseQuizzes } from '#itemwise/reports/analyse';
import { sheetsOf } from '#itemwise/reports/answers';
import { Comparer, contributionOf } from '#itemwise/reports/comparison';
import { byTerm, driftOf, difficultiesIn } from '#itemwise/reports/terms';
import { simulation } from '../../support/simulate.js';
import { answersOf, rowsOf, sheetOf } from './classes.js';

// Two terms on one quiz. Items 0 to 5 are easier than the rest; 0 leaks; 11 is humped.
const world = simulation(3);
const items = [
  ...world.addItems(6, { meanB: -0.6, sdB: 0.3 }),
  ...world.addItems(6, { meanB: 0.5, sdB: 0.3 }),
];
world.sit('first', world.addStudents(200), items);
world.truth.b[0] -= 2;
world.sit('second', world.addStudents(200, { mean: 0.4 }), items);
const rows = rowsOf(world.finish());
for (const row of rows.filter(({ item }) => item === 11))
  row.correct = Math.abs(world.truth.theta[row.student] - 0.5) < 0.7;
const answers = answersOf(rows);
const fit = fitModelSync(answers, { seed: 1 });
const [first, second] = analyseQuizzes(answers, fit, 1);

test("information is the sum of Lord's item curves, and the peak is its maximum", () => {
  const at = (theta) =>
    sum(
      fit.items.map(({ a, b }) => {
        const chance = logistic(a.median * (theta - b.median));
        return a.median ** 2 * chance * (1 - chance);
      }),
    );
  const { curve, peak } = first.model;
  for (const { theta, information, reliability } of [...curve, peak]) {
    assert.ok(Math.abs(information - at(theta)) < 1e-9);
    assert.equal(reliability, information / (1 + information));
  }
  assert.ok(curve.every(({ low, information, high }) => low < information && information < high));
  assert.ok(peak.information >= Math.max(...range(600).map((step) => at(step / 100 - 3))) - 1e-9);
});

test('predictive checks pass for the fitted answers and fail for others', () => {
  assert.ok(first.model.checks.scoreSpread.passed);
  const flipped = { ...answers, correct: answers.correct.map((mark, at) => (at % 3 ? mark : 1)) };
  assert.equal(analyseQuizzes(flipped, fit, 1)[0].model.checks.meanScore.passed, false);
});

test('item fit singles out the humped item', () => {
  const misfits = first.items.slice(1).filter(({ fit }) => fit.z > 2.58);
  assert.deepEqual(
    misfits.map(({ item }) => item),
    ['11'],
  );
});

test('drift singles out the leaked item, though the later class is stronger', () => {
  const [before, after] = driftOf(
    [first, second].map((quiz, when) => ({ when, difficulties: difficultiesIn(quiz) })),
    1,
  );
  assert.equal(before.size, 0);
  assert.deepEqual(
    [...after].filter(([, { drifted }]) => drifted).map(([item]) => item),
    ['0'],
  );
  assert.ok(after.get('0').change < -1);
  assert.deepEqual(['Spring 2026', 'Fall 2025', 'Summer 2025'].sort(byTerm), [
    'Summer 2025',
    'Fall 2025',
    'Spring 2026',
  ]);
});

test('two groups of items differ by what was simulated, and shared items count once', () => {
  const groups = { easy: [1, 2, 3, 4, 5], hard: [6, 7, 8, 9, 10] };
  const groupOf = (item) => Object.keys(groups).find((name) => groups[name].includes(+item)) ?? '';
  const comparer = new Comparer();
  for (const quiz of [first, second]) comparer.add(contributionOf(quiz, groupOf), quiz.draws);
  const {
    groups: summaries,
    differences: [{ b }],
  } = comparer.finish();
  const [easy, hard] = Object.values(groups).map((group) =>
    mean(group.map((item) => world.truth.b[item])),
  );
  assert.ok(b.low < easy - hard && easy - hard < b.high && b.high - b.low < 0.8);
  assert.equal(b.probabilityPositive, 0);
  assert.deepEqual(
    summaries.map(({ items, bands }) => [items, sum(Object.values(bands))]),
    [
      [5, 5],
      [5, 5],
    ],
  );
  assert.deepEqual([0.35, 0.64, 1.34, 1.35, 1.7].map(bandOf), [
    'very low',
    'low',
    'moderate',
    'high',
    'very high',
  ]);
});

test('a fit that has not converged shows none of its estimates', () => {
  const unsettled = { ...fit, diagnostics: { ...fit.diagnostics, converged: false } };
  const [quiz] = analyseQuizzes(answers, unsettled, 1);
  assert.deepEqual([quiz.model, quiz.draws], [null, []]);
  assert.ok(quiz.items.every(({ a, b, fit }) => a === null && b === null && fit === null));
  assert.deepEqual(quiz.reliability, first.reliability);
  const exams = compareExams(sheetsOf(answers)[0], unsettled, () => '', 6);
  assert.deepEqual(
    exams.map(({ method, predictedReliability }) => [method, predictedReliability]),
    [
      ['matrix', null],
      ['weighting', null],
    ],
  );
});

test('the three ways to build an exam are judged on the same students', () => {
  const exams = compareExams(sheetsOf(answers)[0], fit, () => '', 6);
  assert.deepEqual(
    exams.map(({ items, movement }) => [items.length, movement.students]),
    Array(3).fill([6, 200]),
  );
  assert.equal(
    Math.max(...exams.map((exam) => exam.predictedReliability)),
    exams[2].predictedReliability,
  );
});

test('selection by information covers every concept before it repeats one at their cost', () => {
  const candidates = [
    [2, 'x'],
    [1.9, 'x'],
    [1.8, 'x'],
    [0.5, 'y'],
    [0.6, 'y'],
  ].map(([a, concept], item) => ({ item, a, b: 0, concept }));
  const chosen = (length) =>
    selectByInformation(candidates, { mean: 0, sd: 1 }, length).map(({ item }) => item);
  assert.deepEqual([chosen(2), chosen(3), chosen(9).length], [[0, 4], [0, 1, 4], 5]);
});

test('the matrix method keeps the discriminating items that most students share', () => {
  // Item 2 runs backwards, and item 3 was seen by few.
  const lines = range(40).map(
    (rank) => `${+(rank > 15)}${+(rank > 25)}${+(rank < 3)}${rank % 10 ? '.' : +(rank > 15)}`,
  );
  assert.deepEqual(buildByMatrix(sheetOf(lines), 2).items.toSorted(), [0, 1]);
});

test('the weighting method trims the ends, and leaves out students with under three answers', () => {
  const lines = range(40).map((rank) => `0${+(rank > 28)}${+(rank > 10)}1`);
  const { items: kept, movement } = buildByWeighting(sheetOf([...lines, '.11.']), 2);
  assert.deepEqual([kept, movement.students, movement.moved], [[1, 2], 40, 0]);
});
