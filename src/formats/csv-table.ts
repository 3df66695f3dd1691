import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { DecodeStream } from 'encoding-sniffer';
import { messageOf, Problem } from '../domain/problem.js';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN = 32_768;
const PARSING: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  max_record_size: 1_000_000,
};

export interface TableLayout<Name extends string> {
  /** Each column's accepted headings, in lower case and with no spaces or punctuation. */
  headings: Record<Name, string[]>;
  /** The table must have a column from each of these sets. */
  required: NoInfer<Name>[][];
}

/** A row's trimmed cells. Columns that the table lacks are undefined. */
export type Row<Name extends string> = Partial<Record<Name, string>>;

/** Thrown by a row's reader. The file's name and the row's number are put before it. */
export class RowFault extends Error {}

/**
 * Streams the rows under the first line that has the required headings. Titles above it, empty
 * rows and repeats of the heading are passed over.
 */
export async function readTable<Name extends string>(
  path: string,
  layout: TableLayout<Name>,
  onRow: (row: Row<Name>) => void,
): Promise<void> {
  let rowNumber = 0;
  try {
    await pipeline(
      createReadStream(path),
      new DecodeStream({ defaultEncoding: 'utf-8' }),
      async (text) => {
        const chunks = (text as AsyncIterable<string>)[Symbol.asyncIterator]();
        let start = '';
        while (start.length < HEADER_WITHIN) {
          const next = await chunks.next();
          if (next.done) break;
          start += next.value;
        }
        const header = findHeader(path, start, layout);
        const parser = parse({ ...PARSING, delimiter: header.delimiter });
        parser.on('data', (cells: string[]) => {
          try {
            const row = ++rowNumber > header.rowNumber && rowFrom(cells, header);
            if (row) onRow(row);
          } catch (error) {
            parser.destroy(error as Error);
          }
        });
        parser.write(start);
        await pipeline({ [Symbol.asyncIterator]: () => chunks }, parser);
      },
    );
  } catch (error) {
    throw asProblem(error, path, rowNumber);
  }
}

interface Header<Name> {
  delimiter: string;
  rowNumber: number;
  width: number;
  columns: { name: Name; place: number; heading: string }[];
}

function findHeader<Name extends string>(
  path: string,
  start: string,
  { headings, required }: TableLayout<Name>,
): Header<Name> {
  const names = Object.keys(headings) as Name[];
  for (const delimiter of DELIMITERS) {
    const rows = parseAll(start, { ...PARSING, delimiter, skip_records_with_error: true });
    for (const [index, cells] of rows.entries()) {
      const plain = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
      const columns = names.flatMap((name) => {
        const found = headings[name].find((heading) => plain.includes(heading));
        const place = plain.indexOf(found ?? '?');
        return place < 0 ? [] : [{ name, place, heading: cells[place]!.trim() }];
      });
      if (!required.every((any) => columns.some(({ name }) => any.includes(name)))) continue;
      const twice = columns.find(({ place }) => plain.lastIndexOf(plain[place]!) !== place);
      if (!twice) return { delimiter, rowNumber: index + 1, width: cells.length, columns };
      throw new Problem(
        'invalid',
        `${path}, row ${index + 1}: two columns are headed "${twice.heading}". Remove or rename one.`,
      );
    }
  }
  if (start.trim() === '') throw new Problem('invalid', `${path} is empty.`);
  if (start.includes('\0')) throw new Problem('invalid', `${path} is not text. Save it as CSV.`);
  const wanted = required.map((any) => any.map((name) => `"${name}"`).join(' or ')).join(', ');
  const firstLine = JSON.stringify(/^.{0,80}/.exec(start.trim())?.[0]);
  throw new Problem(
    'invalid',
    `${path}, row 1: no heading row has the columns ${wanted}. The file begins ${firstLine}.`,
  );
}

function rowFrom<Name extends string>(cells: string[], header: Header<Name>): Row<Name> | null {
  const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (filled === 0) return null;
  if (filled > header.width) {
    throw new RowFault(
      `it has ${filled} cells under ${header.width} headings. Put quotes around any value that contains the separator.`,
    );
  }
  const row: Row<Name> = {};
  let isHeading = true;
  for (const { name, place, heading } of header.columns) {
    const cell = cells[place]?.replaceAll('\u00A0', ' ').trim();
    if (cell === undefined) throw new RowFault(`it ends before the "${heading}" column.`);
    if (cell.includes('\uFFFD')) throw new RowFault('it is not UTF-8. Save the file as CSV UTF-8.');
    row[name] = cell;
    isHeading &&= cell === heading;
  }
  return isHeading ? null : row;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file.',
  EISDIR: 'it is a folder, and a CSV file is needed.',
};

function asProblem(error: unknown, path: string, rowNumber: number): unknown {
  if (error instanceof RowFault) {
    return new Problem('invalid', `${path}, row ${rowNumber}: ${error.message}`);
  }
  if (error instanceof CsvError) {
    const row = Number(error.records) + 1;
    return new Problem('invalid', `${path}, row ${row}: a quote is not closed, or is misplaced.`);
  }
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  const cause = CAUSES[String(error.code)] ?? messageOf(error);
  return new Problem('not-found', `Cannot read ${path}: ${cause}`);
}
