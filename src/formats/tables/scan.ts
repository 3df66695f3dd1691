import { MEGABYTE } from '../../domain/sizes.js';
import { isZip } from '../../archives/zip.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { unescapeFormula } from '../csv.js';
import { delimitedGrids } from './delimited.js';
import { FileFault, RowFault, type Grid, type OnRow } from './grid.js';
import { sheetGrids } from './xlsx.js';

export const MOST_TABLE_MEGABYTES = 250;
const MOST_ROWS = 10_000_000;
const MOST_CELLS = 100_000_000;

export interface TableFile {
  name: string;
  bytes: Uint8Array;
}

interface TableKind<Reader extends OnRow> {
  /** Ends the sentence "no heading row has ...". */
  wanted: string;
  /** What reads the rows under these headings; null if they are not the table's. */
  recognise: (headings: string[], rowNumber: number, firstRows: string[][]) => Reader | null;
}

/** A heading without its case, spaces and punctuation. */
export function plain(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

const tidy = (cell: string): string =>
  cell === '' ? cell : unescapeFormula(cell.replaceAll('\u00A0', ' ').trim());

const widthOf = (cells: string[]): number => cells.findLastIndex((cell) => cell !== '') + 1;

/**
 * Reads CSV, TSV or xlsx, told apart by content, and resolves to the reader that took its rows.
 * Cells are trimmed. Titles above the headings, empty rows and repeated headings are passed over.
 */
export async function scanTable<Reader extends OnRow>(
  { name, bytes }: TableFile,
  { wanted, recognise }: TableKind<Reader>,
): Promise<Reader> {
  let current = 0;

  function tableIn(grid: Grid): Table<Reader> | [] {
    const top = grid.top.map((cells) => cells.map(tidy));
    for (const [at, headings] of top.entries()) {
      current = at + 1;
      const reader = recognise(headings, current, top);
      if (reader) return { grid, headings, headingRow: current, reader };
    }
    return [];
  }

  try {
    if (bytes.length > MOST_TABLE_MEGABYTES * MEGABYTE) {
      throw new Problem('too-large', `${name} is over ${MOST_TABLE_MEGABYTES} MB. Split it.`);
    }
    const grids = isZip(bytes) ? await sheetGrids(bytes) : delimitedGrids(bytes);
    const { grid, headings, headingRow, reader } = theTable(grids.flatMap(tableIn), grids, wanted);
    const mostRows = Math.min(MOST_ROWS, Math.floor(MOST_CELLS / headings.length));
    await grid.read(headingRow, (saved, rowNumber, values) => {
      current = rowNumber;
      if (rowNumber - headingRow > mostRows) {
        throw new RowFault(`a table this wide can hold ${counted(mostRows, 'row')}. Split it.`);
      }
      const cells = saved.map(tidy);
      const width = widthOf(cells);
      if (width === 0 || headings.every((heading, at) => heading === (cells[at] ?? ''))) return;
      if (width > headings.length) throw tooWide(width, headings.length, grid);
      // A workbook stores no empty cells, whereas a short line of text has lost some.
      if (grid.sheet !== undefined) while (cells.length < headings.length) cells.push('');
      const exact = values === saved ? cells : cells.map((_, at) => tidy(values[at] ?? ''));
      reader(cells, rowNumber, exact);
    });
    return reader;
  } catch (error) {
    throw naming({ name, bytes }, error, current);
  }
}

/** A fault as a problem that names its file and row. Any other error is passed on. */
export function naming({ name }: TableFile, error: unknown, rowInHand?: number): unknown {
  if (error instanceof FileFault) return new Problem('invalid', `${name} ${error.message}`);
  if (!(error instanceof RowFault)) return error;
  return new Problem('invalid', `${name}, row ${error.rowNumber ?? rowInHand}: ${error.message}`);
}

interface Table<Reader> {
  grid: Grid;
  headings: string[];
  headingRow: number;
  reader: Reader;
}

function theTable<Reader>(found: Table<Reader>[], grids: Grid[], wanted: string): Table<Reader> {
  const [widest, next] = found.sort((one, other) => other.headings.length - one.headings.length);
  if (next?.grid.sheet !== undefined) {
    throw new FileFault(
      `has a table on both "${widest!.grid.sheet}" and "${next.grid.sheet}". Put the rows on one sheet, or save each sheet as a file.`,
    );
  }
  if (widest) return widest;
  const first = grids.flatMap(({ top }) => top).find((cells) => widthOf(cells.map(tidy)) > 0);
  if (!first) throw new FileFault('is empty.');
  const begins = JSON.stringify(first.join(',').slice(0, 80));
  throw new RowFault(`no heading row has ${wanted}. The file begins ${begins}.`, 1);
}

function tooWide(cells: number, headings: number, { sheet }: Grid): RowFault {
  const fix =
    sheet === undefined
      ? 'Put quotes around any value that contains the separator.'
      : 'Give each column a heading.';
  return new RowFault(`it has ${cells} cells under ${headings} headings. ${fix}`);
}
