// The loops over responses. A table stands in for `exp` and `log`.
import { addGradedSlopes, gradedLogLikelihood, isGraded } from './graded.js';
import type { Model } from './model.js';
import { findQuadSlopes } from './quad-slopes.js';
import type { Point } from './state.js';

const STEPS_PER_UNIT = 64;
/** Log odds beyond this are certainty. */
const REACH = 20;
const LAST_STEP = 2 * REACH * STEPS_PER_UNIT;

/** For each step: log(1 + e^x) as a quadratic in x, true to 1e-8. */
const SOFTPLUS = new Float64Array(4 * (LAST_STEP + 1));
for (let step = 0; step <= LAST_STEP; step++) {
  const x = (step + 0.5) / STEPS_PER_UNIT - REACH;
  const chance = 1 / (1 + Math.exp(-x));
  const variance = chance * (1 - chance);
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
 * The log likelihood's gradient, to about 0.001 a response. That only steers a trajectory, whose
 * end is judged by `logLikelihood`. `itemSlopes` gets each item's slope in log a, then in b.
 */
export function findSlopes(model: Model, point: Point): void {
  findQuadSlopes(model.quads, point);
  for (let at = 0; at < model.gradedItems.length; at++) {
    addGradedSlopes(model, point, model.gradedItems[at]!);
  }
}
