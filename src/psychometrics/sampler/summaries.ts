import { ConvergenceCheck, type Convergence } from '../convergence.js';
import type { AbilityEstimate, Draws, Estimate } from '../fit.js';

export type Summary = Estimate & AbilityEstimate & Convergence;

/** The numbers in a summary. They cross threads in a flat array, which costs the caller nothing. */
const FIELDS = ['median', 'low', 'high', 'mean', 'sd', 'rhat', 'bulkEss', 'tailEss'] as const;

/** Summarises each parameter in `values`, a run of whole parameters from one array of `Draws`. */
export function summarise(
  values: Float32Array,
  { chains, count }: Pick<Draws, 'chains' | 'count'>,
): Float64Array {
  const check = new ConvergenceCheck(chains, count);
  const packed = new Float64Array((values.length / count) * FIELDS.length);
  for (let parameter = 0; parameter * count < values.length; parameter++) {
    const convergence = check.judge(values.subarray(parameter * count, (parameter + 1) * count));
    const summary = { ...convergence, ...describe(check.sorted) };
    packed.set(
      FIELDS.map((field) => summary[field]),
      parameter * FIELDS.length,
    );
  }
  return packed;
}

export function unpack(packed: Float64Array): Summary[] {
  return Array.from({ length: packed.length / FIELDS.length }, (_, parameter) => {
    const summary = {} as Summary;
    FIELDS.forEach((field, at) => (summary[field] = packed[parameter * FIELDS.length + at]!));
    return summary;
  });
}

function describe(sorted: Float32Array): Estimate & AbilityEstimate {
  const quantile = (probability: number): number => {
    const place = (sorted.length - 1) * probability;
    const below = Math.floor(place);
    return sorted[below]! + (place - below) * (sorted[below + 1]! - sorted[below]!);
  };
  const median = quantile(0.5);
  let sum = 0;
  let squares = 0;
  for (let draw = 0; draw < sorted.length; draw++) {
    const off = sorted[draw]! - median;
    sum += off;
    squares += off * off;
  }
  return {
    median,
    low: quantile(0.025),
    high: quantile(0.975),
    mean: median + sum / sorted.length,
    sd: Math.sqrt(Math.max(0, squares - (sum * sum) / sorted.length) / (sorted.length - 1)),
  };
}
