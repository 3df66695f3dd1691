// Tells a class that ran out of time from one that skips questions here and there.
import { mean, sum } from './arithmetic.js';
import { BLANK, keepAnswers, keepRows, totalsOf, type Sheet } from './sheet.js';

/** A student ran out if the blanks at the end are this many, and this share of their questions. */
const SHORTEST_RUN = { questions: 2, share: 0.1 };
/** A quiz is speeded if this many ran out, beyond those whom skipping would explain. */
const FEWEST_RAN_OUT = { students: 3, share: 0.15 };

export interface Speed {
  /** How many students ran out of time. */
  ranOut: number;
  /** The mean number of questions that they did not reach. */
  unreached: number;
}

/** Null unless time ran out for enough of the class to bend its statistics. */
export function speedOf(sheet: Sheet): Speed | null {
  const runs = new Float64Array(sheet.students.length);
  let skipped = 0;
  for (const { rows, blank } of sheet.columns) {
    blank?.forEach((state, at) => {
      if (state === BLANK.unreached) runs[rows[at]!]!++;
      if (state === BLANK.skipped) skipped++;
    });
  }
  const { shown } = totalsOf(sheet);
  const needed = shown.map((length) =>
    Math.max(SHORTEST_RUN.questions, Math.ceil(SHORTEST_RUN.share * length)),
  );
  // A row of nothing but blanks is an absence.
  const long = runs.filter((run, row) => run >= needed[row]! && run < shown[row]!);
  // The last answer that a student gave could not have been a skip.
  const skipRate = skipped / Math.max(1, sum(shown) - sum(runs) - runs.length);
  const expected = sum(needed.map((run) => skipRate ** run));
  const least = Math.max(
    FEWEST_RAN_OUT.students,
    FEWEST_RAN_OUT.share * runs.length,
    3 * Math.sqrt(expected),
  );
  return long.length > 0 && long.length - Math.floor(expected) >= least
    ? { ranOut: long.length, unreached: mean(long) }
    : null;
}

/** What says something of the questions: in a speeded quiz, only those that a student reached. */
export function asReached<Whole extends Sheet>(sheet: Whole): Whole {
  if (speedOf(sheet) === null) return sheet;
  const columns = sheet.columns
    .map((column) => keepAnswers(column, (at) => column.blank?.[at] !== BLANK.unreached))
    .filter(({ rows }) => rows.length > 0);
  const { shown } = totalsOf({ ...sheet, columns });
  return { ...sheet, ...keepRows({ ...sheet, columns }, (row) => shown[row]! > 0) };
}
