import { uniform, type Generator } from '../random.js';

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
