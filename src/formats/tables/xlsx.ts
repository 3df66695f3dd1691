import { scanXml } from '../../archives/xml.js';
import { checkRoomFor, zipEntries } from '../../archives/zip.js';
import { messageOf } from '../../domain/problem.js';
import { FileFault, HEADING_WITHIN_ROWS, type Grid, type OnRow } from './grid.js';
import { columnOf, numberFormat, unescapeText } from './xlsx-cells.js';

const MOST_COLUMNS = 16_384;
const MOST_SHEETS = 100;
/** Every cell can repeat one long shared string, so the zip's own limit does not bound the text. */
const MOST_CHARACTERS = 250_000_000;

type Attributes = Record<string, string | undefined>;

interface Workbook {
  strings: string[];
  formats: ReturnType<typeof numberFormat>[];
}

const unreadable = (error: unknown): FileFault =>
  new FileFault(`cannot be read as an xlsx workbook. ${messageOf(error)}`);

/** The visible sheets. Their rows are streamed, since a grid of a few far-flung cells is vast. */
export async function sheetGrids(bytes: Uint8Array): Promise<Grid[]> {
  try {
    const parts = (await zipEntries(bytes)).filter(({ name }) => /^xl\/.*\.(xml|rels)$/.test(name));
    checkRoomFor(parts);
    const entries = new Map(parts.map((entry) => [entry.name, entry]));
    const part = async (name: string): Promise<string | undefined> =>
      (await entries.get(`xl/${name}`)?.read())?.toString();
    const sheets = elements(await part('workbook.xml'), 'sheet').filter(
      ({ state = 'visible' }) => state === 'visible',
    );
    if (sheets.length === 0) throw new Error('It has no sheets. Save it as xlsx or as CSV UTF-8.');
    if (sheets.length > MOST_SHEETS) throw new Error(`It has over ${MOST_SHEETS} sheets.`);
    const links = elements(await part('_rels/workbook.xml.rels'), 'Relationship');
    const workbook = {
      strings: sharedStrings(await part('sharedStrings.xml')),
      formats: formatsIn(await part('styles.xml')),
    };
    const grids = [];
    for (const { name = '', ...attributes } of sheets) {
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
      const xml = await part(links.find(({ Id }) => Id === id)?.Target?.replace('/xl/', '') ?? '');
      if (xml === undefined) throw new Error(`The sheet "${name}" is missing. Save it again.`);
      grids.push(gridOf(name, xml, workbook));
    }
    return grids;
  } catch (error) {
    throw unreadable(error);
  }
}

function elements(xml: string | undefined, wanted: string, within?: string): Attributes[] {
  const found: Attributes[] = [];
  let inside = within === undefined;
  if (xml === undefined) return found;
  scanXml(xml, {
    open(name, attributes) {
      inside ||= name === within;
      if (inside && name === wanted) found.push(attributes);
    },
    text: () => undefined,
    close: (name) => void (inside &&= name !== within),
  });
  return found;
}

function formatsIn(styles: string | undefined): Workbook['formats'] {
  const custom = elements(styles, 'numFmt', 'numFmts');
  const codes = new Map(custom.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  return elements(styles, 'xf', 'cellXfs').map(({ numFmtId = '0' }) =>
    numberFormat(numFmtId, codes.get(numFmtId)),
  );
}

/** Calls `close` with the text of the cell or string that ends, less formulas and phonetic aids. */
function scanValues(
  xml: string,
  open: (name: string, attributes: Attributes) => void,
  close: (name: string, value: string) => void,
): void {
  let value = '';
  let inValue = false;
  let inAid = false;
  scanXml(xml, {
    open(name, attributes) {
      if (name === 'c' || name === 'si') value = '';
      inAid ||= name === 'rPh';
      inValue = !inAid && (name === 'v' || name === 't');
      open(name, attributes);
    },
    text(text) {
      if (inValue) value += text;
    },
    close(name) {
      inValue = false;
      inAid &&= name !== 'rPh';
      close(name, value);
    },
  });
}

function sharedStrings(xml = '<sst/>'): string[] {
  const strings: string[] = [];
  scanValues(
    xml,
    () => undefined,
    (name, value) => void (name === 'si' && strings.push(unescapeText(value))),
  );
  return strings;
}

/** Carries what a row's reader threw past the XML parser's own errors. */
class Interruption extends Error {}

function gridOf(sheet: string, xml: string, workbook: Workbook): Grid {
  const top: string[][] = [];
  try {
    scanRows(xml, workbook, (cells, rowNumber) => {
      if (rowNumber > HEADING_WITHIN_ROWS) throw new Interruption();
      while (top.length < rowNumber - 1) top.push([]);
      top.push(cells);
    });
  } catch (error) {
    if (!(error instanceof Interruption)) throw error;
  }

  function read(fromRow: number, onRow: OnRow): void {
    try {
      scanRows(xml, workbook, (cells, rowNumber) => {
        try {
          if (rowNumber >= fromRow) onRow(cells, rowNumber);
        } catch (cause) {
          throw new Interruption('', { cause });
        }
      });
    } catch (error) {
      throw error instanceof Interruption ? error.cause : unreadable(error);
    }
  }
  return { sheet, top, read };
}

function scanRows(xml: string, workbook: Workbook, onRow: OnRow): void {
  let cells: string[] = [];
  let cell: Attributes = {};
  let rowNumber = 0;
  let column = -1;
  let characters = 0;
  const open = (name: string, attributes: Attributes): void => {
    if (name === 'c') {
      cell = attributes;
      column = cell.r === undefined ? column + 1 : columnOf(cell.r);
    } else if (name === 'row') {
      rowNumber = Math.max(rowNumber + 1, parseInt(attributes.r ?? '') || 0);
      cells = [];
      column = -1;
    }
  };
  scanValues(xml, open, (name, value) => {
    if (name === 'row') onRow(cells, rowNumber);
    if (name !== 'c' || value === '') return;
    const text = textOf(cell, value, workbook);
    if (text === undefined || column < cells.length || column >= MOST_COLUMNS) {
      throw new Error(`A cell of row ${rowNumber} is damaged. Save it again.`);
    }
    characters += text.length;
    if (characters > MOST_CHARACTERS) throw new Error('A sheet holds over 250 MB of text.');
    while (cells.length < column) cells.push('');
    cells.push(text);
  });
}

function textOf({ t = 'n', s }: Attributes, value: string, workbook: Workbook): string | undefined {
  if (t === 's') return workbook.strings[Number(value)];
  if (t === 'b') return value === '1' || value === 'true' ? 'TRUE' : 'FALSE';
  if (t !== 'n' || !Number.isFinite(Number(value))) return unescapeText(value);
  return (workbook.formats[Number(s ?? 0)] ?? numberFormat('0'))(Number(value));
}
