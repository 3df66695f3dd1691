// Rows as the bytes that spreadsheets and people leave them in.
import { stringify } from 'csv-stringify/sync';
import { strToU8, zipSync } from 'fflate';
import { readResponses } from '#itemwise/formats/past-results/read';

export const csv = (rows, options) => Buffer.from(stringify([...rows], options));

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const columnName = (at) =>
  (at < 26 ? '' : columnName(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26));

/** A workbook of sheets given as XML, with any further parts. */
export function workbook(sheets, parts = {}) {
  const each = (write) => Object.keys(sheets).map(write).join('');
  const files = {
    'workbook.xml': `<workbook xmlns:r="r"><sheets>${each((name, at) => `<sheet name="${name}" r:id="r${at}"/>`)}</sheets></workbook>`,
    '_rels/workbook.xml.rels': `<Relationships>${each((_, at) => `<Relationship Id="r${at}" Target="worksheets/${at}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, at) => [
        `worksheets/${at}.xml`,
        `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
      ]),
    ),
    ...parts,
  };
  const entries = Object.entries(files).map(([name, xml]) => [`xl/${name}`, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1, mtime: '2026-01-01' }));
}

/** As Excel saves it: text is shared, and empty cells are not stored. */
export function xlsx(rows, others = {}) {
  const strings = new Map();
  const cell = (value, place) => {
    if (value === '') return '';
    if (typeof value === 'number') return `<c r="${place}"><v>${value}</v></c>`;
    if (typeof value === 'boolean') return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
    if (!strings.has(value)) strings.set(value, strings.size);
    return `<c r="${place}" t="s"><v>${strings.get(value)}</v></c>`;
  };
  const sheet = (all) =>
    Array.from(all, (row, at) => {
      const cells = row.map((value, column) => cell(value, `${columnName(column)}${at + 1}`));
      return `<row r="${at + 1}">${cells.join('')}</row>`;
    }).join('');
  const named = Object.entries({ ...others, Results: rows });
  const sheets = Object.fromEntries(named.map(([name, all]) => [name, sheet(all)]));
  const shared = [...strings.keys()].map((text) => `<si><t>${escaped(text)}</t></si>`);
  return workbook(sheets, { 'sharedStrings.xml': `<sst>${shared.join('')}</sst>` });
}

const withCells = (rows, change) => rows.map((row) => row.map(change));
const withHeadings = ([headings, ...rest], change) => [headings.map(change), ...rest];
const decimalComma = (cell) =>
  typeof cell === 'number' ? cell.toFixed(2).replace('.', ',') : cell;
const titled = (rows) => [['Student results, week 3'], [], ['Name:', 'Midterm'], ...rows];

function withNotes([headings, ...rest]) {
  const notes = rest.map((row, at) => [...row, at % 2 ? 'Came late,\r\nsaid "sorry"' : '']);
  return [[...headings, 'Notes'], ...notes];
}

function asBooleans([headings, ...rest]) {
  const isMark = (at) => /^(Q\d+|correct)$/.test(headings[at]);
  const marks = withCells(rest, (cell, at) =>
    isMark(at) && [0, 1].includes(cell) ? !!cell : cell,
  );
  return [headings, ...marks];
}

export const SAVED_FORMS = {
  'semicolons and decimal commas': (rows) => csv(withCells(rows, decimalComma), { delimiter: ';' }),
  tabs: (rows) => csv(rows, { delimiter: '\t' }),
  'a byte order mark and CRLF': (rows) =>
    csv(rows, { bom: true, record_delimiter: 'windows', quoted_match: /\n/ }),
  'Excel’s Unicode text': (rows) =>
    Buffer.from(`\uFEFF${csv(rows, { delimiter: '\t' })}`, 'utf16le'),
  'titles above the headings': (rows) => csv(titled(rows)),
  'empty rows': (rows) =>
    csv(rows.flatMap((row, at) => (at % 7 ? [row] : [[], row, row.map(() => '')]))),
  'headings in capitals, with spaces': (rows) =>
    csv(withHeadings(rows, (one) => ` ${one.toUpperCase()} `)),
  'the first two columns last': (rows) => csv(rows.map((row) => [...row.slice(2), row[1], row[0]])),
  'rows in reverse': ([headings, ...rest]) => csv([headings, ...rest.toReversed()]),
  'TRUE and FALSE': (rows) =>
    csv(asBooleans(rows), { cast: { boolean: (is) => (is ? 'TRUE' : 'FALSE') } }),
  'quoted cells that span lines': (rows) => csv(withNotes(rows)),
  xlsx: (rows) => xlsx(rows),
  'xlsx with a cover sheet, titles and booleans': (rows) =>
    xlsx(titled(asBooleans(rows)), { Cover: [['Geology 101']] }),
};

export const table = (content, name = 'results.csv') => ({ name, bytes: Buffer.from(content) });

/** What is read of a file: `marks` has each student's answers, as "Q1+ Q2-". */
export async function read(content, { key, superscore = false, roles } = {}) {
  const files = { responses: table(content), key: key && table(key, 'key.csv'), superscore, roles };
  const marks = {};
  const file = await readResponses(files, ({ student, responses }) => {
    const own = responses.map(({ item, correct }) => item + (correct ? '+' : '-')).join(' ');
    marks[student] = student in marks ? `${marks[student]} | ${own}` : own;
  });
  const leftOut = file.leftOut.map(({ what, first, reason }) => `${what} ${first}: ${reason}`);
  return { ...file, marks, leftOut };
}
