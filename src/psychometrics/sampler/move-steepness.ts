import { itemLogLikelihood } from './likelihood.js';
import type { Model } from './model.js';
import { sliceStep } from './slice.js';
import { MAX_LOG_A, MU_A, S_A, type State } from './state.js';

/**
 * Updates each discrimination by itself. In a lone small class an item can become nearly a step
 * function, where every trajectory is refused; this move does not mind how steep it is.
 */
export function moveSteepness({ byItem, freeItems }: Model, state: State): void {
  const { generator, theta, logA, b, hyper } = state;
  const [mean, sd] = [hyper[MU_A]!, hyper[S_A]!];
  for (const item of freeItems) {
    logA[item]! += sliceStep(generator, 4 * sd, (step) => {
      const moved = logA[item]! + step;
      if (Math.abs(moved) >= MAX_LOG_A) return -Infinity;
      const likelihood = itemLogLikelihood(byItem, item, theta, Math.exp(moved), b[item]!);
      return likelihood - ((moved - mean) / sd) ** 2 / 2;
    });
  }
}
