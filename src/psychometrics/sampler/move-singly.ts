// In a lone small class an item can become nearly a step function, which refuses every trajectory.
// These moves take one parameter at a time, and do not mind how steep an item is.
import { logBiasPrior } from './biases.js';
import { gradedLogChance, isGraded } from './graded.js';
import { itemLogLikelihood, logChance } from './likelihood.js';
import type { Model, Rows } from './model.js';
import { sliceStep } from './slice.js';
import { MAX_LOG_A, MU_A, MU_B, S_A, S_B, type State } from './state.js';

/** What slicing one parameter of every item, or of every student, costs in a trajectory's passes. */
const PASSES = 14;

function moveOne(
  { generator }: State,
  values: Float64Array,
  at: number,
  width: number,
  logDensity: (value: number) => number,
): void {
  const start = values[at]!;
  values[at] =
    start + sliceStep(generator, width, (step) => logDensity((values[at] = start + step)));
}

export function moveDiscriminations(model: Model, state: State): void {
  state.passes += PASSES;
  const [mean, sd] = [state.hyper[MU_A]!, state.hyper[S_A]!];
  for (const item of model.freeItems) {
    moveOne(state, state.logA, item, 4 * sd, (logA) =>
      Math.abs(logA) < MAX_LOG_A
        ? itemLogLikelihood(model, state, item) - ((logA - mean) / sd) ** 2 / 2
        : -Infinity,
    );
  }
}

/** Everything else that a trajectory would have moved. */
export function moveLocations(model: Model, { starts, entries }: Rows, state: State): void {
  state.passes += 2 * PASSES;
  const [mean, sd] = [state.hyper[MU_B]!, state.hyper[S_B]!];
  const a = state.logA.map(Math.exp);
  for (const item of model.freeItems) {
    const likelihood = (): number => itemLogLikelihood(model, state, item);
    moveOne(state, state.b, item, 3 * sd, (b) => likelihood() - ((b - mean) / sd) ** 2 / 2);
    for (let at = model.firstBias[item]!; at < model.firstBias[item + 1]!; at++) {
      moveOne(state, state.bias, at, 4, () => likelihood() + logBiasPrior(model, state, item));
    }
  }
  for (let student = 0; student < model.studentCount; student++) {
    moveOne(state, state.theta, student, 3, (theta) => {
      let sum = (-theta * theta) / 2;
      for (let at = starts[student]!; at < starts[student + 1]!; at++) {
        const item = entries[at]! >> 3;
        const level = entries[at]! & 7;
        const x = a[item]! * (theta - state.b[item]!);
        sum += isGraded(model, item)
          ? gradedLogChance(model, state, item, x, level)
          : logChance(x, level);
      }
      return sum;
    });
  }
}
