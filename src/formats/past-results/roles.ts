// What each column and row of a sheet is for. Headings propose it, and the instructor may overrule.
import { groupBy } from '../../domain/grouping.js';
import { RowFault } from '../tables/grid.js';
import { letterOf } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';

export const COLUMN_ROLES = [
  ...['question', 'ignore', 'name', 'id', 'date', 'attempt', 'status', 'version', 'quiz'],
  ...['course', 'term', 'points', 'item', 'mark', 'choice', 'topic', 'group'],
] as const;
export const ROW_ROLES = ['student', 'ignore', 'headings', 'key', 'points', 'topic'] as const;

export type ColumnRole = (typeof COLUMN_ROLES)[number];
export type RowRole = (typeof ROW_ROLES)[number];

export interface ChosenRoles {
  /** By place, counted from 0, or else by heading or letter. */
  columns: Map<number | string, ColumnRole>;
  rows: Map<number, RowRole>;
}

export interface Column {
  place: number;
  heading: string;
  role: ColumnRole;
  chosen: boolean;
}

export interface Row {
  number: number;
  cells: string[];
  /** For marks and dates, which a format may round. */
  exact: string[];
  role: RowRole;
  chosen: boolean;
}

export interface Sheet {
  columns: Column[];
  rows: Row[];
  /** Whether some rows are not among these. */
  shortened?: boolean;
}

/** Each role's headings, the surest first. Of those joined by bars, only the first there is read. */
type Headings = Partial<Record<ColumnRole, string>>;
type Guess = (heading: string) => ColumnRole;

const NAMES = 'student name studentname fullname person user candidate pupil learner respondent';
const SITTING: Headings = {
  status: 'state|status|attemptstatus',
  attempt: 'attempt|attemptnumber',
  version: 'version|keyversion|testversion|examversion|form|testform|booklet',
  quiz: 'quiz|quizid',
  course: 'course|courseid',
  term: 'term|semester',
};

export const BY_STUDENT: Headings = {
  id: `studentid id userid personid emailaddress email username sisid sisuserid idnumber sid
    studentnumber studentno candidatenumber login emailadresse zipgradeid`,
  name: `${NAMES} participant firstname|givenname|forename|first lastname|surname|familyname|last`,
  date: 'started|startedon completed|submitted|timestamp|date',
  ...SITTING,
};

/** A bare "id" may number the rows. */
export const BY_RESPONSE: Headings = {
  id: `studentid|student|personid|person|userid|user|studentnumber|email|emailaddress|username|${NAMES.replaceAll(' ', '|')}|participant`,
  name: 'studentname|fullname',
  item: 'item|itemid|question|questionid',
  mark: 'correct|iscorrect|score|manualscore autoscore',
  choice: 'choice|response|answer',
  points: 'possiblepoints|pointspossible|maxpoints|maxscore|maxmarks|outof',
  topic: 'concept|topic',
  group: 'itemgroup',
  ...SITTING,
};

/** The columns that `known` names, the surest first, and then the others. */
export function proposeColumns(headings: string[], known: Headings, guess?: Guess): Column[] {
  const all = headings.map((heading, place): Column => {
    return { place, heading, role: guess?.(heading) ?? 'ignore', chosen: false };
  });
  const byName = groupBy(all, ({ heading }) => plain(heading));
  const named = new Set<Column>();
  for (const [role, sets] of Object.entries(known)) {
    for (const names of sets.split(/\s+/).map((set) => set.split('|'))) {
      const first = names.find((name) => byName.has(name));
      for (const column of names.flatMap((name) => byName.get(name) ?? [])) {
        const isRead = plain(column.heading) === first;
        if (!named.has(column)) column.role = isRead ? (role as ColumnRole) : 'ignore';
        if (isRead) named.add(column);
      }
    }
  }
  return [...new Set([...named, ...all])];
}

/** What the instructor chose comes first, as the surest. */
export function withChoices(columns: Column[], chosen?: ChosenRoles): Column[] {
  const byPlace = groupBy(columns, ({ place }): number | string => place);
  const byHeading = groupBy(columns, ({ heading }) => heading.toUpperCase());
  const byLetter = groupBy(columns, ({ place }) => letterOf(place));
  for (const [which, role] of chosen?.columns ?? []) {
    const name = String(which).toUpperCase();
    const found = byPlace.get(which) ?? byHeading.get(name) ?? byLetter.get(name);
    if (!found) throw new RowFault(`no column has the heading or letter "${which}".`);
    for (const column of found) Object.assign(column, { role, chosen: true });
  }
  return columns.sort((one, other) => Number(other.chosen) - Number(one.chosen));
}

export type ByRole = Partial<Record<ColumnRole, [Column, ...Column[]]>>;

export const byRole = (columns: Column[]): ByRole =>
  Object.fromEntries(groupBy(columns, ({ role }) => role));
