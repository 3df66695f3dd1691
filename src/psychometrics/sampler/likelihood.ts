// The loops over responses, where nearly all the time goes. Tables stand in for `exp` and `log`.
import { addGradedSlopes, gradedLogLikelihood, isGraded } from './graded.js';
import type { Model } from './model.js';
import { RIGHT, WRONG, type Pairs } from './pairs.js';
import type { Point } from './state.js';

const STEPS_PER_UNIT = 64;
/** Log odds beyond this are certainty. */
const REACH = 20;
const LAST_STEP = 2 * REACH * STEPS_PER_UNIT;

/** For each step of log odds: the residual of each thing that a student may have done. */
const RESIDUALS = new Float64Array(4 * (LAST_STEP + 1));
/** For each step: log(1 + e^x) as a quadratic in x, true to 1e-8. */
const SOFTPLUS = new Float64Array(4 * (LAST_STEP + 1));
for (let step = 0; step <= LAST_STEP; step++) {
  const x = (step + 0.5) / STEPS_PER_UNIT - REACH;
  const chance = 1 / (1 + Math.exp(-x));
  const variance = chance * (1 - chance);
  RESIDUALS[4 * step + WRONG] = -chance;
  RESIDUALS[4 * step + RIGHT] = 1 - chance;
  SOFTPLUS[4 * step] = Math.log1p(Math.exp(x)) - chance * x + (variance * x * x) / 2;
  SOFTPLUS[4 * step + 1] = chance - variance * x;
  SOFTPLUS[4 * step + 2] = variance / 2;
}
SOFTPLUS.set([0, 0, 0], 0);
SOFTPLUS.set([0, 1, 0], 4 * LAST_STEP);

function stepAt(x: number): number {
  const place = (x + REACH) * STEPS_PER_UNIT;
  return place > 0 ? (place < LAST_STEP ? place | 0 : LAST_STEP) : 0;
}

export function logLikelihood(model: Model, point: Point): number {
  let sum = 0;
  for (let item = 0; item < model.itemCount; item++) sum += itemLogLikelihood(model, point, item);
  return sum;
}

export function itemLogLikelihood(model: Model, point: Point, item: number): number {
  const { starts, entries } = model.byItem;
  if (isGraded(model, item)) return gradedLogLikelihood(model, point, item);
  const { theta } = point;
  const a = Math.exp(point.logA[item]!);
  const b = point.b[item]!;
  let sum = 0;
  for (let at = starts[item]!, end = starts[item + 1]!; at < end; at++) {
    const entry = entries[at]!;
    sum += logChance(a * (theta[entry >> 3]! - b), entry & 1);
  }
  return sum;
}

/** Of a right answer, 1, or a wrong one, 0, at these log odds. */
export function logChance(x: number, right: number): number {
  const terms = stepAt(x) << 2;
  return (right - SOFTPLUS[terms | 1]! - SOFTPLUS[terms | 2]! * x) * x - SOFTPLUS[terms]!;
}

/** The variance of a response with these log odds. */
export function varianceAt(x: number): number {
  return 2 * SOFTPLUS[(stepAt(x) << 2) | 2]!;
}

/**
 * The log likelihood's gradient, to about 0.002 a response. That only steers a trajectory, whose
 * end is judged by `logLikelihood`. `abilitySlopes` gets each ability and then its slope, side by
 * side for speed; `itemSlopes` gets each item's slope in log a, then in b.
 */
export function findSlopes(model: Model, point: Point): void {
  findPairSlopes(model.pairs, point);
  for (let at = 0; at < model.gradedItems.length; at++) {
    addGradedSlopes(model, point, model.gradedItems[at]!);
  }
}

function findPairSlopes(
  { items, starts, entries }: Pairs,
  { theta, logA, b, abilitySlopes, itemSlopes }: Point,
): void {
  for (let student = 0; student < theta.length; student++) {
    abilitySlopes[2 * student] = theta[student]!;
    abilitySlopes[2 * student + 1] = 0;
  }
  for (let row = 0; row < starts.length - 1; row++) {
    const first = items[2 * row]!;
    const second = items[2 * row + 1]!;
    const firstA = Math.exp(logA[first]!);
    const secondA = Math.exp(logA[second]!);
    const firstOrigin = (REACH - firstA * b[first]!) * STEPS_PER_UNIT;
    const secondOrigin = (REACH - secondA * b[second]!) * STEPS_PER_UNIT;
    let firstSum = 0;
    let secondSum = 0;
    let firstMoment = 0;
    let secondMoment = 0;
    for (let at = starts[row]!, end = starts[row + 1]!; at < end; at = (at + 1) | 0) {
      const entry = entries[at]!;
      const steps = abilitySlopes[entry >> 4]! * STEPS_PER_UNIT;
      const onFirst = residualAt(firstA * steps + firstOrigin, entry & 3);
      const onSecond = residualAt(secondA * steps + secondOrigin, (entry >> 2) & 3);
      firstSum += onFirst;
      secondSum += onSecond;
      firstMoment += onFirst * steps;
      secondMoment += onSecond * steps;
      abilitySlopes[(entry >> 4) | 1]! += firstA * onFirst + secondA * onSecond;
    }
    // The first goes last, in case the two are one item.
    itemSlopes[2 * second] = secondA * (secondMoment / STEPS_PER_UNIT - b[second]! * secondSum);
    itemSlopes[2 * second + 1] = -secondA * secondSum;
    itemSlopes[2 * first] = firstA * (firstMoment / STEPS_PER_UNIT - b[first]! * firstSum);
    itemSlopes[2 * first + 1] = -firstA * firstSum;
  }
}

function residualAt(place: number, outcome: number): number {
  let step = place | 0;
  if (step >>> 0 > LAST_STEP) step = place < 0 ? 0 : LAST_STEP;
  return RESIDUALS[(step << 2) | outcome]!;
}
