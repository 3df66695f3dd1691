import { MOST_STEPS } from '../curve.js';
import { createGenerator, normal, type Generator } from '../random.js';
import type { Model } from './model.js';

/** Places in `State.hyper`. */
export const MU_A = 0;
export const S_A = 1;
export const MU_B = 2;
export const S_B = 3;

/** Past e^20 an item is a perfect step, and the arithmetic would soon overflow. */
export const MAX_LOG_A = 20;

export const STAND_IN_TERMS = 5;
/** For each bias: its lean on log a and on b, and its row of a triangular matrix. */
export const BIAS_TERMS = 2 + MOST_STEPS - 1;

export interface Point {
  theta: Float64Array;
  logA: Float64Array;
  b: Float64Array;
  /** Of the middle levels of items with part marks. */
  bias: Float64Array;
  hyper: Float64Array;
  /** The log likelihood's gradient there, as `findSlopes` lays it out. */
  abilitySlopes: Float64Array;
  itemSlopes: Float64Array;
  biasSlopes: Float64Array;
}

/** One chain, as plain data that any thread can take up. */
export interface State extends Point {
  generator: Generator;
  /** The effort so far, in passes over the responses. Unlike time, it is the same on any machine. */
  passes: number;
  // The rest is tuning, learnt in warm-up.
  stepSize: number;
  /** See guides.ts. */
  standIns: Float64Array;
  /** See biases.ts. */
  biasGuides: Float64Array;
  abilityInformation: Float64Array;
  hyperInformation: Float64Array;
  typicalHyper: Float64Array;
}

/** Chains start far apart, so that R-hat can tell when they have not met. */
export function startingState(model: Model, seed: number, chain: number): State {
  const generator = createGenerator(seed, chain);
  const scattered = (length: number, sd: number): Float64Array =>
    new Float64Array(length).map(() => sd * normal(generator));
  const [muA = 0, logSA = 0, muB = 0, logSB = 0] = scattered(4, 0.5);
  const hyper = Float64Array.from(
    model.fixedHyper ?? [muA / 2, 0.3 * Math.exp(logSA), muB, Math.exp(logSB)],
  );
  const biases = model.firstBias[model.itemCount]!;
  const state = {
    generator,
    passes: 0,
    theta: scattered(model.studentCount, 1),
    logA: scattered(model.itemCount, 0.3),
    b: scattered(model.itemCount, 1),
    bias: scattered(biases, 0.5),
    hyper,
    abilitySlopes: new Float64Array(model.studentCount),
    itemSlopes: new Float64Array(2 * model.itemCount),
    biasSlopes: new Float64Array(biases),
    biasGuides: new Float64Array(biases * BIAS_TERMS),
    standIns: new Float64Array(model.itemCount * STAND_IN_TERMS),
    stepSize: 2 * (model.studentCount + 2 * model.itemCount + 4) ** -0.25,
    abilityInformation: new Float64Array(model.studentCount),
    hyperInformation: new Float64Array(4).fill(2 * model.itemCount + 1),
    typicalHyper: hyper.slice(),
  };
  for (const { item, a, b, levels = [] } of model.anchors) {
    state.logA[item] = Math.log(a);
    state.b[item] = b;
    state.bias.set(
      levels.slice(1, -1).map(({ bias }) => bias),
      model.firstBias[item],
    );
  }
  return state;
}
