import type { Draws } from '../fit.js';
import { uniform } from '../random.js';
import { ITEM_TERMS } from './likelihood.js';
import type { Model } from './model.js';
import { moveAbilities } from './move-abilities.js';
import { moveHyper } from './move-hyper.js';
import { learnStandIns, moveItems } from './move-items.js';
import { movePopulation, type Population } from './move-population.js';
import { moveGroupScales, moveWholeScale } from './move-scale.js';
import { strideOf } from './proposal.js';
import { startingState, type State } from './state.js';

const SETTLING_SWEEPS = 15;
const WARM_UP_SWEEPS = 150;
const SETTLING = strideOf(1, true);
const ABILITY_STRIDE = strideOf(1.5);
const ITEM_STRIDE = strideOf(1.3);
const POPULATION_STRIDE = strideOf(0.8);
/** Bold steps can keep failing far out in a tail, so some sweeps take short ones. */
const SHORT_STRIDE = strideOf(0.5);
const SHORT_SHARE = 0.3;

/** Which students and items have their draws kept, and where. */
export interface Recording {
  students: Int32Array;
  items: Int32Array;
  draws: Draws;
}

/** A stretch of one chain. */
export interface Leg {
  model: Model;
  record: Recording;
  seed: number;
  chain: number;
  /** Sweeps for each draw kept. */
  thinning: number;
  /** Where the last leg, with half this thinning, ended. */
  state: State | undefined;
}

/** Fills the chain's share of the draws. A later leg keeps every other old draw and adds the rest. */
export function runLeg({ model, record, seed, chain, thinning, state }: Leg): State {
  const { draws } = record;
  const length = draws.count / draws.chains;
  const sampler = new Sampler(model, state ?? startingState(model, seed, chain));
  if (state) dropEveryOther(draws, chain * length, length);
  else sampler.warmUp();
  for (let draw = state ? length / 2 : 0; draw < length; draw++) {
    for (let sweep = 0; sweep < thinning; sweep++) sampler.sweep(0);
    keep(sampler.state, record, chain * length + draw);
  }
  return sampler.state;
}

class Sampler {
  private readonly lines: Float64Array;
  private readonly here: Population;
  private readonly trial: Population;

  constructor(
    private readonly model: Model,
    readonly state: State,
  ) {
    const { hyper, logA, b } = state;
    this.lines = new Float64Array(4 * model.itemCount);
    this.here = { hyper, logA, b, terms: new Float64Array(ITEM_TERMS * model.itemCount) };
    this.trial = {
      hyper: hyper.slice(),
      logA: logA.slice(),
      b: b.slice(),
      terms: this.here.terms.slice(),
    };
  }

  warmUp(): void {
    const { model, state, here, trial } = this;
    for (let sweep = 0; sweep < SETTLING_SWEEPS; sweep++) {
      moveAbilities(model, state, SETTLING, this.lines);
      moveItems(model, state, SETTLING, here.terms, trial.terms);
      moveGroupScales(model, state);
    }
    // This rate weights each sweep by the square of its number, and so forgets the start.
    for (let sweep = 0; sweep < WARM_UP_SWEEPS; sweep++) this.sweep(3 / (sweep + 3));
  }

  /** Updates every parameter once. Proposals learn at `rate`, which is 0 after warm-up. */
  sweep(rate: number): void {
    const { model, state, here, trial } = this;
    const short = uniform(state.generator) < SHORT_SHARE;
    moveAbilities(model, state, short ? SHORT_STRIDE : ABILITY_STRIDE, this.lines);
    moveItems(model, state, short ? SHORT_STRIDE : ITEM_STRIDE, here.terms, trial.terms);
    if (rate > 0) learnStandIns(model, state, here.terms, rate);
    if (model.fixedHyper) return moveGroupScales(model, state);
    const stride = short ? SHORT_STRIDE : POPULATION_STRIDE;
    movePopulation(model, state, stride, here, trial, Math.min(rate, 0.1));
    moveHyper(state);
    if (model.groupItems.starts.length > 2) moveGroupScales(model, state);
    moveWholeScale(model, state);
  }
}

function keep({ theta, logA, b, hyper }: State, record: Recording, draw: number): void {
  const { students, items, draws } = record;
  const { count } = draws;
  for (let at = 0; at < students.length; at++)
    draws.theta[at * count + draw] = theta[students[at]!]!;
  for (let at = 0; at < items.length; at++) {
    draws.a[at * count + draw] = Math.exp(logA[items[at]!]!);
    draws.b[at * count + draw] = b[items[at]!]!;
  }
  for (let at = 0; at < hyper.length; at++) draws.hyper[at * count + draw] = hyper[at]!;
}

function dropEveryOther({ a, b, theta, hyper, count }: Draws, first: number, length: number): void {
  for (const values of [a, b, theta, hyper]) {
    for (let start = first; start < values.length; start += count) {
      for (let draw = 0; draw < length / 2; draw++) {
        values[start + draw] = values[start + 2 * draw + 1]!;
      }
    }
  }
}
