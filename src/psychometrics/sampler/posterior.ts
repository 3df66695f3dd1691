import { Guides } from './guides.js';
import { findSlopes } from './likelihood.js';
import type { Model } from './model.js';
import { logHyperprior } from './move-hyper.js';
import { MAX_LOG_A, MU_A, MU_B, S_A, S_B, type Point } from './state.js';

/**
 * The posterior in the coordinates that trajectories follow: the abilities, each free item's two
 * standard scores under its guide, and any free hyperparameters, with the sds as logs. When those
 * move, an item that few have answered follows them and a well known one stays put, so no choice
 * between a centred and a non-centred model is needed.
 */
export class Posterior implements Point {
  readonly position: Float64Array;
  readonly slope: Float64Array;
  readonly itemsFrom: number;
  readonly hyperFrom: number;
  /** The parameters at `position`. */
  readonly theta: Float64Array;
  readonly logA: Float64Array;
  readonly b: Float64Array;
  readonly hyper: Float64Array;
  readonly itemSlopes: Float64Array;
  readonly abilitySlopes: Float64Array;
  private readonly guides: Guides;

  constructor(
    private readonly model: Model,
    standIns: Float64Array,
  ) {
    const { studentCount, itemCount, freeItems, fixedHyper } = model;
    this.guides = new Guides(standIns);
    this.itemsFrom = studentCount;
    this.hyperFrom = studentCount + 2 * freeItems.length;
    this.position = new Float64Array(this.hyperFrom + (fixedHyper ? 0 : 4));
    this.slope = new Float64Array(this.position.length);
    this.theta = this.position.subarray(0, studentCount);
    this.logA = new Float64Array(itemCount);
    this.b = new Float64Array(itemCount);
    this.hyper = new Float64Array(4);
    this.itemSlopes = new Float64Array(2 * itemCount);
    this.abilitySlopes = new Float64Array(2 * studentCount);
  }

  /** Sets `position` from the parameters. */
  enter(point: Point): void {
    const { position, hyperFrom, logA, b, hyper } = this;
    const { freeItems, fixedHyper } = this.model;
    const { meanA, meanB, sdA, sdB, tilt } = this.guides;
    copyPoint(point, this);
    this.guides.aim(hyper);
    for (let free = 0, at = this.itemsFrom; at < hyperFrom; free++, at += 2) {
      const item = freeItems[free]!;
      const offA = logA[item]! - meanA[item]!;
      position[at] = offA / sdA[item]!;
      position[at + 1] = (b[item]! - meanB[item]! + tilt[item]! * offA) / sdB[item]!;
    }
    if (fixedHyper) return;
    position.set(hyper, hyperFrom);
    position[hyperFrom + S_A] = Math.log(hyper[S_A]!);
    position[hyperFrom + S_B] = Math.log(hyper[S_B]!);
  }

  /** Sets the parameters, and the likelihood's slopes, from `position`. */
  place(): void {
    const { position, hyperFrom, logA, b, hyper } = this;
    const { freeItems, fixedHyper } = this.model;
    const { meanA, meanB, sdA, sdB, tilt } = this.guides;
    if (!fixedHyper) {
      hyper[MU_A] = position[hyperFrom + MU_A]!;
      hyper[MU_B] = position[hyperFrom + MU_B]!;
      hyper[S_A] = Math.exp(position[hyperFrom + S_A]!);
      hyper[S_B] = Math.exp(position[hyperFrom + S_B]!);
      this.guides.aim(hyper);
    }
    for (let free = 0, at = this.itemsFrom; at < hyperFrom; free++, at += 2) {
      const item = freeItems[free]!;
      const offA = position[at]! * sdA[item]!;
      logA[item] = meanA[item]! + offA;
      b[item] = meanB[item]! - tilt[item]! * offA + position[at + 1]! * sdB[item]!;
    }
    findSlopes(this.model.pairs, this);
  }

  /** Sets `slope` from the likelihood's slopes. */
  findSlope(): void {
    const { theta, abilitySlopes, slope } = this;
    for (let student = 0; student < theta.length; student++) {
      slope[student] = abilitySlopes[2 * student + 1]! - theta[student]!;
    }
    this.findPopulationSlope();
  }

  /** The chain rule through `place`. */
  private findPopulationSlope(): void {
    const { slope, hyperFrom, logA, b, hyper, itemSlopes, guides } = this;
    const { freeItems, fixedHyper } = this.model;
    const muA = hyper[MU_A]!;
    const muB = hyper[MU_B]!;
    const precisionA = 1 / (hyper[S_A]! * hyper[S_A]!);
    const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
    let byMeanA = 0;
    let byMeanB = 0;
    let bySpreadA = 0;
    let bySpreadB = 0;
    for (let free = 0, at = this.itemsFrom; at < hyperFrom; free++, at += 2) {
      const item = freeItems[free]!;
      const meanA = guides.meanA[item]!;
      const meanB = guides.meanB[item]!;
      const sdA = guides.sdA[item]!;
      const sdB = guides.sdB[item]!;
      const tilt = guides.tilt[item]!;
      const fromMuA = logA[item]! - muA;
      const fromMuB = b[item]! - muB;
      const slopeB = itemSlopes[2 * item + 1]! - fromMuB * precisionB;
      const slopeA = itemSlopes[2 * item]! - fromMuA * precisionA - tilt * slopeB;
      slope[at] = slopeA * sdA;
      slope[at + 1] = slopeB * sdB;

      const offA = logA[item]! - meanA;
      const newtonA = slopeA * sdA * sdA;
      const newtonB = slopeB * sdB * sdB - tilt * newtonA;
      byMeanA += fromMuA + newtonA;
      byMeanB += fromMuB + newtonB;
      bySpreadA += fromMuA * fromMuA + newtonA * (2 * (meanA - muA) + offA) + sdA * sdA;
      bySpreadB +=
        fromMuB * fromMuB +
        2 * newtonB * (meanB - muB) +
        tilt * tilt * (newtonA * offA + sdA * sdA) +
        sdB * sdB * (slopeB * (b[item]! - meanB - tilt * offA) + 1);
    }
    if (fixedHyper) return;
    slope[hyperFrom + MU_A] = byMeanA * precisionA - muA;
    slope[hyperFrom + MU_B] = byMeanB * precisionB - muB;
    slope[hyperFrom + S_A] =
      bySpreadA * precisionA - b.length + (precisionA - 1) / (precisionA + 1);
    slope[hyperFrom + S_B] =
      bySpreadB * precisionB - b.length + (precisionB - 1) / (precisionB + 1);
  }

  /** The log prior density of `position`. */
  logPrior(): number {
    const { theta, logA, b, hyper, guides } = this;
    const { freeItems } = this.model;
    let squares = 0;
    for (let student = 0; student < theta.length; student++) {
      squares += theta[student]! * theta[student]!;
    }
    for (let free = 0; free < freeItems.length; free++) {
      const item = freeItems[free]!;
      if (!(Math.abs(logA[item]!) < MAX_LOG_A)) return -Infinity;
      const scoreA = (logA[item]! - hyper[MU_A]!) / hyper[S_A]!;
      const scoreB = (b[item]! - hyper[MU_B]!) / hyper[S_B]!;
      squares +=
        scoreA * scoreA + scoreB * scoreB - 2 * Math.log(guides.sdA[item]! * guides.sdB[item]!);
    }
    return (
      logHyperprior(hyper[MU_A]!, hyper[S_A]!) +
      logHyperprior(hyper[MU_B]!, hyper[S_B]!) -
      freeItems.length * Math.log(hyper[S_A]! * hyper[S_B]!) -
      squares / 2
    );
  }
}

export function copyPoint(from: Point, to: Point): void {
  to.theta.set(from.theta);
  to.logA.set(from.logA);
  to.b.set(from.b);
  to.hyper.set(from.hyper);
  to.abilitySlopes.set(from.abilitySlopes);
  to.itemSlopes.set(from.itemSlopes);
}
