import { BiasCoordinates, logBiasPrior } from './biases.js';
import { Guides } from './guides.js';
import { findSlopes } from './likelihood.js';
import type { Model } from './model.js';
import { logHyperprior } from './move-hyper.js';
import { MAX_LOG_A, MU_A, MU_B, S_A, S_B, type Point, type State } from './state.js';

/**
 * The posterior in the coordinates that trajectories follow: the abilities, each free item's two
 * standard scores under its guide, the biases, and any free hyperparameters, with the sds as logs. When those
 * move, an item that few have answered follows them and a well known one stays put, so no choice
 * between a centred and a non-centred model is needed.
 */
export class Posterior implements Point {
  readonly position: Float64Array;
  readonly slope: Float64Array;
  readonly itemsFrom: number;
  readonly biasFrom: number;
  readonly hyperFrom: number;
  /** The parameters at `position`. */
  readonly theta: Float64Array;
  readonly logA: Float64Array;
  readonly b: Float64Array;
  readonly bias: Float64Array;
  readonly hyper: Float64Array;
  readonly itemSlopes: Float64Array;
  readonly abilitySlopes: Float64Array;
  readonly biasSlopes: Float64Array;
  /** `itemSlopes`, with the biases following their items. */
  private readonly ledSlopes: Float64Array;
  private readonly guides: Guides;
  private readonly biases: BiasCoordinates;

  constructor(
    private readonly model: Model,
    { standIns, biasGuides, bias }: State,
  ) {
    const { studentCount, itemCount, freeItems, fixedHyper } = model;
    this.guides = new Guides(standIns);
    this.itemsFrom = studentCount;
    this.biases = new BiasCoordinates(model, biasGuides);
    this.biasFrom = studentCount + 2 * freeItems.length;
    this.hyperFrom = this.biasFrom + this.biases.count;
    this.position = new Float64Array(this.hyperFrom + (fixedHyper ? 0 : 4));
    this.slope = new Float64Array(this.position.length);
    this.theta = this.position.subarray(0, studentCount);
    this.logA = new Float64Array(itemCount);
    this.b = new Float64Array(itemCount);
    this.bias = new Float64Array(bias.length);
    this.biasSlopes = new Float64Array(bias.length);
    this.ledSlopes = new Float64Array(2 * itemCount);
    this.hyper = new Float64Array(4);
    this.itemSlopes = new Float64Array(2 * itemCount);
    this.abilitySlopes = new Float64Array(studentCount);
  }

  /** Sets `position` from the parameters. */
  enter(point: Point): void {
    const { position, hyperFrom, logA, b, hyper } = this;
    const { freeItems, fixedHyper } = this.model;
    const { meanA, meanB, sdA, sdB, tilt } = this.guides;
    copyPoint(point, this);
    this.guides.aim(hyper);
    for (let free = 0, at = this.itemsFrom; at < this.biasFrom; free++, at += 2) {
      const item = freeItems[free]!;
      const offA = logA[item]! - meanA[item]!;
      position[at] = offA / sdA[item]!;
      position[at + 1] = (b[item]! - meanB[item]! + tilt[item]! * offA) / sdB[item]!;
    }
    this.biases.enter(this, position, this.biasFrom);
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
    for (let free = 0, at = this.itemsFrom; at < this.biasFrom; free++, at += 2) {
      const item = freeItems[free]!;
      const offA = position[at]! * sdA[item]!;
      logA[item] = meanA[item]! + offA;
      b[item] = meanB[item]! - tilt[item]! * offA + position[at + 1]! * sdB[item]!;
    }
    this.biases.place(this, position, this.biasFrom);
    findSlopes(this.model, this);
  }

  /** Sets `slope` from the likelihood's slopes. */
  findSlope(): void {
    const { theta, abilitySlopes, slope } = this;
    for (let student = 0; student < theta.length; student++) {
      slope[student] = abilitySlopes[student]! - theta[student]!;
    }
    this.ledSlopes.set(this.itemSlopes);
    this.biases.findSlope(this, slope, this.biasFrom, this.ledSlopes);
    this.findPopulationSlope();
  }

  /** The chain rule through `place`. */
  private findPopulationSlope(): void {
    const { slope, hyperFrom, logA, b, hyper, ledSlopes, guides } = this;
    const { freeItems, fixedHyper } = this.model;
    const muA = hyper[MU_A]!;
    const muB = hyper[MU_B]!;
    const precisionA = 1 / (hyper[S_A]! * hyper[S_A]!);
    const precisionB = 1 / (hyper[S_B]! * hyper[S_B]!);
    let byMeanA = 0;
    let byMeanB = 0;
    let bySpreadA = 0;
    let bySpreadB = 0;
    for (let free = 0, at = this.itemsFrom; at < this.biasFrom; free++, at += 2) {
      const item = freeItems[free]!;
      const meanA = guides.meanA[item]!;
      const meanB = guides.meanB[item]!;
      const sdA = guides.sdA[item]!;
      const sdB = guides.sdB[item]!;
      const tilt = guides.tilt[item]!;
      const fromMuA = logA[item]! - muA;
      const fromMuB = b[item]! - muB;
      const slopeB = ledSlopes[2 * item + 1]! - fromMuB * precisionB;
      const slopeA = ledSlopes[2 * item]! - fromMuA * precisionA - tilt * slopeB;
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
    for (const item of this.model.freeGradedItems)
      squares -= 2 * logBiasPrior(this.model, this, item);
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
  to.bias.set(from.bias);
  to.biasSlopes.set(from.biasSlopes);
  to.hyper.set(from.hyper);
  to.abilitySlopes.set(from.abilitySlopes);
  to.itemSlopes.set(from.itemSlopes);
}
