/** The choice of a student who was shown an item and left it blank. */
export const OMITTED = -1;

/** Everyone's answers to one item of one quiz. */
export interface Column {
  /** The item's number in the fit. */
  item: number;
  /** The sheet's rows that were shown it, ascending. `correct` and `choice` run beside them. */
  rows: Int32Array;
  correct: Uint8Array;
  /** An option's position, or `OMITTED`. */
  choice: Int8Array;
}

/** One quiz's answers, a row for each student. It is sparse: not shown is missing, not wrong. */
export interface Sheet {
  /** Each row's student number in the fit. */
  students: Int32Array;
  columns: Column[];
}

/** Row by row. */
export interface Totals {
  right: Float64Array;
  shown: Float64Array;
  /** The share right; NaN for a row that was shown nothing. */
  score: Float64Array;
}

export function totalsOf({ students, columns }: Sheet): Totals {
  const right = new Float64Array(students.length);
  const shown = new Float64Array(students.length);
  for (const { rows, correct } of columns) {
    for (let at = 0; at < rows.length; at++) {
      right[rows[at]!]! += correct[at]!;
      shown[rows[at]!]!++;
    }
  }
  return { right, shown, score: right.map((count, row) => count / shown[row]!) };
}

/** Whether every student was shown every item. */
export function isFixedForm({ students, columns }: Sheet): boolean {
  return columns.every(({ rows }) => rows.length === students.length);
}

export function keepRows(sheet: Sheet, keep: (row: number) => boolean): Sheet {
  let kept = 0;
  const newRow = sheet.students.map((_, row) => (keep(row) ? kept++ : -1));
  if (kept === newRow.length) return sheet;
  const columns = sheet.columns.map(({ item, rows, correct, choice }) => {
    const stays = (_: number, at: number): boolean => newRow[rows[at]!]! >= 0;
    return {
      item,
      rows: rows.filter(stays).map((row) => newRow[row]!),
      correct: correct.filter(stays),
      choice: choice.filter(stays),
    };
  });
  return {
    students: sheet.students.filter((_, row) => newRow[row]! >= 0),
    columns: columns.filter(({ rows }) => rows.length > 0),
  };
}
