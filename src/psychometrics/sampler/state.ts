import { createGenerator, normal, type Generator } from '../random.js';
import { ITEM_TERMS } from './likelihood.js';
import type { Model } from './model.js';

/** Places in `State.hyper`. */
export const MU_A = 0;
export const S_A = 1;
export const MU_B = 2;
export const S_B = 3;

/** Past e^20 an item is a perfect step, and the arithmetic would soon overflow. */
export const MAX_LOG_A = 20;

/** One chain, as plain data that any thread can take up. */
export interface State {
  generator: Generator;
  theta: Float64Array;
  logA: Float64Array;
  b: Float64Array;
  hyper: Float64Array;
  /**
   * A normal stand-in for each item's likelihood, learnt in warm-up and used only to shape
   * proposals: the item's terms averaged, with the slopes carried back to log a = b = 0.
   */
  standIns: Float64Array;
  /** The information-weighted mean ability of each item's students, times that information. */
  pivots: Float64Array;
  /** The mean outer product of the hyperparameters' gradient, 4 by 4, learnt in warm-up. */
  hyperInformation: Float64Array;
}

/** Chains start far apart, so that R-hat can tell when they have not met. */
export function startingState(model: Model, seed: number, chain: number): State {
  const generator = createGenerator(seed, chain);
  const scattered = (length: number, sd: number): Float64Array =>
    new Float64Array(length).map(() => sd * normal(generator));
  const [muA = 0, logSA = 0, muB = 0, logSB = 0] = scattered(4, 0.5);
  const state = {
    generator,
    theta: scattered(model.studentCount, 1),
    logA: scattered(model.itemCount, 0.3),
    b: scattered(model.itemCount, 1),
    hyper: Float64Array.from(
      model.fixedHyper ?? [muA / 2, 0.3 * Math.exp(logSA), muB, Math.exp(logSB)],
    ),
    standIns: new Float64Array(model.itemCount * ITEM_TERMS),
    pivots: new Float64Array(model.itemCount),
    hyperInformation: new Float64Array(16).map((_, at) => (at % 5 ? 0 : model.itemCount + 1)),
  };
  for (const { item, a, b } of model.anchors) {
    state.logA[item] = Math.log(a);
    state.b[item] = b;
  }
  return state;
}
