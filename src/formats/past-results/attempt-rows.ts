import { cellIn } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';
import { attemptIn, DASH, filled, MISSING } from './cells.js';
import type { ResultRow, ResultTable } from './results.js';
import type { ByRole, Row } from './roles.js';

const FINISHED = /^(finished|completed?|submitted|(un)?graded|done)$/;
const UNFINISHED =
  /^((not|never|un|in)(yet)?(finished|completed?|submitted|started|attempted|taken)|inprogress|started|overdue|abandoned)$/;

const known = (cell: string | undefined): cell is string => Boolean(cell) && !MISSING.test(cell!);

/** What a row says in the place of a student: "Ada Lovelace 1815", "Key" or "Average". */
export function labelOf({ cells }: Row, { id, name }: ByRole): string {
  const said = [...(name ?? []), ...(id ?? [])].map(({ place }) => cells[place]).filter(known);
  // A scanner wants an id on the key's sheet too, and is given 0 or 9999.
  const real = said.filter((cell, at) => at === 0 || !/^(0+|9{3,})$/.test(cell));
  return [...new Set(real)].join(' ') || (cells.find(Boolean) ?? '');
}

/** Leaves out a row that was not finished. An unknown status counts as finished, and is noted. */
export function isFinished(row: Row, { status }: ByRole, file: ResultTable, grade = ''): boolean {
  const state = status ? cellIn(row.cells, status[0]) : '';
  const isAbsent = DASH.test(state) || /^missing$/i.test(state);
  if (!isAbsent && !DASH.test(grade) && !(state && UNFINISHED.test(plain(state)))) {
    if (state && !FINISHED.test(plain(state))) file.unknownStates.add(state);
    return true;
  }
  const reason = isAbsent ? 'the student made no attempt' : 'the attempt was not finished';
  file.remarks.leaveOut('row', reason, row.number);
  return false;
}

/** Whose attempt a row is, and which, without its answers yet. */
export function attemptOn({ cells, exact, number }: Row, columns: ByRole): ResultRow {
  const needed = (role: keyof ByRole, from = cells): string =>
    columns[role] ? filled(cellIn(from, columns[role][0]), role) : '';
  const id = columns.id?.map(({ place }) => cells[place]).find(known);
  const name = (columns.name ?? []).flatMap((column) => cellIn(cells, column) || []).join(' ');
  return {
    student: id ?? name,
    name: id && name,
    // A column headed "student" may hold either, and no name has a digit in it.
    byId: id !== undefined || /[\d@]/.test(name),
    quiz: needed('quiz'),
    course: needed('course'),
    term: needed('term'),
    number: columns.attempt && attemptIn(needed('attempt', exact)),
    dates: columns.date?.map(({ place }) => exact[place] ?? '') ?? [],
    rowNumber: number,
    answers: [],
  };
}
