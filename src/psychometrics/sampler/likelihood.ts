// The two loops over responses, where nearly all the time goes.
import type { Rows } from './model.js';

// log(1 + e^x) as one quadratic for each 1/64 of x, true to 1e-8. Its derivatives are the chance
// of a right answer and that chance's variance, so one look-up gives all three with no `exp`.
const PIECES_PER_UNIT = 64;
const REACH = 20;
const LAST_PIECE = 2 * REACH * PIECES_PER_UNIT;
const PIECES = new Float64Array(3 * (LAST_PIECE + 1));
for (let piece = 1; piece < LAST_PIECE; piece++) {
  const x = (piece + 0.5) / PIECES_PER_UNIT - REACH;
  const chance = 1 / (1 + Math.exp(-x));
  const variance = chance * (1 - chance);
  PIECES[3 * piece] = Math.log1p(Math.exp(x)) - chance * x + (variance * x * x) / 2;
  PIECES[3 * piece + 1] = chance - variance * x;
  PIECES[3 * piece + 2] = variance / 2;
}
PIECES[3 * LAST_PIECE + 1] = 1;

function pieceAt(x: number): number {
  const place = (x + REACH) * PIECES_PER_UNIT;
  return place > 0 ? (place < LAST_PIECE ? 3 * (place | 0) : 3 * LAST_PIECE) : 0;
}

/**
 * Writes a student's log posterior at `theta`, its slope and its curvature to `out`.
 * `lines` holds, for each entry, the slope and intercept of the log odds against that response.
 */
export function evaluateStudent(
  { starts, entries }: Rows,
  student: number,
  lines: Float64Array,
  theta: number,
  out: Float64Array,
): void {
  let density = -0.5 * theta * theta;
  let slope = -theta;
  let halfCurvature = 0.5;
  for (let at = starts[student]!, end = starts[student + 1]!; at < end; at++) {
    const line = entries[at]! << 1;
    const a = lines[line]!;
    const x = a * theta + lines[line | 1]!;
    const piece = pieceAt(x);
    const halfVariance = PIECES[piece + 2]!;
    const bend = halfVariance * x;
    const secant = PIECES[piece + 1]! + bend;
    density -= PIECES[piece]! + secant * x;
    slope -= (secant + bend) * a;
    halfCurvature += halfVariance * a * a;
  }
  out[0] = density;
  out[1] = slope;
  out[2] = 2 * halfCurvature;
}

/** An item's log likelihood, with its gradient and Fisher information in (log a, b). */
export const LOG_LIKELIHOOD = 0;
export const SLOPE_A = 1;
export const SLOPE_B = 2;
export const INFO_AA = 3;
export const INFO_AB = 4;
export const INFO_BB = 5;
export const ITEM_TERMS = 6;

/** Writes those terms to the item's place in `out`. */
export function evaluateItem(
  { starts, entries }: Rows,
  item: number,
  theta: Float64Array,
  logA: number,
  b: number,
  out: Float64Array,
): void {
  const a = Math.exp(logA);
  let logLikelihood = 0;
  let residuals = 0;
  let residualsByX = 0;
  let weights = 0;
  let weightsByX = 0;
  let weightsByXX = 0;
  for (let at = starts[item]!, end = starts[item + 1]!; at < end; at++) {
    const entry = entries[at]!;
    const x = a * (theta[entry >> 1]! - b);
    const piece = pieceAt(x);
    const halfVariance = PIECES[piece + 2]!;
    const bend = halfVariance * x;
    const secant = (entry & 1) - PIECES[piece + 1]! - bend;
    const residual = secant - bend;
    logLikelihood += secant * x - PIECES[piece]!;
    residuals += residual;
    residualsByX += residual * x;
    weights += halfVariance;
    weightsByX += bend;
    weightsByXX += bend * x;
  }
  const place = item * ITEM_TERMS;
  out[place + LOG_LIKELIHOOD] = logLikelihood;
  out[place + SLOPE_A] = residualsByX;
  out[place + SLOPE_B] = -a * residuals;
  out[place + INFO_AA] = 2 * weightsByXX;
  out[place + INFO_AB] = -2 * a * weightsByX;
  out[place + INFO_BB] = 2 * a * a * weights;
}
