import { sum } from '../arithmetic.js';
import { cohortMovement, cohortsOf, discriminatingPower, type Movement } from '../cohorts.js';
import { keepRows, totalsOf, type Column, type Sheet } from '../sheet.js';

const STUDENT_SHARE = 0.15;
const ITEM_SHARE = 0.25;
/** Fewer would leave the 27% groups too small to rank items by. */
const FEWEST_STUDENTS = 30;

export interface BuiltExam {
  /** Item numbers in the fit. */
  items: number[];
  /** As the thesis measures it for this method, on the students and scores that the method uses. */
  movement: Movement;
}

/**
 * The matrix method: take the students and items that overlap most with the others, treat them as
 * an exam, and keep its most discriminating items.
 */
export function buildByMatrix(sheet: Sheet, length: number): BuiltExam {
  // The row sums of M Mt and Mt M, found without forming either product.
  const { shown } = totalsOf(sheet);
  const studentOverlap = new Float64Array(shown.length);
  const itemOverlap = sheet.columns.map(({ rows }) => {
    for (const row of rows) studentOverlap[row]! += rows.length;
    return sum(Array.from(rows, (row) => shown[row]!));
  });
  const itemCut = cutFor(itemOverlap, Math.max(ITEM_SHARE * itemOverlap.length, 1.5 * length));
  const studentCut = cutFor(
    studentOverlap,
    Math.max(STUDENT_SHARE * shown.length, FEWEST_STUDENTS),
  );
  const dense = { ...sheet, columns: sheet.columns.filter((_, at) => itemOverlap[at]! >= itemCut) };
  const denseShown = totalsOf(dense).shown;
  const exam = keepRows(dense, (row) => studentOverlap[row]! >= studentCut && denseShown[row]! > 0);

  const before = totalsOf(exam).score;
  const cohorts = cohortsOf(before);
  const columns: Column[] = exam.columns
    .map((column) => ({ ...column, power: discriminatingPower(column, cohorts) ?? 0 }))
    .filter(({ power }) => power > 0)
    .sort((left, right) => right.power - left.power)
    .slice(0, length);
  return {
    items: columns.map(({ item }) => item),
    movement: cohortMovement(before, totalsOf({ ...exam, columns }).score),
  };
}

/** The least of the `count` largest values. Whatever ties with it is kept too. */
function cutFor(values: ArrayLike<number>, count: number): number {
  return Float64Array.from(values).sort()[Math.max(0, values.length - Math.round(count))]!;
}
