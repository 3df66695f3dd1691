import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { decodeText } from '../../archives/text.js';
import { messageOf } from '../../domain/problem.js';
import { FileFault, HEADING_WITHIN_ROWS, RowFault, type Grid, type OnRow } from './grid.js';

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_ROW_BYTES = 1_000_000;
const CHUNK_BYTES = 65_536;
const PARSING: Options = {
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  max_record_size: MOST_ROW_BYTES,
};

/** The text split by each separator in turn. The headings tell which is right. */
export function delimitedGrids(bytes: Uint8Array): Grid[] {
  let text: Buffer;
  try {
    text = Buffer.from(decodeText(bytes));
  } catch (error) {
    throw new FileFault(`is not text or an xlsx workbook. ${messageOf(error)}`);
  }
  return DELIMITERS.map((delimiter) => gridOf(text, { ...PARSING, delimiter }));
}

function gridOf(text: Buffer, options: Options): Grid {
  const top: string[][] = [];
  const starts = [0];
  try {
    parseAll(text.subarray(0, 2 * MOST_ROW_BYTES), {
      ...options,
      to: HEADING_WITHIN_ROWS,
      on_record: (cells, { bytes }) => {
        top.push(cells);
        starts.push(bytes);
        return null;
      },
    });
  } catch (error) {
    // The rows before it are enough. With the right separator, reading meets it again.
    if (!(error instanceof CsvError)) throw error;
  }
  // The parser is several times slower on rows of another width than its first, such as a title.
  return { top, read: (from, onRow) => readRows(text.subarray(starts[from - 1]), from, onRow) };

  async function readRows(rest: Buffer, from: number, onRow: OnRow): Promise<void> {
    const parser = parse(options);
    let rowNumber = from;
    parser.on('data', (cells: string[]) => {
      try {
        if (!parser.destroyed) onRow(cells, rowNumber++, cells);
      } catch (error) {
        parser.destroy(error as Error);
      }
    });
    await pipeline(Readable.from(chunksOf(rest)), parser).catch((error: unknown) => {
      if (!(error instanceof CsvError)) throw error;
      const cause = 'a quote is not closed or is misplaced, or the row is over 1 MB.';
      throw new RowFault(cause, from + Number(error.records));
    });
  }
}

function* chunksOf(text: Buffer): Generator<Buffer> {
  for (let at = 0; at < text.length; at += CHUNK_BYTES) yield text.subarray(at, at + CHUNK_BYTES);
}
