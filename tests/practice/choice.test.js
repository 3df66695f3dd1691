import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Ability, curveOf, OVERALL } from '#itemwise/domain/practice/ability';
import { Learner } from '#itemwise/domain/practice/learner';
import { seededRandom } from '#itemwise/domain/random';
import { logistic, mean, range } from '#itemwise/psychometrics/arithmetic';
import { progressOn } from '#itemwise/reports/practice-progress';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const bankOf = (size, objectives = 2) =>
  range(size).map((at) => ({
    itemId: String(at),
    objective: 1 + (at % objectives),
    curve: { a: 1.3, b: -3 + (5 * at) / size, doubt: 0.2 },
  }));

function sit(bank, count, creditFor, { learner = new Learner(2), from = 0, seed = 1 } = {}) {
  const random = seededRandom(seed);
  return range(count).map((at) => {
    const choice = learner.next(bank, from + at * MINUTE, random);
    const credit = Number(creditFor(choice.item, at, random));
    learner.answered(choice.item, credit, from + at * MINUTE, 'practice');
    return { ...choice, credit };
  });
}

test('one answer moves ability as exact integration does', () => {
  const curve = fc.record({
    a: fc.double({ min: 0.3, max: 2.5, noNaN: true }),
    b: fc.double({ min: -2.5, max: 2.5, noNaN: true }),
    doubt: fc.constant(0),
  });
  const property = fc.property(curve, fc.boolean(), ({ a, b, doubt }, right) => {
    const ability = new Ability(1);
    ability.learn(OVERALL, { a, b, doubt }, Number(right), 0);
    const thetas = range(2001).map((at) => (at - 1000) / 125);
    const weights = thetas.map(
      (x) => Math.exp((-x * x) / 2) * logistic((right ? a : -a) * (x - b)),
    );
    const moment = (power) => mean(thetas.map((x, at) => x ** power * weights[at])) / mean(weights);
    assert.ok(Math.abs(ability.mean(OVERALL) - moment(1)) < 0.01);
    assert.ok(Math.abs(ability.variance(OVERALL) - (moment(2) - moment(1) ** 2)) < 0.02);
    // An objective that they have not met follows their ability overall.
    assert.ok(Math.abs(ability.mean(1) - ability.mean(OVERALL)) < 1e-9);
  });
  fc.assert(property, { seed: 17, numRuns: 60 });
});

test('weak and strong students both get about seven in ten, from different questions', () => {
  const [weak, strong] = [-1.5, 1.5].map((theta) =>
    range(20).flatMap((seed) =>
      sit(bankOf(200), 25, ({ curve }, _, random) => random() < logistic(1.3 * (theta - curve.b)), {
        seed,
      }),
    ),
  );
  for (const steps of [weak, strong])
    assert.ok(Math.abs(mean(steps.map(({ credit }) => credit)) - 0.7) < 0.1);
  const [easy, hard] = [weak, strong].map((steps) => mean(steps.map(({ item }) => item.curve.b)));
  assert.ok(hard - easy > 2, `${easy} and ${hard}`);
});

test('with ratings alone, right answers lead to higher ratings and wrong ones to lower', () => {
  const bank = range(100).map((at) => ({
    ...{ itemId: String(at), objective: OVERALL, rating: 1 + (at % 10) },
    curve: curveOf(null, 1 + (at % 10)),
  }));
  assert.ok(sit(bank, 6, () => true).at(-1).item.rating >= 8);
  assert.ok(sit(bank, 6, () => false).at(-1).item.rating <= 2);
});

test('the objective missed in a quiz comes first', () => {
  for (const weak of [1, 2]) {
    const learner = new Learner(2);
    for (const item of bankOf(12))
      learner.answered(
        { ...item, itemId: `q${item.itemId}` },
        +(item.objective !== weak),
        0,
        'quiz',
      );
    const objectives = sit(bankOf(200), 3, () => true, { learner }).map(
      ({ item }) => item.objective,
    );
    assert.deepEqual(objectives, [weak, weak, weak]);
  }
});

test('a weak objective with no easy question still comes most, with respite after two misses', () => {
  const bank = bankOf(60).map((item) => ({ ...item, curve: curveOf(null, null) }));
  const steps = sit(bank, 24, ({ objective }) => objective === 2);
  const results = steps.map(({ credit }) => credit).join('');
  assert.ok(mean(steps.map(({ credit }) => credit)) < 0.4, results);
  assert.doesNotMatch(results, /000/);
});

test('a missed question returns, but only after a gap', () => {
  const steps = sit(bankOf(200), 45, (_, at) => at % 3 !== 2);
  for (const miss of [2, 5, 8]) {
    const back = steps.findIndex(({ item }, at) => at > miss && item === steps[miss].item);
    assert.ok(back >= miss + 10, `${miss} is back at ${back}`);
    assert.equal(steps[back].as, 'missed');
  }

  const learner = new Learner(2);
  const missed = sit(bankOf(200), 3, (_, at) => at < 2, { learner }).at(-1).item;
  const [first] = sit(bankOf(200), 1, () => true, { learner, from: 2 * DAY });
  assert.deepEqual([first.item, first.as], [missed, 'missed']);
});

test('in any bank there is always a next question, and none comes again sooner than it must', () => {
  const credits = fc.array(fc.boolean(), { minLength: 40, maxLength: 40 });
  const property = fc.property(fc.integer({ min: 1, max: 14 }), credits, (size, rights) => {
    const ids = sit(bankOf(size), 40, (_, at) => rights[at]).map(({ item }) => item.itemId);
    const apart = Math.min(size, 4);
    for (const at of range(40 - apart))
      assert.equal(new Set(ids.slice(at, at + apart)).size, apart, ids.join());
  });
  fc.assert(property, { seed: 17, numRuns: 100 });
  assert.equal(new Learner(0).next([], 0, seededRandom(1)), null);
});

test('an answer given just after seeing the key says nothing, unless the numbers are fresh', () => {
  const [item] = bankOf(1);
  const learner = new Learner(2);
  const counts = (one, at) => learner.answered(one, 1, at, 'practice');
  assert.deepEqual(
    [counts(item, 0), counts(item, MINUTE), counts(item, 2 * DAY)],
    [true, false, true],
  );
  assert.equal(counts({ ...item, hasFreshNumbers: true }, 2 * DAY + MINUTE), true);
});

test('progress claims nothing from three answers, and allows for how hard the questions were', () => {
  const bank = bankOf(50, 1);
  const levelOf = (item, credits) =>
    progressOn(
      credits.map((credit) => ({ item, credit, wasChosen: true })),
      bank,
      0.7,
    ).level;
  assert.equal(levelOf(bank[25], [0, 0, 0]), 'too-few');
  const sevenInTen = range(20).map((at) => Number(at % 10 < 7));
  assert.deepEqual(
    [bank[5], bank[25], bank[45]].map((item) => levelOf(item, sevenInTen)),
    ['weak', 'unclear', 'strong'],
  );
});
