// The likelihood of items with part marks. The odds of their levels are a polynomial in e^x.
import { MOST_STEPS } from '../curve.js';
import type { Model } from './model.js';
import type { Point } from './state.js';

const STEPS_PER_UNIT = 32;
/** Log odds beyond this are certainty. */
const REACH = 20;
const LAST_STEP = 2 * REACH * STEPS_PER_UNIT;
const EXP = Float64Array.from({ length: LAST_STEP + 1 }, (_, step) =>
  Math.exp(step / STEPS_PER_UNIT - REACH),
);

/** e^bias of each level of the item last loaded. Those past its top level are 0. */
const WEIGHTS = new Float64Array(MOST_STEPS + 1);
const SURPLUS = new Float64Array(MOST_STEPS + 1);

export const isGraded = ({ firstBias }: Model, item: number): boolean =>
  firstBias[item + 1]! > firstBias[item]!;

/** Returns the item's top level. */
function load({ firstBias }: Model, { bias }: Point, item: number): number {
  const first = firstBias[item]!;
  const top = firstBias[item + 1]! - first + 1;
  for (let level = 0; level <= MOST_STEPS; level++) {
    WEIGHTS[level] = level > top ? 0 : level % top === 0 ? 1 : Math.exp(bias[first + level - 1]!);
  }
  return top;
}

/** Counts from the likelier end, so that nothing overflows. */
function logChanceAt(x: number, level: number, top: number): number {
  const ratio = Math.exp(-Math.abs(x));
  let total = 1;
  for (let at = 1; at <= top; at++) total = total * ratio + WEIGHTS[x > 0 ? at : top - at]!;
  return (x > 0 ? level - top : level) * x + Math.log(WEIGHTS[level]! / total);
}

export function gradedLogChance(
  model: Model,
  point: Point,
  item: number,
  x: number,
  level: number,
): number {
  return logChanceAt(x, level, load(model, point, item));
}

export function gradedLogLikelihood(model: Model, point: Point, item: number): number {
  const { starts, entries } = model.byItem;
  const top = load(model, point, item);
  const [a, b] = [Math.exp(point.logA[item]!), point.b[item]!];
  let sum = 0;
  for (let at = starts[item]!, end = starts[item + 1]!; at < end; at++) {
    const entry = entries[at]!;
    sum += logChanceAt(a * (point.theta[entry >> 3]! - b), entry & 7, top);
  }
  return sum;
}

/** Written out for `MOST_STEPS`, which is three times as fast as a loop over the levels. */
export function addGradedSlopes(model: Model, point: Point, item: number): void {
  const { starts, entries } = model.byItem;
  const { theta, abilitySlopes, itemSlopes, biasSlopes } = point;
  const top = load(model, point, item);
  const a = Math.exp(point.logA[item]!);
  const b = point.b[item]!;
  const [w1, w2, w3, w4, w5] = [WEIGHTS[1]!, WEIGHTS[2]!, WEIGHTS[3]!, WEIGHTS[4]!, WEIGHTS[5]!];
  let [sum, moment, chance1, chance2, chance3, chance4] = [0, 0, 0, 0, 0, 0];
  SURPLUS.fill(0);
  for (let at = starts[item]!, end = starts[item + 1]!; at < end; at++) {
    const entry = entries[at]!;
    const x = a * (theta[entry >> 3]! - b);
    const place = x > -REACH ? (x < REACH ? (x + REACH) * STEPS_PER_UNIT : LAST_STEP) : 0;
    const e = EXP[place | 0]! * (1 + (place - (place | 0)) / STEPS_PER_UNIT);
    const square = e * e;
    const odds1 = w1 * e;
    const odds2 = w2 * square;
    const odds3 = w3 * e * square;
    const odds4 = w4 * square * square;
    const odds5 = w5 * e * square * square;
    const share = 1 / (1 + odds1 + odds2 + odds3 + odds4 + odds5);
    const residual = (entry & 7) - share * (odds1 + 2 * odds2 + 3 * odds3 + 4 * odds4 + 5 * odds5);
    SURPLUS[entry & 7]!++;
    chance1 += share * odds1;
    chance2 += share * odds2;
    chance3 += share * odds3;
    chance4 += share * odds4;
    sum += residual;
    moment += residual * x;
    abilitySlopes[entry >> 3]! += a * residual;
  }
  itemSlopes[2 * item] = moment;
  itemSlopes[2 * item + 1] = -a * sum;
  const expected = [chance1, chance2, chance3, chance4];
  for (let level = 1; level < top; level++) {
    biasSlopes[model.firstBias[item]! + level - 1] = SURPLUS[level]! - expected[level - 1]!;
  }
}
