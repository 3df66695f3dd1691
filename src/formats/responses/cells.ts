import { RowFault } from '../csv-table.js';

export const ITEM_HEADINGS = ['item', 'itemid', 'question', 'questionid'];

/** What a file may say of an item, on any of its rows. */
export const LABEL_HEADINGS = { concept: ['concept', 'topic'], group: ['itemgroup'] };

export type ItemLabels = Partial<Record<keyof typeof LABEL_HEADINGS, string>>;

export function filled(cell: string | undefined, column: string): string {
  if (!cell) throw new RowFault(`its ${column} is empty. Fill it in or remove the row.`);
  return cell;
}

/** Spreadsheets turn "b" into "B" and "3" into "3.0". Each such pair is one option. */
export function optionId(cell: string): string {
  return cell.toUpperCase().replace(/^(\d+)[.,]0{1,2}$/, '$1');
}

export function noteLabels(labels: Map<string, ItemLabels>, item: string, row: ItemLabels): void {
  for (const name of ['concept', 'group'] as const) {
    const value = row[name];
    if (!value) continue;
    const known = labels.get(item)?.[name];
    if (known === undefined) labels.set(item, { ...labels.get(item), [name]: value });
    else if (known !== value) {
      throw new RowFault(
        `item "${item}" has the ${name} "${value}" here and "${known}" elsewhere.`,
      );
    }
  }
}
