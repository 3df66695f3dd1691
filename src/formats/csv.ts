import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null;

const ESCAPED_FORMULA = /^'+[-=+@\uFF1D\uFF0B\uFF0D\uFF20]/;

/** Takes off the apostrophe that `toCsv`, like other exporters, puts before a formula. */
export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && ESCAPED_FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** CSV in which no text can run as a formula. A spreadsheet needs the `bom` to read it as UTF-8. */
export function toCsv(rows: Cell[][], { bom } = { bom: true }): string {
  const number = (value: number): string => String(Number(value.toFixed(6)));
  // Text that only looks escaped gets an apostrophe too, so that it reads back whole.
  const string = (text: string): string => (ESCAPED_FORMULA.test(text) ? `'${text}` : text);
  const cast = { number, string };
  return stringify(rows, { bom, escape_formulas: true, quoted_match: /[;\t]/, cast });
}
