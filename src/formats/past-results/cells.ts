import { groupBy } from '../../domain/grouping.js';
import { RowFault } from '../tables/grid.js';
import { plain } from '../tables/scan.js';

export type ItemLabels = Partial<Record<'concept' | 'group', string>>;

export const MISSING = /^(NA|#?N\/A|NULL|NAN)$/i;
export const DASH = /^[-–—]$/;

/** What people and scanners write for an answer left blank. */
export const BLANK = /^([-–—._]|blank|omit(ted)?)$/i;

/** Among options that are words, "ABS" may be one. */
export function isAbsent(cell: string, key = ''): boolean {
  if (cell === key) return false;
  if (/^abs\.?$/i.test(cell)) return optionId(key).length <= 1;
  return MISSING.test(cell) || /^(absent|excused)$/i.test(cell);
}

export const holdsAnswer = (cell: string): boolean =>
  cell !== '' && !BLANK.test(cell) && !isAbsent(cell);

const STATISTIC =
  /^(overall|group|class|item|grand)?(average|avg|mean|median|total|sum|count|sd|stdd?ev(iation)?|standarddeviation|minimum|pvalue|difficulty|(percent|proportion|number|num|total|n)?correct|durchschnitt|mittelwert|summe|moyenne|promedio|gemiddelde)(score|mark|wrong|right)?s?$/;
/** These may look like any student's answers, so only their label tells. */
const ABOUT_ITEMS = /^(mode|mostcommon(answer)?|weight(ing)?s?|facility|discrimination)$/;

export const isStatistic = (name: string): boolean => STATISTIC.test(plain(name));

/** Whether a row with this in place of a student sums up the others. */
export function isSummary(label: string): boolean {
  const name = label.split('(', 1)[0]!;
  return isStatistic(name) || ABOUT_ITEMS.test(plain(name)) || /^[%#]\D*$/.test(name);
}

export function filled(cell: string | undefined, column: string): string {
  if (!cell) throw new RowFault(`its ${column} is empty. Fill it in or remove the row.`);
  return cell;
}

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

export const isWordMark = (cell: string): boolean =>
  /^(t|f|true|false|y|n|yes|no|wahr|falsch|vrai|faux|verdadero|falso)$/i.test(cell);

export function attemptIn(cell: string): number {
  if (/^\d{1,9}([.,]0{1,2})?$/.test(cell)) return parseInt(cell);
  throw new RowFault(`the attempt "${cell}" is not a whole number.`);
}

/** Spreadsheets turn "b" into "B" and "3" into "3.0". "TRUE" is "T", but "Aa" is not "AA". */
export function optionId(cell: string): string {
  if (/^(true|false)$/i.test(cell)) return cell[0]!.toUpperCase();
  if (/^(.|yes|no)$/i.test(cell)) return cell.toUpperCase();
  return cell.normalize().replace(/^(\d+)[.,]0{1,2}$/, '$1');
}

/** What a scanner writes for a smudge or for two marks, where the options are letters or numbers. */
export const isStrayMark = (choice: string, key: string): boolean =>
  /^(\p{L}|\d+)$/u.test(key) &&
  /^([^\p{L}\p{N}]+|MULT(I|IPLE)?|\(?[A-H]([ ,;/|&+]?[A-H])+\)?)$/iu.test(choice);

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

/** Those that run like Q1, Q2. A title's "Room 12, Term 2" do not, nor a student's "1, 0, 1". */
export function inSeries(headings: string[]): string[] {
  const series = groupBy(headings.filter(isNumbered), (one) => plain(one.replace(/\d+$/, '')));
  const numberOf = (heading: string): number => Number(heading.replace(/\D/g, ''));
  const rises = (all: string[]): boolean =>
    all.slice(1).every((one, at) => numberOf(one) > numberOf(all[at]!));
  return [...series].flatMap(([word, all]) => (all.length > 1 && (word || rises(all)) ? all : []));
}
