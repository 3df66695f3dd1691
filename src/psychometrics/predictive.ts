import { estimateFrom, logistic, mean, variance } from './arithmetic.js';
import { chancesAt, levelOf, RIGHT_OR_WRONG, type Curve } from './curve.js';
import type { Fit } from './fit.js';
import { uniform, type Generator } from './random.js';
import { creditsOf, totalsOf, type Sheet } from './sheet.js';
import { curveDraws, thinned, THINNED } from './thinned.js';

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

export function predictiveChecks(sheet: Sheet, fit: Fit, random: Generator): PredictiveChecks {
  const { possible } = totalsOf(sheet);
  const thetas = Array.from(sheet.students, (student) => thinned(fit.draws, 'theta', student));
  const score = new Float64Array(possible.length);
  const replicated = new Float32Array(possible.length * THINNED);
  for (const column of sheet.columns) {
    const [{ item, rows, points }, credits] = [column, creditsOf(column)];
    const curves = curveDraws(fit, item);
    const { levels = RIGHT_OR_WRONG } = curves[0]!;
    rows.forEach((row, at) => {
      const [theta, share] = [thetas[row]!, (points?.[at] ?? 1) / possible[row]!];
      // As the model saw it, where fine marks were rounded.
      score[row]! += share * levels[levelOf(credits[at]!, levels)]!.credit;
      for (let draw = 0; draw < THINNED; draw++) {
        replicated[row * THINNED + draw]! +=
          share * drawCredit(curves[draw]!, theta[draw]!, random);
      }
    });
  }
  const means = new Float64Array(THINNED);
  const spreads = new Float64Array(THINNED);
  const scores = new Float64Array(possible.length);
  for (let draw = 0; draw < THINNED; draw++) {
    for (let row = 0; row < scores.length; row++) {
      scores[row] = replicated[row * THINNED + draw]!;
    }
    means[draw] = mean(scores);
    spreads[draw] = Math.sqrt(variance(scores));
  }
  return {
    meanScore: check(mean(score), means),
    scoreSpread: check(Math.sqrt(variance(score)), spreads),
  };
}

function drawCredit(curve: Curve, theta: number, random: Generator): number {
  const { a, b, levels } = curve;
  let left = uniform(random);
  // A random branch would be mispredicted half the time.
  if (!levels) return Number(left < logistic(a * (theta - b)));
  return levels.at(chancesAt(curve, theta).findIndex((chance) => (left -= chance) < 0))!.credit;
}

function check(observed: number, replicated: Float64Array): PredictiveCheck {
  const { low, high } = estimateFrom(replicated);
  return { observed, low, high, passed: observed >= low - 1e-6 && observed <= high + 1e-6 };
}
