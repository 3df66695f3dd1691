import { scanXml } from '../../archives/xml.js';
import { checkRoomFor, zipEntries } from '../../archives/zip.js';
import { messageOf } from '../../domain/problem.js';
import { FileFault, HEADING_WITHIN_ROWS, type Grid, type OnRow } from './grid.js';
import {
  columnOf,
  GENERAL,
  numberFormat,
  textOf,
  unescapeText,
  type Font,
  type NumberFormat,
  type Run,
} from './xlsx-cells.js';

const MOST_COLUMNS = 16_384;
const MOST_SHEETS = 100;
const LONGEST_FONT_NAME = 100;
/** Every cell can repeat one long shared string, so the zip's own limit does not bound the text. */
const MOST_CHARACTERS = 250_000_000;

type Attributes = Record<string, string | undefined>;

interface Workbook {
  strings: Run[][];
  styles: { numbers: NumberFormat; font: Font }[];
}

const PLAIN = { numbers: GENERAL, font: {} };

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
    const book = await part('workbook.xml');
    const sheets = elements(book, 'sheet').filter(({ state = 'visible' }) => state === 'visible');
    const from1904 = /^(1|true)$/.test(elements(book, 'workbookPr')[0]?.date1904 ?? '');
    if (sheets.length === 0) throw new Error('It has no sheets. Save it as xlsx or as CSV UTF-8.');
    if (sheets.length > MOST_SHEETS) throw new Error(`It has over ${MOST_SHEETS} sheets.`);
    const links = elements(await part('_rels/workbook.xml.rels'), 'Relationship');
    const workbook = {
      strings: sharedStrings(await part('sharedStrings.xml')),
      styles: stylesIn(await part('styles.xml'), from1904),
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

function noteFont(font: Font | undefined, name: string, { val }: Attributes): void {
  if (font && (name === 'name' || name === 'rFont')) font.name = val?.slice(0, LONGEST_FONT_NAME);
  if (font && name === 'vertAlign') font.position = val;
}

function stylesIn(xml: string | undefined, from1904: boolean): Workbook['styles'] {
  if (xml === undefined) return [];
  const fonts: Font[] = [];
  let inFonts = false;
  scanXml(xml, {
    open(name, attributes) {
      inFonts ||= name === 'fonts';
      if (inFonts && name === 'font') fonts.push({});
      if (inFonts) noteFont(fonts.at(-1), name, attributes);
    },
    text: () => undefined,
    close: (name) => void (inFonts &&= name !== 'fonts'),
  });
  const custom = elements(xml, 'numFmt', 'numFmts');
  const codes = new Map(custom.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  return elements(xml, 'xf', 'cellXfs').map(({ numFmtId = '0', fontId }) => ({
    numbers: numberFormat(Number(numFmtId), codes.get(numFmtId), from1904),
    font: fonts[Number(fontId)] ?? {},
  }));
}

/** Calls `close` with the text of the cell or string that ends, less formulas and phonetic aids. */
function scanValues(
  xml: string,
  open: (name: string, attributes: Attributes) => void,
  close: (name: string, runs: Run[]) => void,
): void {
  let runs: Run[] = [];
  let font: Font | undefined;
  let value: string | null = null;
  let inAid = false;
  scanXml(xml, {
    open(name, attributes) {
      if (name === 'c' || name === 'si') runs = [];
      if (name === 'rPr') font = {};
      noteFont(font, name, attributes);
      inAid ||= name === 'rPh';
      value = !inAid && (name === 'v' || name === 't') ? '' : null;
      open(name, attributes);
    },
    text(text) {
      if (value !== null) value += text;
    },
    close(name) {
      if (value) {
        // One exponent may be stored in pieces.
        const last = runs.at(-1);
        const alike =
          last && last.font?.name === font?.name && last.font?.position === font?.position;
        if (alike) last.text += unescapeText(value);
        else runs.push({ text: unescapeText(value), font });
      }
      value = null;
      if (name === 'r') font = undefined;
      inAid &&= name !== 'rPh';
      close(name, runs);
    },
  });
}

function sharedStrings(xml = '<sst/>'): Run[][] {
  const strings: Run[][] = [];
  scanValues(
    xml,
    () => undefined,
    (name, runs) => void (name === 'si' && strings.push(runs)),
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
      scanRows(xml, workbook, (cells, rowNumber, exact) => {
        try {
          if (rowNumber >= fromRow) onRow(cells, rowNumber, exact);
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
  let exact = cells;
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
      exact = cells = [];
      column = -1;
    }
  };
  scanValues(xml, open, (name, runs) => {
    if (name === 'row') onRow(cells, rowNumber, exact);
    if (name !== 'c' || runs.length === 0) return;
    const [text, value = text] = readCell(cell, runs, workbook);
    if (text === undefined || column < cells.length || column >= MOST_COLUMNS) {
      throw new Error(`A cell of row ${rowNumber} is damaged. Save it again.`);
    }
    characters += text.length;
    if (characters > MOST_CHARACTERS) throw new Error('A sheet holds over 250 MB of text.');
    if (value !== text && exact === cells) exact = [...cells];
    while (cells.length < column) cells.push('');
    while (exact.length < column) exact.push('');
    cells[column] = text;
    exact[column] = value!;
  });
}

/** What a cell shows and, if it is a number, its exact value. Nothing if it is damaged. */
function readCell({ t = 'n', s }: Attributes, runs: Run[], workbook: Workbook): string[] {
  const { numbers, font } = workbook.styles[Number(s ?? 0)] ?? PLAIN;
  const value = runs[0]!.text;
  if (t === 'b') return [value === '1' || value === 'true' ? 'TRUE' : 'FALSE'];
  if (t === 'n' && Number.isFinite(Number(value))) {
    const shown = numbers.shown(Number(value));
    return numbers === GENERAL ? [shown] : [shown, numbers.exact(Number(value))];
  }
  const text = t === 's' ? workbook.strings[Number(value)] : runs;
  return text ? [textOf(text, font)] : [];
}
