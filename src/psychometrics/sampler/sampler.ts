import { normal, uniform } from '../random.js';
import { Guides, learnStandIns } from './guides.js';
import { findSlopes, logLikelihood } from './likelihood.js';
import type { Model } from './model.js';
import { moveHyper } from './move-hyper.js';
import { moveGroupScales, moveWholeScale } from './move-scale.js';
import { moveDiscriminations, moveLocations } from './move-singly.js';
import { copyPoint, Posterior } from './posterior.js';
import { S_A, S_B, type Point, type State } from './state.js';
import { Trajectory } from './trajectory.js';

const SETTLING_ROUNDS = 12;
const SETTLING_REACH = 0.5;
const TUNING_ROUNDS = 80;
const TARGET_ACCEPTANCE = 0.9;
/** Trajectories keep out of where any discrimination is over this, as they would only be refused. */
const STEEP_LOG_A = Math.log(8);

// Information is measured with everything else held still. With the abilities free as well, a
// well known item and the hyperparameters range about this much wider.
const WIDER_A = 2.1;
const WIDER_B = 1.5;
const WIDER_HYPER = 2.2;

/** Advances one chain's state in place. */
export class Sampler {
  private readonly posterior: Posterior;
  private readonly trajectory: Trajectory;
  private readonly guides: Guides;
  /** At the state. The hyperparameter and scale moves leave it as it is. */
  private logLikelihood = 0;

  constructor(
    private readonly model: Model,
    private readonly state: State,
  ) {
    this.posterior = new Posterior(model, state);
    this.trajectory = new Trajectory(this.posterior, state.generator);
    this.guides = new Guides(state.standIns);
    this.evaluate();
    this.setScale();
  }

  warmUp(): void {
    const { state } = this;
    for (let round = 0; round < SETTLING_ROUNDS; round++) this.settle();
    for (let round = 0; round < TUNING_ROUNDS; round++) {
      // This rate weights each round by the square of its number, and so forgets the start.
      const rate = 3 / (round + 4);
      if (this.isSteep(state)) {
        this.advance();
        continue;
      }
      this.learn(rate);
      const chance = this.advance();
      state.stepSize *= Math.exp(Math.min(0.7, 3 * rate) * (chance - TARGET_ACCEPTANCE));
    }
  }

  /** Updates every parameter once. Returns the chance that the trajectory had of acceptance. */
  advance(): number {
    const { model, state } = this;
    let chance = 0;
    if (this.isSteep(state)) moveLocations(model, model.byStudent!, state);
    else chance = this.follow();
    if (model.byStudent) {
      moveDiscriminations(model, state);
      this.evaluate();
    }
    const groups = model.groupItems.starts.length - 1;
    if (model.fixedHyper || groups > 1) moveGroupScales(model, state);
    if (!model.fixedHyper) {
      moveHyper(state);
      moveWholeScale(model, state);
    }
    return chance;
  }

  private follow(): number {
    const { model, state, posterior } = this;
    posterior.enter(state);
    const logRatio = this.trajectory.follow(state.stepSize);
    state.passes += 2 * this.trajectory.steps + 2;
    const proposed = logLikelihood(model, posterior);
    // A trajectory that overflowed gives NaN, and is refused.
    const chance = Math.min(1, Math.exp(logRatio + proposed - this.logLikelihood)) || 0;
    if (uniform(state.generator) < chance && !this.isSteep(posterior)) {
      copyPoint(posterior, state);
      this.logLikelihood = proposed;
    }
    return chance;
  }

  private isSteep({ logA }: Point): boolean {
    return this.model.byStudent !== null && logA.some((value) => value > STEEP_LOG_A);
  }

  /** A short, noisy Newton step, never refused: from a far start every trajectory would be. */
  private settle(): void {
    const { model, state, posterior } = this;
    const { position, slope } = posterior;
    this.learn(1);
    posterior.enter(state);
    posterior.findSlope();
    for (let at = 0; at < posterior.hyperFrom; at++) {
      const sd = at < posterior.itemsFrom ? this.trajectory.scale[at]! : 1;
      position[at]! += (0.6 * slope[at]! * sd + 0.9 * normal(state.generator)) * sd;
    }
    posterior.place();
    for (const name of ['theta', 'logA', 'b', 'bias'] as const) {
      const [from, to] = [state[name], posterior[name]];
      for (let at = 0; at < from.length; at++) {
        from[at]! += Math.max(-SETTLING_REACH, Math.min(SETTLING_REACH, to[at]! - from[at]!));
      }
    }
    moveGroupScales(model, state);
    this.evaluate();
  }

  private evaluate(): void {
    findSlopes(this.model, this.state);
    this.logLikelihood = logLikelihood(this.model, this.state);
  }

  /** Moves the tuning this share of the way towards what the present state says. */
  private learn(rate: number): void {
    const { model, state, posterior } = this;
    const { hyperInformation, typicalHyper } = state;
    posterior.enter(state);
    posterior.findSlope();
    learnStandIns(model, state, rate);
    state.hyper.forEach((value, at) => (typicalHyper[at]! += rate * (value - typicalHyper[at]!)));
    // A slope's mean square is the information, but only once the chain has found the posterior.
    if (rate < 0.25) {
      posterior.slope.subarray(posterior.hyperFrom).forEach((slope, at) => {
        hyperInformation[at]! += rate * (slope * slope - hyperInformation[at]!);
      });
    }
    this.setScale();
  }

  private setScale(): void {
    const { abilityInformation, hyperInformation, typicalHyper } = this.state;
    const { itemsFrom, biasFrom, hyperFrom } = this.posterior;
    const { scale } = this.trajectory;
    const { guides } = this;
    for (let at = 0; at < itemsFrom; at++) scale[at] = 1 / Math.sqrt(1 + abilityInformation[at]!);
    guides.aim(typicalHyper);
    this.model.freeItems.forEach((item, free) => {
      const knownA = 1 - (guides.sdA[item]! / typicalHyper[S_A]!) ** 2;
      const knownB = 1 - (guides.sdB[item]! / typicalHyper[S_B]!) ** 2;
      scale[itemsFrom + 2 * free] = 1 + (WIDER_A - 1) * knownA ** 2;
      scale[itemsFrom + 2 * free + 1] = 1 + (WIDER_B - 1) * knownB ** 4;
    });
    scale.fill(1, biasFrom, hyperFrom);
    for (let at = hyperFrom; at < scale.length; at++) {
      scale[at] = WIDER_HYPER / Math.sqrt(hyperInformation[at - hyperFrom]!);
    }
  }
}
