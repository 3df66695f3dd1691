import { normal } from '../random.js';
import { sliceStep } from './slice.js';
import { MU_A, MU_B, S_A, S_B, type State } from './state.js';

/** The log prior of a mean and of the log of its standard deviation. */
export function logHyperprior(mean: number, sd: number): number {
  return Math.log(sd / (1 + sd * sd)) - (mean * mean) / 2;
}

/** Updates the hyperparameters with the items held still. This mixes when items are well known. */
export function moveHyper(state: State): void {
  movePair(state, state.logA, MU_A, S_A);
  movePair(state, state.b, MU_B, S_B);
}

function movePair(
  { generator, hyper }: State,
  values: Float64Array,
  meanAt: number,
  sdAt: number,
): void {
  const count = values.length;
  const sd = hyper[sdAt]!;
  let sum = 0;
  for (let item = 0; item < count; item++) sum += values[item]!;
  const precision = 1 + count / (sd * sd);
  const mean = sum / (sd * sd) / precision + normal(generator) / Math.sqrt(precision);
  let squares = 0;
  for (let item = 0; item < count; item++) squares += (values[item]! - mean) ** 2;
  const logDensity = (step: number): number => {
    const moved = sd * Math.exp(step);
    return logHyperprior(mean, moved) - count * step - squares / (2 * moved * moved);
  };
  hyper[meanAt] = mean;
  hyper[sdAt] = sd * Math.exp(sliceStep(generator, 6 / Math.sqrt(count + 1), logDensity));
}
