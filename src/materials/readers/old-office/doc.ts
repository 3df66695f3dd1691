// The runs of a Word 97-2003 file. Names and offsets are those of [MS-DOC].
import { fromSymbolFont } from '../../../domain/symbol-font.js';
import { MARKS } from '../../passages/marks.js';
import type { StoredRun } from './corrections.js';

const FIB = { nFib: 0x2, flags: 0xa, plcfBteChpx: 0xfa, sttbfFfn: 0x112, clx: 0x1a2 };
const SPRM = {
  deleted: 0x0800,
  bold: 0x0835,
  italic: 0x0836,
  hidden: 0x083c,
  script: 0x2a48,
  font: 0x4a4f,
  symbol: 0x6a09,
};
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];
const PAGE_BYTES = 512;
const WORD_97 = 0xc1;
const [FIELD_START, FIELD_RESULT, FIELD_END] = ['\x13', '\x14', '\x15'];

type Properties = Map<number, Buffer>;

function fontNames(table: Buffer): string[] {
  const names: string[] = [];
  for (let at = 4; at < table.length; at += table[at]! + 1) {
    names.push(table.toString('utf16le', at + 40, at + 1 + table[at]!).split('\0', 1)[0]!);
  }
  return names;
}

function propertiesAt(page: Buffer, start: number): Properties {
  const properties: Properties = new Map();
  const list = start === 0 ? Buffer.alloc(0) : page.subarray(start + 1, start + 1 + page[start]!);
  for (let at = 0; at + 2 < list.length;) {
    const sprm = list.readUInt16LE(at);
    const end = at + 2 + (OPERAND_BYTES[sprm >> 13] || list[at + 2]! + 1);
    properties.set(sprm, list.subarray(at + 2, end));
    at = end;
  }
  return properties;
}

/** The stretches of the main stream that are formatted alike, in order. */
function formatting(main: Buffer, index: Buffer): { end: number; properties: Properties }[] {
  const count = (index.length - 4) >> 3;
  return Array.from({ length: count }, (_, entry) => {
    const offset = (index.readUInt32LE(4 * (count + 1 + entry)) & 0x3fffff) * PAGE_BYTES;
    const page = main.subarray(offset, offset + PAGE_BYTES);
    const runs = page.readUInt8(PAGE_BYTES - 1);
    return Array.from({ length: runs }, (_, run) => ({
      end: page.readUInt32LE(4 * (run + 1)),
      properties: propertiesAt(page, 2 * page.readUInt8(4 * (runs + 1) + run)),
    }));
  }).flat();
}

/** Where the text lies in the main stream, in reading order. */
function pieces(clx: Buffer): { start: number; end: number; encoding: string }[] {
  let at = 0;
  while (clx[at] === 1) at += 3 + clx.readUInt16LE(at + 1);
  const table = clx.subarray(at + 5);
  const count = Math.floor((table.length - 4) / 12);
  return Array.from({ length: count }, (_, piece) => {
    const length = table.readUInt32LE(4 * piece + 4) - table.readUInt32LE(4 * piece);
    const place = table.readUInt32LE(4 * (count + 1) + 8 * piece + 2);
    const start = (place & 0x3fffffff) >> 1;
    return place & 0x40000000
      ? { start, end: start + length, encoding: 'windows-1252' }
      : { start: place, end: place + 2 * length, encoding: 'utf-16le' };
  });
}

export function docRuns(stream: (name: string) => Buffer): StoredRun[] {
  const main = stream('WordDocument');
  if (main.readUInt16LE(FIB.nFib) < WORD_97 - 1) throw new Error('it is from before Word 97');
  const table = stream(main.readUInt16LE(FIB.flags) & 0x200 ? '1Table' : '0Table');
  const part = (field: number): Buffer =>
    table.subarray(main.readUInt32LE(field)).subarray(0, main.readUInt32LE(field + 4));
  const fonts = fontNames(part(FIB.sttbfFfn));
  const stretches = formatting(main, part(FIB.plcfBteChpx));
  const runs: StoredRun[] = [];
  /** For each open field, whether its instruction is being read, as against its result. */
  const fields: boolean[] = [];

  function add(stored: string, properties: Properties): void {
    const isOn = (sprm: number): boolean => ((properties.get(sprm)?.[0] ?? 0) & 1) === 1;
    const fontAt = (operand?: Buffer): string => (operand && fonts[operand.readUInt16LE()]) ?? '';
    const symbol = properties.get(SPRM.symbol);
    if (stored === FIELD_START) fields.push(true);
    else if (stored === FIELD_RESULT) fields.splice(-1, 1, false);
    else if (stored === FIELD_END) fields.pop();
    else if (fields.at(-1)) {
      if (/^\s*(EMBED|EQ|SYMBOL)\b/i.test(stored)) runs.push({ stored: '', text: MARKS.object });
    } else if (['\r', '\v', '\f', '\x07'].includes(stored)) runs.push({ stored: '\r', text: '' });
    else if (stored === '\x1e') runs.push({ stored: '-', text: '-' });
    else if (!/^[^\P{Cc}\t]$/u.test(stored) && !isOn(SPRM.deleted)) {
      const shown = symbol
        ? fromSymbolFont(symbol.toString('utf16le', 2).repeat(stored.length), fontAt(symbol))
        : fromSymbolFont(stored, fontAt(properties.get(SPRM.font)));
      const script = ([undefined, 'sup', 'sub'] as const)[properties.get(SPRM.script)?.[0] ?? 0];
      const text = isOn(SPRM.hidden) ? '' : shown;
      runs.push({ stored, text, script, bold: isOn(SPRM.bold), italic: isOn(SPRM.italic) });
    }
  }

  for (const { start, end, encoding } of pieces(part(FIB.clx))) {
    const decoder = new TextDecoder(encoding);
    let position = stretches.findIndex((stretch) => stretch.end > start);
    for (let at = start; at < end && stretches[position]; position++) {
      const { end: until, properties } = stretches[position]!;
      // Node's decoder for Windows-1252 is right only when it streams.
      const text = decoder.decode(main.subarray(at, Math.min(until, end)), { stream: true });
      for (const stored of text.match(/\p{Cc}|\P{Cc}+/gu) ?? []) add(stored, properties);
      at = Math.max(at, until);
    }
  }
  return runs;
}
