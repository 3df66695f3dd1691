import type { Column, Row, Sheet } from '../../formats/past-results/roles.js';
import { letterOf } from '../../formats/tables/named-columns.js';

/** How many columns and rows a page shows at each end of a sheet. */
const COLUMNS_AT_AN_END = 125;
const ROWS_AT_AN_END = 100;
const LONGEST_TEXT = 70;

/** `text` is the first of its cells. */
type Shown<Line extends Column | Row> = Pick<Line, 'role' | 'chosen'> & { text: string };

export interface ShownSheet {
  columns: (Shown<Column> & { place: number; letter: string; heading: string })[];
  rows: (Shown<Row> & { number: number })[];
  /** Whether some in the middle are not among these. */
  shortened: boolean;
}

const inOrder = (columns: Column[]): Column[] =>
  columns.toSorted((one, other) => one.place - other.place);

function brief(cells: (string | undefined)[]): string {
  const text = cells.filter(Boolean).slice(0, LONGEST_TEXT).join(' · ');
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

/** Both ends, and as many from between that are out of the ordinary. */
function ends<Line extends Column | Row>(all: Line[], count: number, usual: Line['role']): Line[] {
  let others = 0;
  return all.filter(
    ({ role, chosen }, at) =>
      at < count || at >= all.length - count || ((chosen || role !== usual) && others++ < count),
  );
}

export function shownSheet(sheet: Sheet): ShownSheet {
  const samples = sheet.rows.filter(({ role }) => role === 'student').slice(0, 4);
  const columns = ends(inOrder(sheet.columns), COLUMNS_AT_AN_END, 'question').map(
    ({ place, heading, role, chosen }) => {
      const text = brief(samples.map(({ cells }) => cells[place]));
      return { place, letter: letterOf(place), heading: brief([heading]), role, chosen, text };
    },
  );
  const rows = ends(sheet.rows, ROWS_AT_AN_END, 'student').map(
    ({ number, role, chosen, cells }) => ({ number, role, chosen, text: brief(cells) }),
  );
  const shortened =
    Boolean(sheet.shortened) ||
    columns.length < sheet.columns.length ||
    rows.length < sheet.rows.length;
  return { columns, rows, shortened };
}

interface Roles {
  columns: { column: string; heading: string; role: Column['role'] }[];
  /** Every row that is not a student's. */
  rows: { row: number; role: Row['role'] }[];
}

/** It names no student. */
export function rolesOf({ columns, rows }: Sheet): Roles {
  return {
    columns: inOrder(columns).map(({ place, heading, role }) => ({
      column: letterOf(place),
      heading,
      role,
    })),
    rows: rows.flatMap(({ number, role }) => (role === 'student' ? [] : { row: number, role })),
  };
}

/** "Columns: A (Name) name; B-E (Q1 to Q4) question." and "Rows: 1 headings; the others student." */
export function describeRoles(sheet: Sheet): string[] {
  const { columns, rows } = rolesOf(sheet);
  const runs: string[] = [];
  let first = columns[0]!;
  for (const [at, last] of columns.entries()) {
    if (last.role === 'question' && columns[at + 1]?.role === 'question') continue;
    const [from, to] = [brief([first.heading]), brief([last.heading])];
    const which =
      first === last
        ? `${last.column} (${to})`
        : `${first.column}-${last.column} (${from} to ${to})`;
    runs.push(`${which} ${last.role}`);
    first = columns[at + 1]!;
  }
  const listed = rows.slice(0, ROWS_AT_AN_END).map(({ row, role }) => `${row} ${role}`);
  const rest = listed.length < rows.length ? '…' : 'the others student.';
  return [`Columns: ${runs.join('; ')}.`, `Rows: ${[...listed, rest].join('; ')}`];
}
