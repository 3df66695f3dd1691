// Simulated banks, and the blueprint that the benchmarks ask of them.
import { estimateFrom, logistic, mean, range } from '#itemwise/psychometrics/arithmetic';
import { fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { candidate, HALF_CALCULATIONS, share } from '../../tests/support/candidates.js';
import { simulation } from '../../tests/support/simulate.js';

export const OBJECTIVES = range(5).map((at) => `objective${at}`);

export const BLUEPRINT = {
  questions: 20,
  lines: [
    ...[20, 30, 20, 15, 15].map((amount, at) => share(amount, { objectiveId: OBJECTIVES[at] })),
    HALF_CALCULATIONS,
  ],
};

/** Four in ten are calculations, and every tenth is a relative of the one before. */
const questionsWith = (world, estimates) =>
  estimates.map((estimate, n) => ({
    ...candidate(n, {
      fact: n % 10 === 9 ? n - 1 : n,
      objectiveId: OBJECTIVES[n % 5],
      calculation: n % 10 < 8 && world.random() < 0.5,
      estimate,
    }),
    fact: n % 10 === 9 ? n - 1 : n,
    truth: { a: world.truth.a[n], b: world.truth.b[n] },
  }));

/** 100 questions, calibrated on a class of 200. */
export function calibratedBank(seed) {
  const world = simulation(seed);
  world.sit('earlier', world.addStudents(200), world.addItems(100));
  const { items } = fitModelSync(world.finish().responses, { seed });
  return { world, bank: questionsWith(world, items) };
}

/** For timing, so its estimates are the truths with intervals of the usual width. */
export function largeBank(size) {
  const world = simulation(1);
  const estimates = world.addItems(size).map((n) => {
    const [a, b] = [world.truth.a[n], world.truth.b[n]];
    return {
      a: { median: a, low: a / 1.35, high: a * 1.35 },
      b: { median: b, low: b - 0.3, high: b + 0.3 },
    };
  });
  return questionsWith(world, estimates);
}

export const chanceOf = ({ truth }, theta) => logistic(truth.a * (theta - truth.b));
export const trueScore = (form, theta) => mean(form.map((one) => chanceOf(one, theta)));

/** In percentage points, at the worst ability from -2 to 2. */
export const trueGap = (one, other) =>
  100 *
  Math.max(
    ...range(41).map((at) => Math.abs(trueScore(one, at / 10 - 2) - trueScore(other, at / 10 - 2))),
  );

export const median = (values) => estimateFrom(values).median;
