import { uniform, type Generator } from '../random.js';

/**
 * Every proposal aims at the normal curve that one Newton step predicts, with mode m and
 * precision H: x' = x + pull (m - x) + spread H^(-1/2) z. With spread^2 = pull (2 - pull) a normal
 * target always accepts. A pull of 1 draws afresh, less stays near, and more overshoots the mode,
 * which carries the chain along the ridges between abilities and items (Adler, 1981).
 */
export interface Stride {
  pull: number;
  spread: number;
  /** Early in warm-up, steps are capped and always taken: far out, no move is reversible. */
  settling: boolean;
}

export function strideOf(pull: number, settling = false): Stride {
  return { pull, spread: Math.sqrt(pull * (2 - pull)), settling };
}

export function capped(step: number): number {
  return Math.max(-0.5, Math.min(0.5, step));
}

/** The Metropolis-Hastings test of `factor * exp(logRatio)`. NaN is refused. */
export function accepts(generator: Generator, logRatio: number, factor: number): boolean {
  const threshold = uniform(generator);
  // 1 + x never exceeds e^x, and settles most tests without it.
  return threshold < factor * (1 + logRatio) || threshold < factor * Math.exp(logRatio);
}

/** One slice-sampling step (Neal, 2003) from 0, within a window of this width. */
export function sliceStep(
  generator: Generator,
  width: number,
  logDensity: (step: number) => number,
): number {
  const level = logDensity(0) + Math.log(uniform(generator));
  let left = -width * uniform(generator);
  let right = left + width;
  while (right - left > 1e-12) {
    const step = left + (right - left) * uniform(generator);
    if (logDensity(step) > level) return step;
    if (step < 0) left = step;
    else right = step;
  }
  return 0;
}
