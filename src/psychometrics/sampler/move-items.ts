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
import { accepts, capped, type Stride } from './proposal.js';
import { MAX_LOG_A, MU_A, MU_B, S_A, S_B, type State } from './state.js';

/**
 * An item's log posterior near one point, over log a and c = (b - pivot) a^share. The prior is
 * normal in b (share 0) and the likelihood nearly so in the intercept (share 1), so `share` is
 * the part of b's precision that comes from the responses.
 */
class Neighbourhood {
  density = 0.5;
  /** The information's Cholesky factor, taking c first. */
  rootC = 0.5;
  cross = 0.5;
  rootA = 0.5;
  /** The gradient, divided through by that factor. */
  slopeC = 0.5;
  slopeA = 0.5;

  /** `lean` is -db/d(log a) at constant c, and `stretch` is db/dc. */
  measure(
    terms: Float64Array,
    place: number,
    hyper: Float64Array,
    logA: number,
    b: number,
    share: number,
    lean: number,
    stretch: number,
  ): void {
    const precisionA = 1 / (hyper[S_A]! * hyper[S_A]!);
    const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
    const offA = logA - hyper[MU_A]!;
    const offB = b - hyper[MU_B]!;
    const slopeB = terms[place + SLOPE_B]! - offB * precisionB;
    const slopeA = terms[place + SLOPE_A]! - offA * precisionA - lean * slopeB - share;
    const infoAB = terms[place + INFO_AB]!;
    const infoBB = terms[place + INFO_BB]! + precisionB;
    const rootB = Math.sqrt(infoBB);
    this.density =
      terms[place + LOG_LIKELIHOOD]! -
      (offA * offA * precisionA + offB * offB * precisionB) / 2 -
      share * logA;
    this.rootC = rootB * stretch;
    this.cross = infoAB / rootB - lean * rootB;
    this.rootA = Math.sqrt(terms[place + INFO_AA]! + precisionA - (infoAB * infoAB) / infoBB);
    this.slopeC = slopeB / rootB;
    this.slopeA = (slopeA - this.cross * this.slopeC) / this.rootA;
  }
}

const here = new Neighbourhood();
const there = new Neighbourhood();

/** Updates each item given the abilities, and leaves its terms in `terms`. `trial` is scratch. */
export function moveItems(
  { byItem, freeItems }: Model,
  { generator, theta, logA, b, hyper, standIns, pivots }: State,
  { pull, spread, settling }: Stride,
  terms: Float64Array,
  trial: Float64Array,
): void {
  const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
  for (let at = 0; at < freeItems.length; at++) {
    const item = freeItems[at]!;
    const place = item * ITEM_TERMS;
    const information = standIns[place + INFO_BB]!;
    const share = information / (information + precisionB);
    const pivot = information > 0 ? pivots[item]! / information : 0;
    const fromA = logA[item]!;
    const fromB = b[item]!;
    evaluateItem(byItem, item, theta, fromA, fromB, terms);
    here.measure(terms, place, hyper, fromA, fromB, share, share * (fromB - pivot), 1);

    const noiseA = normal(generator);
    const noiseC = normal(generator);
    const stepA = (pull * here.slopeA + spread * noiseA) / here.rootA;
    const stepC = (pull * here.slopeC + spread * noiseC - here.cross * stepA) / here.rootC;
    if (settling) {
      logA[item] = fromA + capped(stepA);
      b[item] = fromB + capped(stepC);
      continue;
    }
    const toA = fromA + stepA;
    if (!(Math.abs(toA) < MAX_LOG_A)) continue;
    const stretch = Math.exp(-share * stepA);
    const toB = pivot + (fromB - pivot + stepC) * stretch;
    evaluateItem(byItem, item, theta, toA, toB, trial);
    there.measure(trial, place, hyper, toA, toB, share, share * (toB - pivot), stretch);

    const backA = (stepA * there.rootA + pull * there.slopeA) / spread;
    const backC = (stepC * there.rootC + stepA * there.cross + pull * there.slopeC) / spread;
    const noises = noiseA * noiseA + noiseC * noiseC - backA * backA - backC * backC;
    const volumes = (there.rootA * there.rootC) / (here.rootA * here.rootC);
    if (accepts(generator, there.density - here.density + noises / 2, volumes)) {
      logA[item] = toA;
      b[item] = toB;
      for (let term = place; term < place + ITEM_TERMS; term++) terms[term] = trial[term]!;
    }
  }
}

/** Moves each item's stand-in this share of the way towards its present terms. */
export function learnStandIns(
  { freeItems }: Model,
  { logA, b, standIns, pivots }: State,
  terms: Float64Array,
  rate: number,
): void {
  for (const item of freeItems) {
    const place = item * ITEM_TERMS;
    const infoAA = terms[place + INFO_AA]!;
    const infoAB = terms[place + INFO_AB]!;
    const infoBB = terms[place + INFO_BB]!;
    const slopeA = terms[place + SLOPE_A]! + infoAA * logA[item]! + infoAB * b[item]!;
    const slopeB = terms[place + SLOPE_B]! + infoAB * logA[item]! + infoBB * b[item]!;
    standIns[place + SLOPE_A]! += rate * (slopeA - standIns[place + SLOPE_A]!);
    standIns[place + SLOPE_B]! += rate * (slopeB - standIns[place + SLOPE_B]!);
    standIns[place + INFO_AA]! += rate * (infoAA - standIns[place + INFO_AA]!);
    standIns[place + INFO_AB]! += rate * (infoAB - standIns[place + INFO_AB]!);
    standIns[place + INFO_BB]! += rate * (infoBB - standIns[place + INFO_BB]!);
    pivots[item]! += rate * (infoBB * b[item]! - infoAB - pivots[item]!);
  }
}
