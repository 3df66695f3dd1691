// What a sheet's cells propose, where its headings and labels do not tell.
import { groupBy } from '../../domain/grouping.js';
import { holdsAnswer, marksIn, numberIn, optionId } from './cells.js';
import type { Column, Row } from './roles.js';

/** Fewer rows than this do not show what a student's row is like. */
const FEWEST_STUDENTS = 3;
/** Half of the last place of a figure such as 0.67. */
const ROUNDING = 0.00501;

export const TOTAL = 'it looks like a total';

type Points = Map<Column, number>;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const most = (values: number[]): number => values.reduce((top, one) => Math.max(top, one), 0);
const marksOf = (cells: (string | undefined)[]): number[] =>
  cells.map((cell) => marksIn(cell ?? '')).filter((marks) => marks !== null);
const cellsUnder = ({ place }: Column, rows: Row[]): string[] =>
  rows.map(({ exact }) => exact[place] ?? '');

function kindOf(cell = ''): string {
  const number = numberIn(cell);
  if (number !== null) return Number.isInteger(2 * number) ? 'whole or half' : 'fraction';
  if (!holdsAnswer(cell)) return '';
  return optionId(cell).length === 1 || marksIn(cell) !== null ? 'letter' : 'text';
}

/** The kinds of value in a column, the most common first. */
function kindsUnder(column: Column, rows: Row[]): string[] {
  const kinds = groupBy(groupBy(cellsUnder(column, rows), String), ([cell]) => kindOf(cell));
  const times = (kind: string): number => sum(kinds.get(kind)!.map(([, all]) => all.length));
  return [...kinds.keys()].filter(Boolean).sort((one, other) => times(other) - times(one));
}

/** Rows at either end whose cells are mostly of a kind that no row between has in that column. */
export function unlikeTheRest(rows: Row[], items: Column[], isSure: (row: Row) => boolean): Row[] {
  const isOdd = (row: Row, usual: string[][]): boolean => {
    const kinds = items.map(({ place }) => kindOf(row.exact[place]));
    const odd = kinds.filter((kind, at) => kind && !usual[at]!.includes(kind));
    return !isSure(row) && odd.length > Math.max(1, kinds.filter(Boolean).length / 2);
  };
  const commonest = items.map((column) => kindsUnder(column, rows).slice(0, 1));
  const isUsual = (row: Row): boolean => !isOdd(row, commonest);
  const [from, to] = [rows.findIndex(isUsual), rows.findLastIndex(isUsual) + 1];
  if (to - from < FEWEST_STUDENTS || to - from === rows.length) return [];
  const between = items.map((column) => kindsUnder(column, rows.slice(from, to)));
  return [...rows.slice(0, from), ...rows.slice(to)].filter((row) => isOdd(row, between));
}

/** Whether a row holds the others' means or sums, or their extremes under "Max" or "Min". */
export function sumsUp(row: Row, label: string, others: Row[], items: Column[]): boolean {
  const figures = items.filter(({ place }) => numberIn(row.exact[place] ?? '') !== null);
  if (figures.length < 2 || others.length < FEWEST_STUDENTS) return false;
  const holds = (test: (value: number, marks: number[]) => boolean) => (column: Column) =>
    test(numberIn(row.exact[column.place]!)!, marksOf(cellsUnder(column, others)));
  if (/^(max|min|highest|lowest)\.?$/i.test(label)) {
    const sign = /^(max|high)/i.test(label) ? 1 : -1;
    return figures.every(holds((value, marks) => marks.every((one) => sign * (value - one) >= 0)));
  }
  const isMean = holds((value, marks) => Math.abs(sum(marks) / marks.length - value) <= ROUNDING);
  const isSum = holds((value, marks) => Math.abs(sum(marks) - value) <= ROUNDING);
  if (figures.every(isMean)) return figures.some(holds((value) => !Number.isInteger(value)));
  // A mark may have been corrected since the sums were typed.
  const isBeyond = holds((value, marks) => value > most(marks));
  const sums = figures.some(isBeyond) ? figures.filter(isSum) : [];
  return sums.length === figures.length || sums.filter(isBeyond).length > figures.length / 2;
}

/** In a sheet of marks, the columns that are no questions, and why. `stated` have full marks. */
export function notQuestions(items: Column[], rows: Row[], stated: Points): Map<Column, string> {
  const reasons = new Map<Column, string>();
  const unnumbered = items.filter((one) => !/\d/.test(one.heading) && !stated.has(one));
  // Beside Q1 to Q20, "Repeating" or "Hours" is a fact about the student, whatever it holds.
  const isNumbered = items.length - unnumbered.length >= Math.max(3, items.length / 4);
  for (const column of isNumbered ? unnumbered : [])
    reasons.set(column, 'not numbered like the others');
  const tops = new Map<Column, number>();
  for (const column of items.filter((one) => one.chosen || !reasons.has(one))) {
    const cells = [...new Set(cellsUnder(column, rows))].filter(holdsAnswer);
    const isText = cells.every((cell) => marksIn(cell) === null && cell.length > 1);
    if (isText) reasons.set(column, 'it holds no marks');
    else tops.set(column, most(marksOf(cells)));
  }
  // A total is headed unlike the questions, and holds their sum or more than they are all worth.
  const words = groupBy(tops.keys(), ({ heading }) => heading.replace(/\d.*/s, '').toLowerCase());
  const [series = []] = [...words.values()].sort((one, other) => other.length - one.length);
  const all = new Set(series.length > 1 ? series : tops.keys());
  const worth = sum([...all].map((part) => Math.max(1, tops.get(part)!)));
  const sums: number[] = [];
  const sumOn = ({ exact }: Row, at: number): number =>
    (sums[at] ??= sum(marksOf([...all].map(({ place }) => exact[place]))));
  for (const [column, top] of tops) {
    if (top <= 1 || tops.size < 3 || (series.length > 1 && all.has(column))) continue;
    const own = Number(all.has(column));
    const isSum = (row: Row, at: number): boolean =>
      (1 + own) * sum(marksOf([row.exact[column.place]])) === sumOn(row, at);
    const isLarge = !stated.has(column) && top > Math.min(worth - own * top, 99);
    if (isLarge || rows.every(isSum)) reasons.set(column, TOTAL);
  }
  return new Map([...reasons].filter(([{ chosen }]) => !chosen));
}
