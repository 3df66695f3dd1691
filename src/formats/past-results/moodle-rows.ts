import type { Column } from '../tables/named-columns.js';
import { attemptColumns, attemptOn, UNFINISHED_ROW, type AttemptColumns } from './attempt-rows.js';
import { DASH, MISSING, numberIn, SUMMARY_ROW } from './cells.js';
import type { ResultRow, ResultTable } from './results.js';

/** Two names, then the state, start, end and duration of the attempt. */
const FEWEST_LEADING = 6;

/** The column "Grade/10.00", in any language. */
export function gradeColumn(headings: string[]): (Column & { points: number }) | undefined {
  const [grade] = headings.flatMap((heading, place) => {
    const [, name, points] = /^(\p{L}[\p{L} ]{0,40})[/_] ?(\d[\d.,]*)$/u.exec(heading) ?? [];
    const isGrade =
      name?.trim().toLowerCase() === 'grade' ||
      (name && place >= FEWEST_LEADING && heading.includes('/'));
    return isGrade ? { place, heading, points: numberIn(points!) ?? 0 } : [];
  });
  return grade;
}

/** Reads whose finished attempt a row of one of Moodle's reports is; null if it is none. */
export function moodleRows(
  headings: string[],
  file: ResultTable,
): (cells: string[], rowNumber: number) => ResultRow | null {
  const grade = gradeColumn(headings);
  const columns = columnsOf(headings, grade?.place ?? 0);
  return (cells, rowNumber) => {
    const leaveOut = (reason: string): null => {
      file.remarks.leaveOut('row', reason, rowNumber);
      return null;
    };
    const state = columns.state && (cells[columns.state.place] ?? '');
    if (state === '' || MISSING.test(state ?? '')) return leaveOut(SUMMARY_ROW);
    if (DASH.test(state ?? '')) return leaveOut('the student made no attempt');
    if (grade && DASH.test(cells[grade.place] ?? '')) return leaveOut(UNFINISHED_ROW);
    const attempt = attemptOn(cells, rowNumber, columns, file);
    // Times are given to the minute. Within one, Moodle lists attempts as they were made.
    if (attempt?.dates.length) attempt.dates.push(String(rowNumber));
    return attempt;
  };
}

/** Moodle translates its headings, so where they are unknown their places tell. */
function columnsOf(headings: string[], grade: number): AttemptColumns {
  const columns = attemptColumns(headings);
  if (columns.dates.length > 0 || grade < FEWEST_LEADING) return columns;
  const all = headings.map((heading, place) => ({ heading, place }));
  return {
    ...columns,
    names: all.slice(0, 2),
    ids: all.slice(2, grade - 4).filter(({ heading }) => /mail|courriel|correo/i.test(heading)),
    state: all[grade - 4],
    dates: all.slice(grade - 3, grade - 1),
  };
}
