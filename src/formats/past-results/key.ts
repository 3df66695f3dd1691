import { groupBy } from '../../domain/grouping.js';
import { RowFault, type OnRow } from '../tables/grid.js';
import { cellIn, checkDistinct } from '../tables/named-columns.js';
import { plain, scanTable, type TableFile } from '../tables/scan.js';
import { filled, inSeries, isNumbered, noteLabels, optionId, type ItemLabels } from './cells.js';
import { byRole, proposeColumns, type Column } from './roles.js';

const HEADINGS = {
  item: 'item|itemid|question|questionid|questionnumber|questionno|number|no|q',
  choice: 'key|answerkey|correctanswer|rightanswer|answer|correct|solution',
  topic: 'concept|topic',
  group: 'itemgroup',
};

interface Keyed extends ItemLabels {
  /** As the file spells it. */
  key: string;
}

export interface AnswerKey {
  name: string;
  /** Beside the items given. */
  of: (items: string[]) => (Keyed | undefined)[];
}

/** From the strictest way to match an item's names in two files to the loosest: "Q07" is "7". */
const LIKENESSES = [
  (item: string): string => item,
  (item: string): string => plain(item.normalize()),
  (item: string): string =>
    item.replace(/[.)]$/, '').replace(/^(q|question|item|response)?[ ._#]{0,3}0{0,9}(?=\d+$)/i, ''),
];

/** Reads a row for each item, or one row of keys under the items' names. */
export async function readKey(file: TableFile): Promise<AnswerKey> {
  const keys = new Map<string, Keyed>();

  function add(item: string, key: string, labels: ItemLabels = {}): void {
    const known = keys.get(item) ?? { key };
    keys.set(item, known);
    noteLabels(known, item, labels);
    if (optionId(known.key) === optionId(key)) return;
    throw new RowFault(
      `item "${item}" has the key "${key}" here and "${known.key}" above. Keep one.`,
    );
  }

  function recognise(headings: string[]): OnRow | null {
    const columns = proposeColumns(headings, HEADINGS);
    const { item, choice, topic, group } = byRole(columns);
    if (item && choice) {
      checkDistinct([...item, ...choice].map(({ heading }) => plain(heading)));
      return (cells) => {
        const cell = (found?: Column[]): string | undefined => found && cellIn(cells, found[0]!);
        const labels = { concept: cell(topic), group: cell(group) };
        add(filled(cell(item), 'item'), filled(cell(choice), 'key'), labels);
      };
    }
    const items = columns.filter(({ heading }) => isNumbered(heading));
    if (inSeries(headings).length < 3) return null;
    return (cells) => {
      for (const item of items) add(item.heading, filled(cellIn(cells, item), 'key'));
    };
  }

  await scanTable(file, { wanted: 'the columns "item" and "key"', recognise });
  return { name: file.name, of: (items) => matched(items, keys) };
}

/** Names match loosely only where no other name on either side would match as well. */
function matched(items: string[], keys: Map<string, Keyed>): (Keyed | undefined)[] {
  const found = new Map<string, Keyed>();
  for (const likeness of LIKENESSES) {
    const keyed = groupBy(keys, ([item]) => likeness(item));
    for (const [form, [item, rival]] of groupBy(items, likeness)) {
      const matches = keyed.get(form);
      if (rival === undefined && matches?.length === 1) found.set(item, matches[0][1]);
    }
  }
  return items.map((item) => found.get(item));
}
