// The runs of a PowerPoint 97-2003 file. Names and numbers are those of [MS-PPT].
import { fromSymbolFont, isSymbolFont } from '../../../domain/symbol-font.js';
import type { StoredRun } from './corrections.js';

const ATOM = {
  textHeader: 3999,
  textChars: 4000,
  styleTextProp: 4001,
  textBytes: 4008,
  fontEntity: 4023,
  exOleObj: 4035,
};
const CONTAINER = 0xf;

/** The fields that may follow a mask, in order: the bits that say so, and the bytes taken. */
const PARAGRAPH_FIELDS = {
  bulletFlags: [0xf, 2],
  bulletChar: [0x80, 2],
  bulletFont: [0x10, 2],
  bulletSize: [0x40, 2],
  bulletColor: [0x20, 4],
  align: [0x800, 2],
  lineSpacing: [0x1000, 2],
  spaceBefore: [0x2000, 2],
  spaceAfter: [0x4000, 2],
  leftMargin: [0x100, 2],
  indent: [0x400, 2],
  tabSize: [0x8000, 2],
  tabStops: [0x100000, 2],
  fontAlign: [0x10000, 2],
  wrap: [0xe0000, 2],
  direction: [0x200000, 2],
};
const CHARACTER_FIELDS = {
  style: [0xffff, 2],
  font: [0x10000, 2],
  asianFont: [0x200000, 2],
  ansiFont: [0x400000, 2],
  symbolFont: [0x800000, 2],
  size: [0x20000, 2],
  color: [0x40000, 4],
  position: [0x80000, 2],
};

function styledRuns(text: string, styles: Buffer, fonts: Map<number, string>): StoredRun[] {
  let at = 0;
  const take = (bytes: number): number => styles.readIntLE((at += bytes) - bytes, bytes);
  function read(fields: Record<string, number[]>): Partial<Record<string, number>> {
    const mask = take(4);
    const values: Record<string, number> = {};
    for (const [name, [bits = 0, bytes = 0]] of Object.entries(fields)) {
      if (mask & bits) values[name] = take(bytes);
      if (name === 'tabStops') at += 4 * Math.max(0, values.tabStops ?? 0);
    }
    return values;
  }
  // The styles also cover the end of the last paragraph, which is not stored.
  for (let covered = 0; covered <= text.length && at < styles.length;) {
    covered += take(4);
    take(2);
    read(PARAGRAPH_FIELDS);
  }
  const runs: StoredRun[] = [];
  for (let start = 0; start < text.length;) {
    const length = at < styles.length ? Math.max(0, take(4)) : text.length;
    const {
      style = 0,
      font = -1,
      symbolFont = -1,
      position,
    } = at < styles.length ? read(CHARACTER_FIELDS) : {};
    const [letters, signs] = [fonts.get(font) ?? '', fonts.get(symbolFont) ?? ''];
    const parts = text
      .slice(start, (start += length))
      .match(/[\r\v]|[\uF020-\uF0FF]|[^\r\v\uF020-\uF0FF]+/g);
    for (const part of parts ?? []) {
      const stored = part.replace('\v', '\r');
      runs.push({
        stored,
        text: fromSymbolFont(
          stored,
          /\p{Co}/u.test(stored) && isSymbolFont(signs) ? signs : letters,
        ),
        bold: (style & 1) !== 0,
        italic: (style & 2) !== 0,
        script: position ? (position > 0 ? 'sup' : 'sub') : undefined,
      });
    }
  }
  return [...runs, { stored: '\r', text: '' }];
}

export interface PptRecord {
  head: number;
  type: number;
  start: number;
  end: number;
  /** Empty for a container, whose records simply follow its heading. */
  data: Buffer;
}

export function* recordsOf(stream: Buffer): Generator<PptRecord> {
  for (let at = 0; at + 8 <= stream.length;) {
    const [start, head, type] = [at, stream.readUInt16LE(at), stream.readUInt16LE(at + 2)];
    const end = at + 8 + stream.readUInt32LE(at + 4);
    at = (head & 0xf) === CONTAINER ? at + 8 : end;
    yield { head, type, start, end, data: stream.subarray(start + 8, at) };
  }
}

/** Charts and equations are embedded objects, which hold no text that is read. */
export function embedsObjects(stream: Buffer): boolean {
  for (const { type } of recordsOf(stream)) if (type === ATOM.exOleObj) return true;
  return false;
}

export function pptRuns(stream: Buffer): StoredRun[] {
  const fonts = new Map<number, string>();
  const texts: { text: string; styles: Buffer }[] = [];
  for (const { head, type, data } of recordsOf(stream)) {
    const last = texts.at(-1);
    if (type === ATOM.fontEntity)
      fonts.set(head >> 4, data.toString('utf16le', 0, 64).split('\0', 1)[0]!);
    else if (type === ATOM.textHeader) texts.push({ text: '', styles: Buffer.alloc(0) });
    else if (last && type === ATOM.styleTextProp) last.styles = data;
    else if (last && type === ATOM.textChars) last.text = data.toString('utf16le');
    else if (last && type === ATOM.textBytes) last.text = data.toString('latin1');
  }
  return texts.flatMap(({ text, styles }) => styledRuns(text, styles, fonts));
}
