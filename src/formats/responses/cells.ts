import { RowFault } from '../tables/grid.js';
import { plain } from '../tables/scan.js';

export const ITEM_HEADINGS = ['item', 'itemid', 'question', 'questionid'];

/** What a file may say of an item, on any of its rows. */
export const LABEL_HEADINGS = { concept: ['concept', 'topic'], group: ['itemgroup'] };

/** What a file may say of an attempt. */
export const SITTING_HEADINGS = {
  quiz: ['quiz', 'quizid'],
  course: ['course', 'courseid'],
  term: ['term', 'semester'],
  attempt: ['attempt', 'attemptnumber'],
};

export type ItemLabels = Partial<Record<keyof typeof LABEL_HEADINGS, string>>;

export const MISSING = /^(NA|#?N\/A|NULL|NAN)$/i;
export const DASH = /^[-–—]$/;

const SUMMARY =
  /^(overall|group|class|item|grand)?(average|avg|mean|median|totals?|sum|count|sd|stdd?ev|standarddeviation|minimum|pvalue|difficulty|(percent|number|total|n)?correct|durchschnitt|mittelwert|summe|moyenne|promedio|gemiddelde)s?$/;

/** Whether a row with this in place of a student sums up the others. */
export const isSummary = (label: string): boolean => SUMMARY.test(plain(label));

export const SUMMARY_ROW = 'a summary, not a student';

export function filled(cell: string | undefined, column: string): string {
  if (!cell) throw new RowFault(`its ${column} is empty. Fill it in or remove the row.`);
  return cell;
}

/** A column that a file may lack, but may not leave empty. */
export const optional = (cell: string | undefined, column: string): string =>
  cell === undefined ? '' : filled(cell, column);

/** With a decimal point or comma; null for anything else. */
export function numberIn(cell: string): number | null {
  return /^[-+]?(\d+|\d*[.,]\d+)(e[-+]\d\d?)?$/i.test(cell) ? Number(cell.replace(',', '.')) : null;
}

/** The marks in a cell of a sheet kept by hand; null if it holds none. */
export function marksIn(cell: string): number | null {
  if (/^(true|t|yes|y|correct|right|wahr|vrai|verdadero)$/i.test(cell)) return 1;
  if (/^(false|f|no|n|incorrect|wrong|falsch|faux|falso)$/i.test(cell)) return 0;
  return numberIn(cell);
}

export function attemptIn(cell: string): number {
  if (/^\d{1,9}([.,]0{1,2})?$/.test(cell)) return parseInt(cell);
  throw new RowFault(`the attempt "${cell}" is not a whole number.`);
}

/** Spreadsheets turn "b" into "B" and "3" into "3.0". "Aa" and "AA" stay two options. */
export function optionId(cell: string): string {
  if (/^(.|true|false|yes|no)$/i.test(cell)) return cell.toUpperCase();
  return cell.normalize().replace(/^(\d+)[.,]0{1,2}$/, '$1');
}

export function noteLabels(known: ItemLabels, item: string, row: ItemLabels): void {
  for (const name of ['concept', 'group'] as const) {
    const value = row[name];
    if (!value) continue;
    if ((known[name] ??= value) === value) continue;
    throw new RowFault(
      `item "${item}" has the ${name} "${value}" here and "${known[name]}" elsewhere.`,
    );
  }
}

/** "Q7", "Item 7", "i07" or "7". */
export const isNumbered = (heading: string): boolean =>
  /^[\p{L} ._#-]{0,20}\d{1,9}$/u.test(heading);
