import type { Estimate } from './fit.js';

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at]!;
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The sample covariance. */
function covariance(left: ArrayLike<number>, right: ArrayLike<number>): number {
  const leftMean = mean(left);
  const rightMean = mean(right);
  let total = 0;
  for (let at = 0; at < left.length; at++) {
    total += (left[at]! - leftMean) * (right[at]! - rightMean);
  }
  return total / Math.max(1, left.length - 1);
}

export const variance = (values: ArrayLike<number>): number => covariance(values, values);

/** A variance this small is rounding error. */
export const NO_VARIANCE = 1e-12;

/** Null if either side never varies. */
export function correlation(left: ArrayLike<number>, right: ArrayLike<number>): number | null {
  const variances = [variance(left), variance(right)] as const;
  if (Math.min(...variances) < NO_VARIANCE) return null;
  return clamp(covariance(left, right) / Math.sqrt(variances[0] * variances[1]), -1, 1);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The median and central 95% of some draws. */
export function estimateFrom(draws: ArrayLike<number>): Estimate {
  const sorted = Float64Array.from(draws).sort();
  const quantile = (share: number): number => {
    const place = (sorted.length - 1) * share;
    const below = sorted[Math.floor(place)]!;
    return below + (place % 1) * (sorted[Math.ceil(place)]! - below);
  };
  return { median: quantile(0.5), low: quantile(0.025), high: quantile(0.975) };
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}
