import { clamp, correlation, mean, NO_VARIANCE, sum, variance } from './arithmetic.js';
import { normalQuantile } from './normal-quantile.js';
import { creditsOf, isFixedForm, keepRows, totalsOf, type Sheet, type Totals } from './sheet.js';

const FEWEST_STUDENTS = 4;
/** Four students and two equal questions give 3, and the F approximation fails below about 2. */
const FEWEST_DEGREES = 2.5;
const HALF_CORRECTED_AT = 200;

/** The share of the variance of scores that is not measurement error, with its 95% interval. */
export interface Reliability {
  value: number;
  low: number;
  high: number;
}

export type ReliabilityResult =
  /** `sem` is the standard error of measurement, as a share of full marks. */
  | { reliability: Reliability; sem: number; reason: null }
  | { reliability: null; sem: null; reason: string };

/**
 * The reliability of the scores that students got. It rests on this quiz's answers alone, so no
 * prior can flatter it. See docs/statistics.md for the formulas.
 */
export function scoreReliability(whole: Sheet): ReliabilityResult {
  const { shown } = totalsOf(whole);
  const sheet = keepRows(whole, (row) => shown[row]! >= 2);
  const students = sheet.students.length;
  if (students === 0) return unknowable('It takes at least 2 questions for each student.');
  if (students < FEWEST_STUDENTS) {
    return unknowable(`It takes answers from at least ${FEWEST_STUDENTS} students.`);
  }
  const totals = totalsOf(sheet);
  const observed = variance(totals.score);
  if (observed < NO_VARIANCE) {
    return unknowable('Every student got the same score, so the quiz did not tell them apart.');
  }

  const concentration = concentrationOf(sheet, totals);
  let error = errorVariance(sheet, totals, concentration);
  const isPlain = sheet.columns.every(({ credit, points }) => !credit && !points);
  if (isPlain && isFixedForm(sheet)) error -= overcount(sheet, totals, error);
  const errorDegrees = (students - 1) * (mean(concentration.map((squares) => 1 / squares)) - 1);
  if (errorDegrees < FEWEST_DEGREES)
    return unknowable('One question carries nearly all of the marks.');
  const at = (ratio: number): number => clamp(1 - (error / observed) * ratio, 0, 1);
  const value = at(1);
  // A few answers can agree perfectly by luck, so the limit allows the error of one changed answer.
  const leastError = mean(concentration.map((squares) => squares ** 2)) / (students - 1);
  const worst = Math.max(error, leastError) * fQuantile(0.975, students - 1, errorDegrees);
  const low = clamp(1 - worst / observed, 0, 1);
  const high = at(fQuantile(0.025, students - 1, errorDegrees));
  return {
    reliability: { value, low, high },
    sem: Math.sqrt(observed * (1 - value)),
    reason: null,
  };
}

/** The Spearman-Brown formula: how many times as long a quiz must be to reach a reliability. */
export function lengthFactor(reliability: number, target: number): number {
  return (target * (1 - reliability)) / (reliability * (1 - target));
}

/** Its inverse: the reliability of a quiz that many times as long. */
export const lengthened = (reliability: number, factor: number): number =>
  (factor * reliability) / (1 + (factor - 1) * reliability);

function unknowable(reason: string): ReliabilityResult {
  return { reliability: null, sem: null, reason };
}

/** For each row, the sum of the squares of its items' shares of the marks: 1 / k for k equal items. */
function concentrationOf({ students, columns }: Sheet, { possible }: Totals): Float64Array {
  const squares = new Float64Array(students.length);
  for (const { rows, points } of columns) {
    for (let at = 0; at < rows.length; at++) squares[rows[at]!]! += (points?.[at] ?? 1) ** 2;
  }
  return squares.map((total, row) => total / possible[row]! ** 2);
}

/**
 * The variance over students of each item's part in their departure from their own score. An
 * item's easiness cancels between students who share it, and counts as luck between those who do
 * not. On a fixed form this gives KR-20, and with unequal marks each item is compared with its own share.
 */
function errorVariance(
  { students, columns }: Sheet,
  { score, possible }: Totals,
  concentration: Float64Array,
): number {
  let error = 0;
  for (const column of columns) {
    const [{ rows, points }, credits] = [column, creditsOf(column)];
    let total = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      const share = (points?.[at] ?? 1) / possible[row]!;
      const part = (share * (credits[at]! - score[row]!)) / Math.sqrt(1 - concentration[row]!);
      total += part;
      error += part * part;
    }
    error -= (total * total) / students.length;
  }
  return error / (students.length - 1);
}

/**
 * KR-20 counts some true variance as error when items differ in difficulty, and neighbours in
 * difficulty show how much. The bias matters only beside the narrow interval of a large class, and
 * its estimate is noisy in a small one, so the correction fades in.
 */
function overcount(sheet: Sheet, { score }: Totals, error: number): number {
  // Items of equal difficulty are ordered by their answers too, so that their names decide nothing.
  const marks = sheet.columns
    .map(({ correct }) => ({ correct, right: sum(correct), tie: correlation(correct, score) ?? 0 }))
    .sort((one, other) => one.right - other.right || one.tie - other.tie)
    .map(({ correct }) => correct);
  const links = marks.slice(1).map((next, at) => correlation(marks[at]!, next) ?? 0);
  const errors = marks.map(
    (item, at) => variance(item) * (1 - mean(links.slice(Math.max(0, at - 1), at + 1))),
  );
  const students = sheet.students.length;
  const excess = error - sum(errors) / marks.length ** 2;
  return (Math.max(0, excess) * students) / (students + HALF_CORRECTED_AT);
}

/** Paulson's approximation, in which the cube root of an F variable is a ratio of normals. */
function fQuantile(probability: number, topDegrees: number, bottomDegrees: number): number {
  const z = normalQuantile(probability);
  const top = 2 / (9 * topDegrees);
  const bottom = 2 / (9 * bottomDegrees);
  const root = Math.sqrt((1 - bottom) ** 2 * top + (1 - top) ** 2 * bottom - z * z * top * bottom);
  return (((1 - top) * (1 - bottom) + z * root) / ((1 - bottom) ** 2 - z * z * bottom)) ** 3;
}
