// Normal stand-ins for the likelihood, learnt in warm-up. They only shape coordinates: every move is
// judged by the real posterior, so a poor stand-in costs time and never accuracy.
import { learnBiases, type Local } from './biases.js';
import { isGraded } from './graded.js';
import { varianceAt } from './likelihood.js';
import type { Model } from './model.js';
import { MU_A, MU_B, S_A, S_B, STAND_IN_TERMS, type State } from './state.js';

/** An item's stand-in: its Fisher information in (log a, b), and its gradient at (0, 0). */
const INFO_AA = 0;
const INFO_AB = 1;
const INFO_BB = 2;
const PULL_A = 3;
const PULL_B = 4;

/** Moves every stand-in this share of the way towards what the present state says. */
export function learnStandIns(model: Model, state: State, rate: number): void {
  const { logA, b, standIns, abilityInformation } = state;
  for (let student = 0; student < model.studentCount; student++)
    abilityInformation[student]! *= 1 - rate;
  for (let item = 0; item < model.itemCount; item++) {
    const learn = isGraded(model, item) ? learnBiases : learnItem;
    const [infoAA, infoAB, infoBB, slopeA, slopeB] = learn(model, state, item, rate);
    const pullA = slopeA + infoAA * logA[item]! + infoAB * b[item]!;
    const pullB = slopeB + infoAB * logA[item]! + infoBB * b[item]!;
    const place = item * STAND_IN_TERMS;
    standIns[place + INFO_AA]! += rate * (infoAA - standIns[place + INFO_AA]!);
    standIns[place + INFO_AB]! += rate * (infoAB - standIns[place + INFO_AB]!);
    standIns[place + INFO_BB]! += rate * (infoBB - standIns[place + INFO_BB]!);
    standIns[place + PULL_A]! += rate * (pullA - standIns[place + PULL_A]!);
    standIns[place + PULL_B]! += rate * (pullB - standIns[place + PULL_B]!);
  }
}

function learnItem(
  { byItem: { starts, entries } }: Model,
  { theta, logA, b, itemSlopes, abilityInformation }: State,
  item: number,
  rate: number,
): Local {
  const a = Math.exp(logA[item]!);
  let infoAA = 0;
  let infoAB = 0;
  let infoBB = 0;
  for (let at = starts[item]!, end = starts[item + 1]!; at < end; at++) {
    const student = entries[at]! >> 3;
    const off = theta[student]! - b[item]!;
    const information = a * a * varianceAt(a * off);
    infoAA += information * off * off;
    infoAB -= information * off;
    infoBB += information;
    abilityInformation[student]! += rate * information;
  }
  return [infoAA, infoAB, infoBB, itemSlopes[2 * item]!, itemSlopes[2 * item + 1]!];
}

/** For each item, the normal curve that is its prior times its stand-in. */
export class Guides {
  readonly meanA: Float64Array;
  readonly meanB: Float64Array;
  /** Of log a by itself. */
  readonly sdA: Float64Array;
  /** Of b given log a, whose mean falls by `tilt` for each unit of log a. */
  readonly sdB: Float64Array;
  readonly tilt: Float64Array;

  constructor(private readonly standIns: Float64Array) {
    const itemCount = standIns.length / STAND_IN_TERMS;
    this.meanA = new Float64Array(itemCount);
    this.meanB = new Float64Array(itemCount);
    this.sdA = new Float64Array(itemCount);
    this.sdB = new Float64Array(itemCount);
    this.tilt = new Float64Array(itemCount);
  }

  aim(hyper: Float64Array): void {
    const { standIns, meanA, meanB, sdA, sdB, tilt } = this;
    const precisionA = 1 / (hyper[S_A]! * hyper[S_A]!);
    const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
    const priorPullA = precisionA * hyper[MU_A]!;
    const priorPullB = precisionB * hyper[MU_B]!;
    for (let item = 0, place = 0; item < tilt.length; item++, place += STAND_IN_TERMS) {
      const infoAB = standIns[place + INFO_AB]!;
      const pullB = standIns[place + PULL_B]! + priorPullB;
      const varianceB = 1 / (standIns[place + INFO_BB]! + precisionB);
      const lean = infoAB * varianceB;
      const varianceA = 1 / (standIns[place + INFO_AA]! + precisionA - lean * infoAB);
      const centreA = (standIns[place + PULL_A]! + priorPullA - lean * pullB) * varianceA;
      meanA[item] = centreA;
      meanB[item] = pullB * varianceB - lean * centreA;
      sdA[item] = Math.sqrt(varianceA);
      sdB[item] = Math.sqrt(varianceB);
      tilt[item] = lean;
    }
  }
}
