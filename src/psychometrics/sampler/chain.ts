import type { Draws } from '../fit.js';
import type { Model } from './model.js';
import { Sampler } from './sampler.js';
import { startingState, type State } from './state.js';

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
  /** Rounds for each draw kept. */
  thinning: number;
  /** Where the last leg, with half this thinning, ended. */
  state: State | undefined;
}

/** Fills the chain's share of the draws. A later leg keeps every other old draw and adds the rest. */
export function runLeg({ model, record, seed, chain, thinning, state }: Leg): State {
  const { draws } = record;
  const length = draws.count / draws.chains;
  const current = state ?? startingState(model, seed, chain);
  const sampler = new Sampler(model, current);
  if (state) dropEveryOther(draws, chain * length, length);
  else sampler.warmUp();
  for (let draw = state ? length / 2 : 0; draw < length; draw++) {
    for (let round = 0; round < thinning; round++) sampler.advance();
    keep(model, current, record, chain * length + draw);
  }
  return current;
}

function keep(
  { firstBias }: Model,
  { theta, logA, b, bias, hyper }: State,
  record: Recording,
  draw: number,
): void {
  const { students, items, draws } = record;
  const { count, thetaEvery, firstStep } = draws;
  if (draw % thetaEvery === 0) {
    for (let at = 0; at < students.length; at++)
      draws.theta[(at * count + draw) / thetaEvery] = theta[students[at]!]!;
  }
  for (let at = 0; at < items.length; at++) {
    const item = items[at]!;
    const a = Math.exp(logA[item]!);
    draws.a[at * count + draw] = a;
    draws.b[at * count + draw] = b[item]!;
    for (
      let step = firstStep[at]!, next = firstBias[item]!, below = 0;
      step < firstStep[at + 1]!;
      step++
    ) {
      const above = next < firstBias[item + 1]! ? bias[next++]! : 0;
      draws.steps[step * count + draw] = b[item]! + (below - above) / a;
      below = above;
    }
  }
  for (let at = 0; at < hyper.length; at++) draws.hyper[at * count + draw] = hyper[at]!;
}

function dropEveryOther(draws: Draws, first: number, length: number): void {
  for (const name of ['a', 'b', 'steps', 'theta', 'hyper'] as const) {
    const values = draws[name];
    const every = name === 'theta' ? draws.thetaEvery : 1;
    for (let start = first / every; start < values.length; start += draws.count / every) {
      for (let draw = 0; draw < length / every / 2; draw++) {
        values[start + draw] = values[start + 2 * draw]!;
      }
    }
  }
}
