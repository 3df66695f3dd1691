import { format, getFormatFromId, getFormatInfo, isValidFormat } from 'numfmt';
import { fromSymbolFont } from '../../domain/symbol-font.js';

/** The file does not say how these two show, since that follows the reader's region. */
const REGIONAL = new Map([
  [14, 'yyyy-mm-dd'],
  [22, 'yyyy-mm-dd h:mm'],
]);
const LAST_BUILT_IN = 58;
const LONGEST_CODE = 255;
const DAYS_TO_1904 = 1462;

export interface NumberFormat {
  shown: (value: number) => string;
  /** With nothing rounded away, and a date as 2024-01-31 14:30:00. */
  exact: (value: number) => string;
}

/** Excel itself keeps 15 digits, so that 0.1 + 0.2 is 0.3. */
const inFull = (value: number): string => String(Number(value.toPrecision(15)));

/** "General" shows as many digits as its column has room for, so all are kept. */
export const GENERAL: NumberFormat = { shown: inFull, exact: inFull };

export function numberFormat(id: number, own: string | undefined, from1904: boolean): NumberFormat {
  const code = own ?? REGIONAL.get(id) ?? (id <= LAST_BUILT_IN ? getFormatFromId(id) : '');
  if (!code || /^(general|@)$/i.test(code) || code.length > LONGEST_CODE || !isValidFormat(code)) {
    return GENERAL;
  }
  const { isDate, isPercent, type } = getFormatInfo(code);
  const shift = from1904 && isDate && type !== 'time' ? DAYS_TO_1904 : 0;
  const as = (pattern: string, value: number): string =>
    format(pattern, value + shift, { throws: false, nbsp: false }).replace(/ +/g, ' ');
  return {
    shown: (value) => as(code, value),
    exact(value) {
      if (isDate) return as('yyyy-mm-dd hh:mm:ss', value);
      return isPercent ? `${inFull(value * 100)}%` : inFull(value);
    },
  };
}

export interface Font {
  name?: string;
  /** "superscript", "subscript" or "baseline". */
  position?: string;
}

/** A stretch of a cell's text. Without a font of its own it has the cell's. */
export interface Run {
  text: string;
  font?: Font;
}

const SCRIPTABLE = '0123456789+-−';
const SCRIPTS = new Map([
  ['superscript', { small: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻', tex: '^' }],
  ['subscript', { small: '₀₁₂₃₄₅₆₇₈₉₊₋₋', tex: '_' }],
]);

/** Raised and lowered text is in Unicode's small figures where they suffice, and else in TeX. */
function shownIn(stored: string, { name, position = '' }: Font): string {
  const text = name === undefined ? stored : fromSymbolFont(stored, name);
  const script = SCRIPTS.get(position);
  const core = script ? text.trim() : '';
  if (!script || /^(st|nd|rd|th|[®™°]|)$/.test(core)) return text;
  const small = [...core].map((character) => script.small[SCRIPTABLE.indexOf(character)]);
  const tex = `\\(${script.tex}{${core.replace(/[#$%&_{}]/g, '\\$&')}}\\)`;
  return text.replace(core, () => (small.includes(undefined) ? tex : small.join('')));
}

export function textOf(runs: Run[], cellFont: Font): string {
  let text = '';
  for (const run of runs) text += shownIn(run.text, run.font ?? cellFont);
  return text;
}

/** Characters that XML cannot hold are stored as `_x000D_`. */
export function unescapeText(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
}

/** 0 for "A7", 27 for "AB7". */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) {
    column = column * 26 + reference.charCodeAt(at) - 64;
  }
  return column - 1;
}
