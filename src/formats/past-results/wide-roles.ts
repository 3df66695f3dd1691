// What the headings and labels of a sheet with a row for each student propose.
import { plain } from '../tables/scan.js';
import { labelOf } from './attempt-rows.js';
import { inSeries, isStatistic, isSummary, optionId } from './cells.js';
import { sumsUp, unlikeTheRest } from './proposals.js';
import {
  BY_STUDENT,
  byRole,
  proposeColumns,
  type ByRole,
  type Column,
  type ColumnRole,
  type Row,
  type RowRole,
} from './roles.js';

const NOT_A_QUESTION =
  /^((raw|total|final|percent|number|n|earned)?(score|grade|marks?|points|correct|incorrect)|percent(age)?|rank|section(id)?|class|group|year|age|sex|gender|time|timetaken|duration|notes?|comments?|no|number|row|)$/;
const FULL_MARKS = '(max|maximum|full|possible)(points|marks?|scores?)|pointspossible|outof';
const POINTS_COLUMN = new RegExp(`^((q|question)?\\d+)?(${FULL_MARKS}|max)((q|question)?\\d+)?$`);
const ROW_LABELS: [RowRole, RegExp][] = [
  ['key', /^((answer|correct|right|model)?(key|answers?|solutions?)|markscheme)$/],
  ['points', new RegExp(`^(${FULL_MARKS}|maximum|points|marks)$`)],
  ['topic', /^(concept|topic)$/],
];

export const roleNamed = (label: string): RowRole | undefined =>
  ROW_LABELS.find(([, pattern]) => pattern.test(plain(label)))?.[0];

function roleOfOther(heading: string): ColumnRole {
  const name = plain(heading.replace(/[/(][^/(]*$/, ''));
  if (POINTS_COLUMN.test(name)) return /\d/.test(name) ? 'points' : 'ignore';
  return NOT_A_QUESTION.test(name) || isStatistic(name) ? 'ignore' : 'question';
}

export function wideColumns(headings: string[]): Column[] {
  const columns = proposeColumns(headings, BY_STUDENT, roleOfOther);
  const { id, name } = byRole(columns);
  // R and pandas leave the heading of the row names empty.
  if (!id && !name && headings[0] === '') columns.find(({ place }) => place === 0)!.role = 'name';
  return columns;
}

export const versionOn = ({ cells }: Row, { version }: ByRole): string =>
  version ? optionId(cells[version[0].place] ?? '') : '';

export function looksLikeHeadings(headings: string[]): boolean {
  const { id = [], name = [], question = [] } = byRole(wideColumns(headings));
  if (headings.some((heading) => /^(item|question)(id)?$/.test(plain(heading)))) return false;
  const numbered = inSeries(question.map(({ heading }) => heading)).length;
  // "Name:" with no questions beside it is a line of the title.
  const isNamed = ({ heading }: Column): boolean => (numbered > 0 ? /./ : /[^:]$/).test(heading);
  if ([...id, ...name].some(isNamed)) return question.length > 1;
  return numbered > 2 && numbered >= question.length / 2 && !roleNamed(headings.find(Boolean)!);
}

export function proposeRows(rows: Row[], headingRow: number, roles: ByRole): void {
  const items = roles.question ?? [];
  const label = (row: Row): string => labelOf(row, roles);
  for (const row of rows.filter(({ chosen, number }) => !chosen && number !== headingRow)) {
    const said = label(row);
    const role = said.toUpperCase() === `KEY ${versionOn(row, roles)}` ? 'key' : roleNamed(said);
    if (row.number > headingRow) row.role = role ?? (isSummary(said) ? 'ignore' : 'student');
    // A title such as "Topic: Cells" or "Points: 20" does not span the questions.
    else if (2 * items.filter(({ place }) => row.cells[place]).length <= items.length)
      row.role = 'ignore';
    else row.role = role ?? 'ignore';
  }
  const having = (role: RowRole): Row[] => rows.filter((row) => row.role === role);
  const isSure = (row: Row): boolean => row.chosen || /^\p{L}{0,3}\d+$|^\S+@/u.test(label(row));
  for (const row of unlikeTheRest(having('student'), items, isSure)) row.role = 'ignore';
  const ends = (all: Row[]): Row[] => all.filter((_, at) => at === 0 || at === all.length - 1);
  for (const role of ['student', 'student', 'student', 'points'] as const) {
    for (const row of ends(having(role)).filter((one) => !isSure(one))) {
      const others = having('student').filter((other) => other !== row);
      if (sumsUp(row, label(row), others, items)) row.role = 'ignore';
    }
  }
}
