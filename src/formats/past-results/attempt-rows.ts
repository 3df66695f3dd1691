import { RowFault } from '../tables/grid.js';
import { cellIn, findColumn, type Column } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';
import {
  attemptIn,
  isSummary,
  MISSING,
  optional,
  SITTING_HEADINGS,
  STATE_HEADINGS,
  SUMMARY_ROW,
} from './cells.js';
import type { ResultRow, ResultTable } from './results.js';

/** The surest first. */
const IDS = [
  ...['studentid', 'id', 'userid', 'personid', 'emailaddress', 'email', 'username', 'sisid'],
  ...['sisuserid', 'idnumber', 'studentnumber', 'studentno', 'candidatenumber', 'login'],
  'emailadresse',
];
export const NAMES = [
  ...['student', 'name', 'studentname', 'fullname', 'person', 'user', 'candidate'],
  ...['pupil', 'learner', 'respondent', 'participant'],
];
const FIRST_NAMES = ['firstname', 'givenname', 'forename', 'first'];
const LAST_NAMES = ['lastname', 'surname', 'familyname', 'last'];
const DATES = [
  ['started', 'startedon'],
  ['completed', 'submitted', 'timestamp', 'date'],
];
const FINISHED = /^(finished|completed?|submitted|graded|done|)$/;
const UNFINISHED =
  /^((not|never|un|in)(yet)?(finished|completed?|submitted|started|attempted|taken)|inprogress|started|overdue|abandoned)$/;

export const STUDENT_HEADINGS = [...IDS, ...NAMES, ...FIRST_NAMES, ...LAST_NAMES];
export const ATTEMPT_HEADINGS = [
  ...STATE_HEADINGS,
  ...DATES.flat(),
  ...Object.values(SITTING_HEADINGS).flat(),
];
export const UNFINISHED_ROW = 'the attempt was not finished';

/** The columns that say whose attempt a row is, and which. */
export interface AttemptColumns {
  ids: Column[];
  names: Column[];
  dates: Column[];
  state?: Column;
  attempt?: Column;
  quiz?: Column;
  course?: Column;
  term?: Column;
}

export function attemptColumns(headings: string[]): AttemptColumns {
  const each = (sets: string[][]): Column[] =>
    sets.flatMap((names) => findColumn(headings, names) ?? []);
  const plains = new Set(headings.map(plain));
  const { attempt, quiz, course, term } = SITTING_HEADINGS;
  return {
    ids: each(IDS.filter((name) => plains.has(name)).map((name) => [name])),
    names: each([
      ...NAMES.filter((name) => plains.has(name)).map((name) => [name]),
      FIRST_NAMES,
      LAST_NAMES,
    ]),
    dates: each(DATES),
    state: findColumn(headings, STATE_HEADINGS),
    attempt: findColumn(headings, attempt),
    quiz: findColumn(headings, quiz),
    course: findColumn(headings, course),
    term: findColumn(headings, term),
  };
}

const known = (cell: string | undefined): cell is string => Boolean(cell) && !MISSING.test(cell!);

/** What a row says in the place of a student: "Ada Lovelace 1815", "Key" or "Average". */
export function labelOf(cells: string[], { ids, names }: AttemptColumns): string {
  const said = [...names, ...ids].map(({ place }) => cells[place]).filter(known);
  // A scanner wants an id on the key's sheet too, and is given 0 or 9999.
  const real = said.filter((cell, at) => at === 0 || !/^(0+|9{3,})$/.test(cell));
  return [...new Set(real)].join(' ');
}

/** An unknown status counts as finished, and is noted. */
export function isUnfinished(state: string | undefined, file: ResultTable): boolean {
  if (!state || FINISHED.test(plain(state))) return false;
  if (UNFINISHED.test(plain(state))) return true;
  file.unknownStates.add(state);
  return false;
}

/** The attempt on a row, without its answers yet; null if the row is left out. */
export function attemptOn(
  cells: string[],
  rowNumber: number,
  columns: AttemptColumns,
  file: ResultTable,
): ResultRow | null {
  const cell = (column?: Column): string | undefined => column && cellIn(cells, column);
  const leaveOut = (reason: string): null => {
    file.remarks.leaveOut('row', reason, rowNumber);
    return null;
  };
  if (isSummary(labelOf(cells, columns) || cells[0]!)) return leaveOut(SUMMARY_ROW);
  if (isUnfinished(cell(columns.state), file)) return leaveOut(UNFINISHED_ROW);
  const id = cell(columns.ids.find(({ place }) => known(cells[place])));
  const name = columns.names.map(cell).filter(Boolean).join(' ');
  const student = id ?? name;
  return {
    student,
    name: id && name,
    // A column headed "student" may hold either, and no name has a digit in it.
    byId: id !== undefined || /[\d@]/.test(student),
    quiz: optional(cell(columns.quiz), 'quiz'),
    course: optional(cell(columns.course), 'course'),
    term: optional(cell(columns.term), 'term'),
    number: columns.attempt && attemptIn(cell(columns.attempt)!),
    dates: columns.dates.map(({ place }) => cells[place] ?? ''),
    rowNumber,
    answers: [],
  };
}

/** Two columns under one heading could be two questions, or one pasted twice. */
export function checkDistinct(headings: string[]): void {
  const seen = new Set<string>();
  const twice = headings.find((heading) => seen.size === seen.add(heading).size);
  if (twice) throw new RowFault(`two columns are headed "${twice}". Remove or rename one.`);
}
