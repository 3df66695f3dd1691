/** The choice of a student who was shown an item and left it blank. */
export const OMITTED = -1;

/** A blank is `unreached` if the student answered nothing after it. */
export const BLANK = { no: 0, skipped: 1, unreached: 2 } as const;

/** Each question's `BLANK`, from whether it was answered, in the order that the attempt showed them. */
export function blanksOf(answered: boolean[]): number[] {
  const last = answered.lastIndexOf(true);
  return answered.map((given, at) =>
    given ? BLANK.no : at < last ? BLANK.skipped : BLANK.unreached,
  );
}

/** Everyone's answers to one item of one quiz. */
export interface Column {
  /** The item's number in the fit. */
  item: number;
  /** The sheet's rows that were shown it, ascending. The other arrays run beside them. */
  rows: Int32Array;
  /** Whether each earned full marks. */
  correct: Uint8Array;
  /** The share of the marks earned, where answers can earn a part. */
  credit?: Float32Array;
  /** What it was worth, where questions are not all worth 1. */
  points?: Float32Array;
  /** An option's position, or `OMITTED`. */
  choice: Int8Array;
  /** One of `BLANK`, where any answer is blank. */
  blank?: Uint8Array;
}

/** One quiz's answers, a row for each student. It is sparse: not shown is missing, not wrong. */
export interface Sheet {
  /** Each row's student number in the fit. */
  students: Int32Array;
  columns: Column[];
}

/** Row by row. */
export interface Totals {
  earned: Float64Array;
  possible: Float64Array;
  /** How many items. */
  shown: Float64Array;
  /** The share of the marks; NaN for a row that was shown nothing. */
  score: Float64Array;
}

export const creditsOf = ({ credit, correct }: Column): ArrayLike<number> => credit ?? correct;

export function totalsOf({ students, columns }: Sheet): Totals {
  const earned = new Float64Array(students.length);
  const possible = new Float64Array(students.length);
  const shown = new Float64Array(students.length);
  for (const column of columns) {
    const [{ rows, points }, credits] = [column, creditsOf(column)];
    for (let at = 0; at < rows.length; at++) {
      const worth = points?.[at] ?? 1;
      earned[rows[at]!]! += worth * credits[at]!;
      possible[rows[at]!]! += worth;
      shown[rows[at]!]!++;
    }
  }
  return { earned, possible, shown, score: earned.map((marks, row) => marks / possible[row]!) };
}

/** Whether every student was shown every item. */
export function isFixedForm({ students, columns }: Sheet): boolean {
  return columns.every(({ rows }) => rows.length === students.length);
}

export function keepAnswers(column: Column, keep: (at: number) => boolean): Column {
  const { item, rows, correct, credit, points, choice, blank } = column;
  const stays = (_: number, at: number): boolean => keep(at);
  return {
    item,
    rows: rows.filter(stays),
    correct: correct.filter(stays),
    choice: choice.filter(stays),
    ...(credit && { credit: credit.filter(stays) }),
    ...(points && { points: points.filter(stays) }),
    ...(blank && { blank: blank.filter(stays) }),
  };
}

export function keepRows(sheet: Sheet, keep: (row: number) => boolean): Sheet {
  let kept = 0;
  const newRow = sheet.students.map((_, row) => (keep(row) ? kept++ : -1));
  if (kept === newRow.length) return sheet;
  const columns = sheet.columns.map((column) => {
    const left = keepAnswers(column, (at) => newRow[column.rows[at]!]! >= 0);
    return { ...left, rows: left.rows.map((row) => newRow[row]!) };
  });
  return {
    students: sheet.students.filter((_, row) => newRow[row]! >= 0),
    columns: columns.filter(({ rows }) => rows.length > 0),
  };
}
