import { RowFault, FileFault, type OnRow } from '../tables/grid.js';
import { naming, scanTable, type TableFile } from '../tables/scan.js';
import { knownExport } from './export-rows.js';
import { readKey } from './key.js';
import { isLongForm, longForm } from './long-form.js';
import { ResultTable, type Layout } from './results.js';
import {
  BY_RESPONSE,
  proposeColumns,
  withChoices,
  type ChosenRoles,
  type Row,
  type Sheet,
} from './roles.js';
import { settle, type OnAttempt, type ResponseFile } from './settle.js';
import { looksLikeHeadings, wideColumns } from './wide-roles.js';
import { readWide } from './wide.js';

export interface ResponseFiles {
  responses: TableFile;
  key?: TableFile;
  /** Keep every attempt, not only each student's first. */
  superscore: boolean;
  roles?: ChosenRoles;
  /** Take the first row with several cells as the headings, though it does not look like them. */
  anyHeadings?: boolean;
}

type TableLayout = Layout & { sheet?: Sheet };

/**
 * Reads results in any layout of docs/past-results.md, and gives each attempt that counts.
 * `onSheet` is called early, so that the roles can be shown even if the file is then refused.
 */
export async function readResponses(
  files: ResponseFiles,
  onAttempt: OnAttempt,
  onSheet?: (sheet: Sheet) => void,
): Promise<ResponseFile> {
  const { columns: chosen, rows: chosenRows = new Map<number, never>() } = files.roles ?? {};
  const key = files.key ? await readKey(files.key) : null;
  const [headingRow, second] = [...chosenRows].flatMap(([at, role]) =>
    role === 'headings' ? at : [],
  );
  const rowOf = (cells: string[], number: number, exact = cells): Row => {
    const role = chosenRows.get(number);
    return { number, cells, exact, role: role ?? 'student', chosen: role !== undefined };
  };

  function layoutOf(top: string[][], at: number, file: ResultTable): TableLayout | null {
    if (second) throw new RowFault('only one row can hold the headings.', second);
    if (headingRow ? headingRow !== at : chosenRows.has(at)) return null;
    const headings = top[at - 1]!;
    const known = knownExport(headings, top, file);
    if (known && !chosen?.size && !chosenRows.size) return known;
    if (known) throw new FileFault('is a known export, whose columns and rows need no roles.');
    const long = proposeColumns(headings, BY_RESPONSE);
    const isTold = headingRow ?? (files.anyHeadings || headings.some((one) => chosen?.has(one)));
    const isWide = isTold ? headings.filter(Boolean).length > 2 : looksLikeHeadings(headings);
    if (!isWide && !isLongForm(long)) return null;
    const above = top.slice(0, at).map((cells, index) => rowOf(cells, index + 1));
    above.at(-1)!.role = 'headings';
    const rows = above.filter(({ cells }) => cells.some(Boolean));
    const sheet = { columns: withChoices(long, files.roles), rows };
    if (isLongForm(sheet.columns)) return { sheet, ...longForm(sheet, file) };
    sheet.columns = withChoices(wideColumns(headings), files.roles);
    return { sheet, read: () => undefined, finish: () => readWide(sheet, file) };
  }

  const { file, layout } = await scanTable(files.responses, {
    wanted:
      'the columns of a known export, or "student" and a column for each question, or "student", "item" and "correct"',
    recognise(_, rowNumber, top) {
      const file = new ResultTable(key, files.superscore);
      const layout = layoutOf(top, rowNumber, file);
      const read: OnRow = (...saved) => {
        const row = rowOf(...saved);
        if (layout!.sheet?.rows.push(row)) onSheet?.(layout!.sheet);
        layout!.read(row);
      };
      return layout && Object.assign(read, { file, layout });
    },
  });
  try {
    const found = new Set(layout.sheet?.rows.map(({ number }) => number));
    const missing = [...chosenRows.keys()].find((number) => !found.has(number));
    if (missing) throw new RowFault('it is empty, so it can have no role.', missing);
    layout.finish();
    return settle(file, onAttempt);
  } catch (error) {
    throw naming(files.responses, error);
  }
}
