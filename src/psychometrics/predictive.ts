import { estimateFrom, logistic, mean, variance } from './arithmetic.js';
import type { Draws } from './fit.js';
import { uniform, type Generator } from './random.js';
import { asRightOrWrong, totalsOf, type Sheet } from './sheet.js';
import { itemDraws, thinned, THINNED } from './thinned.js';

/** An observed figure beside the 95% range of what the fitted model would produce. */
export interface PredictiveCheck {
  observed: number;
  low: number;
  high: number;
  passed: boolean;
}

/** Posterior predictive checks of the mean score and of the standard deviation of scores. */
export interface PredictiveChecks {
  meanScore: PredictiveCheck;
  scoreSpread: PredictiveCheck;
}

export function predictiveChecks(sheet: Sheet, draws: Draws, random: Generator): PredictiveChecks {
  const { shown, score } = totalsOf(asRightOrWrong(sheet));
  const thetas = Array.from(sheet.students, (student) => thinned(draws, 'theta', student));
  const right = new Uint16Array(shown.length * THINNED);
  for (const { item, rows } of sheet.columns) {
    const { a, b } = itemDraws(draws, item);
    for (const row of rows) {
      const theta = thetas[row]!;
      for (let draw = 0; draw < THINNED; draw++) {
        const chance = logistic(a[draw]! * (theta[draw]! - b[draw]!));
        // A random branch would be mispredicted half the time.
        right[row * THINNED + draw]! += Number(uniform(random) < chance);
      }
    }
  }
  const means = new Float64Array(THINNED);
  const spreads = new Float64Array(THINNED);
  const scores = new Float64Array(shown.length);
  for (let draw = 0; draw < THINNED; draw++) {
    for (let row = 0; row < scores.length; row++) {
      scores[row] = right[row * THINNED + draw]! / shown[row]!;
    }
    means[draw] = mean(scores);
    spreads[draw] = Math.sqrt(variance(scores));
  }
  return {
    meanScore: check(mean(score), means),
    scoreSpread: check(Math.sqrt(variance(score)), spreads),
  };
}

function check(observed: number, replicated: Float64Array): PredictiveCheck {
  const { low, high } = estimateFrom(replicated);
  return { observed, low, high, passed: observed >= low - 1e-9 && observed <= high + 1e-9 };
}
