import { readTable, RowFault } from '../csv-table.js';
import { filled, ITEM_HEADINGS, LABEL_HEADINGS, noteLabels, optionId } from './cells.js';
import type { ItemLabels } from './cells.js';

export interface AnswerKey {
  path: string;
  /** Each item's key, as the file spells it. */
  keys: Map<string, string>;
  labels: Map<string, ItemLabels>;
}

export async function readKey(path: string): Promise<AnswerKey> {
  const keys = new Map<string, string>();
  const labels = new Map<string, ItemLabels>();
  const headings = {
    item: ITEM_HEADINGS,
    key: ['key', 'correctanswer', 'answer', 'correct'],
    ...LABEL_HEADINGS,
  };
  await readTable(path, { headings, required: [['item'], ['key']] }, (row) => {
    const item = filled(row.item, 'item');
    const key = filled(row.key, 'key');
    const known = keys.get(item) ?? key;
    if (optionId(known) !== optionId(key)) {
      throw new RowFault(
        `item "${item}" has the key "${key}" here and "${known}" above. Keep one.`,
      );
    }
    keys.set(item, known);
    noteLabels(labels, item, row);
  });
  return { path, keys, labels };
}
