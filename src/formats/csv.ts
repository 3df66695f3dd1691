import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null;

/** CSV in which no text can run as a formula. A spreadsheet needs the `bom` to read it as UTF-8. */
export function toCsv(rows: Cell[][], { bom } = { bom: true }): string {
  // Numbers go unescaped, or a minus sign would turn them into text.
  const number = (value: number): { value: string; escape_formulas: false } => ({
    value: String(Number(value.toFixed(6))),
    escape_formulas: false,
  });
  return stringify(rows, { bom, escape_formulas: true, quoted_match: /[;\t]/, cast: { number } });
}
