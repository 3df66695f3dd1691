// Moves the hyperparameters and carries every item with them. Each item keeps its standard score
// under prior times stand-in, so one that few have answered follows the prior, and a well known
// one stays put. This mixes where holding the items still cannot: in many small classes.
import { normal } from '../random.js';
import {
  evaluateItem,
  INFO_AA,
  INFO_AB,
  INFO_BB,
  ITEM_TERMS,
  LOG_LIKELIHOOD,
  SLOPE_A,
  SLOPE_B,
} from './likelihood.js';
import type { Model } from './model.js';
import { logHyperprior } from './move-hyper.js';
import { accepts, type Stride } from './proposal.js';
import { MAX_LOG_A, MU_A, MU_B, S_A, S_B, type State } from './state.js';

/** The hyperparameters and items, with each item's likelihood terms there. */
export interface Population {
  hyper: Float64Array;
  logA: Float64Array;
  b: Float64Array;
  terms: Float64Array;
}

/** The normal curve that is one item's prior times its stand-in. */
class Guide {
  meanA = 0.5;
  meanB = 0.5;
  /** Of log a by itself. */
  varianceA = 0.5;
  /** Of b given log a, whose mean falls by `tilt` for each unit of log a. */
  varianceB = 0.5;
  tilt = 0.5;

  aim(standIns: Float64Array, place: number, hyper: Float64Array): void {
    const precisionA = 1 / (hyper[S_A]! * hyper[S_A]!);
    const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
    const infoAB = standIns[place + INFO_AB]!;
    const slopeA = standIns[place + SLOPE_A]! + precisionA * hyper[MU_A]!;
    const slopeB = standIns[place + SLOPE_B]! + precisionB * hyper[MU_B]!;
    this.varianceB = 1 / (standIns[place + INFO_BB]! + precisionB);
    this.tilt = infoAB * this.varianceB;
    this.varianceA = 1 / (standIns[place + INFO_AA]! + precisionA - this.tilt * infoAB);
    this.meanA = (slopeA - this.tilt * slopeB) * this.varianceA;
    this.meanB = slopeB * this.varianceB - this.tilt * this.meanA;
  }
}

const before = new Guide();
const after = new Guide();
const slope = new Float64Array(4);
const step = new Float64Array(4);
const whiteStep = new Float64Array(4);
const root = new Float64Array(16);

/** `here` is the state's own population, and `trial` is scratch. A `rate` above 0 also learns. */
export function movePopulation(
  model: Model,
  state: State,
  { pull, spread }: Stride,
  here: Population,
  trial: Population,
  rate: number,
): void {
  const { generator, standIns, hyperInformation } = state;
  let logRatio = -measure(standIns, here);
  factorise(hyperInformation);
  for (let at = 0; rate > 0 && at < 16; at++) {
    hyperInformation[at]! += rate * (slope[at >> 2]! * slope[at & 3]! - hyperInformation[at]!);
  }
  whitenSlope();
  for (let row = 3; row >= 0; row--) {
    const noise = normal(generator);
    logRatio += (noise * noise) / 2;
    let rest = (whiteStep[row] = pull * slope[row]! + spread * noise);
    for (let later = row + 1; later < 4; later++) rest -= root[4 * later + row]! * step[later]!;
    step[row] = rest / root[5 * row]!;
  }
  trial.hyper[MU_A] = here.hyper[MU_A]! + step[MU_A]!;
  trial.hyper[MU_B] = here.hyper[MU_B]! + step[MU_B]!;
  trial.hyper[S_A] = here.hyper[S_A]! * Math.exp(step[S_A]!);
  trial.hyper[S_B] = here.hyper[S_B]! * Math.exp(step[S_B]!);

  logRatio += carryItems(model, state, trial);
  logRatio += measure(standIns, trial);
  whitenSlope();
  for (let row = 0; row < 4; row++) {
    logRatio -= ((whiteStep[row]! + pull * slope[row]!) / spread) ** 2 / 2;
  }
  if (accepts(generator, logRatio, 1)) {
    here.hyper.set(trial.hyper);
    here.logA.set(trial.logA);
    here.b.set(trial.b);
    here.terms.set(trial.terms);
  }
}

/** Places and evaluates the items under the trial's hyperparameters. Returns the log Jacobian. */
function carryItems(
  { byItem, itemCount }: Model,
  { theta, logA, b, hyper, standIns }: State,
  trial: Population,
): number {
  let logJacobian = 0;
  for (let item = 0; item < itemCount; item++) {
    before.aim(standIns, item * ITEM_TERMS, hyper);
    after.aim(standIns, item * ITEM_TERMS, trial.hyper);
    const stretchA = Math.sqrt(after.varianceA / before.varianceA);
    const stretchB = Math.sqrt(after.varianceB / before.varianceB);
    const offA = logA[item]! - before.meanA;
    const offB = b[item]! - before.meanB + before.tilt * offA;
    const toA = after.meanA + offA * stretchA;
    const toB = after.meanB + offB * stretchB - after.tilt * offA * stretchA;
    if (!(Math.abs(toA) < MAX_LOG_A)) return -Infinity;
    trial.logA[item] = toA;
    trial.b[item] = toB;
    evaluateItem(byItem, item, theta, toA, toB, trial.terms);
    logJacobian += Math.log(stretchA * stretchB);
  }
  return logJacobian;
}

/** Returns the log posterior, and leaves in `slope` its gradient as the items are carried. */
function measure(standIns: Float64Array, { hyper, logA, b, terms }: Population): number {
  const muA = hyper[MU_A]!;
  const muB = hyper[MU_B]!;
  const precisionA = 1 / (hyper[S_A]! * hyper[S_A]!);
  const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
  let density = logHyperprior(muA, hyper[S_A]!) + logHyperprior(muB, hyper[S_B]!);
  let byMeanA = 0;
  let byMeanB = 0;
  let bySpreadA = 0;
  let bySpreadB = 0;
  for (let item = 0; item < b.length; item++) {
    const place = item * ITEM_TERMS;
    before.aim(standIns, place, hyper);
    const { meanA, meanB, varianceA, varianceB, tilt } = before;
    const fromMuA = logA[item]! - muA;
    const fromMuB = b[item]! - muB;
    const offA = logA[item]! - meanA;
    const offB = b[item]! - meanB;
    const slopeB = terms[place + SLOPE_B]! - fromMuB * precisionB;
    const newtonA = (terms[place + SLOPE_A]! - fromMuA * precisionA - tilt * slopeB) * varianceA;
    const newtonB = slopeB * varianceB - tilt * newtonA;
    density +=
      terms[place + LOG_LIKELIHOOD]! -
      (fromMuA * fromMuA * precisionA + fromMuB * fromMuB * precisionB) / 2;
    byMeanA += fromMuA + newtonA;
    byMeanB += fromMuB + newtonB;
    bySpreadA += fromMuA * fromMuA + newtonA * (2 * (meanA - muA) + offA) + varianceA;
    bySpreadB +=
      fromMuB * fromMuB +
      2 * newtonB * (meanB - muB) +
      tilt * tilt * (newtonA * offA + varianceA) +
      varianceB * (slopeB * (offB - tilt * offA) + 1);
  }
  slope[MU_A] = byMeanA * precisionA - muA;
  slope[MU_B] = byMeanB * precisionB - muB;
  slope[S_A] = bySpreadA * precisionA - b.length + (precisionA - 1) / (precisionA + 1);
  slope[S_B] = bySpreadB * precisionB - b.length + (precisionB - 1) / (precisionB + 1);
  return density - b.length * Math.log(hyper[S_A]! * hyper[S_B]!);
}

/** Leaves the lower Cholesky factor in `root`. */
function factorise(matrix: Float64Array): void {
  for (let row = 0; row < 4; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[4 * row + column]!;
      for (let k = 0; k < column; k++) rest -= root[4 * row + k]! * root[4 * column + k]!;
      root[4 * row + column] = row === column ? Math.sqrt(rest) : rest / root[5 * column]!;
    }
  }
}

function whitenSlope(): void {
  for (let row = 0; row < 4; row++) {
    for (let k = 0; k < row; k++) slope[row]! -= root[4 * row + k]! * slope[k]!;
    slope[row]! /= root[5 * row]!;
  }
}
