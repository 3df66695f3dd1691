// The library that reads RTF ignores fonts, raised text and hidden text, so these are spelled out first.
import { fromSymbolFont, isSymbolFont } from '../../../domain/symbol-font.js';
import { MARKS } from '../../passages/marks.js';

const TOKEN = /\\([a-z]+)(-?\d+)? ?|\\'([\da-f]{2})|\\[^]|[{}]|[\r\n]+|[^\\{}\r\n]+/gi;
const FONT = /\\f(\d+)(?:\\[a-z]+-?\d* ?|\s|\{[^{}]{0,200}\}){0,20}([^;{}\\]{1,60})[;{]/g;
const NOT_TEXT =
  /^(fonttbl|colortbl|stylesheet|info|pict|listtext|pntext|listtable|fldinst|object)$/;

/** Noncharacters that carry these tags through the library. */
const TAGS = ['<sup>', '</sup>', '<sub>', '</sub>'];
const FIRST_TAG = 0xfde0;

const spelled = (text: string): string =>
  `{\\uc0${text.replace(/[^]/g, (unit) => `\\u${(unit.charCodeAt(0) << 16) >> 16} `)}}`;
const tag = (name: string): string => spelled(String.fromCharCode(FIRST_TAG + TAGS.indexOf(name)));

export const withRtfTags = (html: string): string =>
  html.replace(/[\uFDE0-\uFDE3]/g, (sign) => TAGS[sign.charCodeAt(0) - FIRST_TAG]!);

export function spelledOutRtf(rtf: string): string {
  const fonts = new Map<string, string>();
  for (const [, id = '', name = ''] of rtf.matchAll(FONT)) if (!fonts.has(id)) fonts.set(id, name);
  const plain = { font: '', script: '', hidden: false };
  let state = { ...plain, isText: true, standIns: 1 };
  const outer: (typeof state)[] = [];
  /** After \u come characters for programs that do not know Unicode. */
  let toSkip = 0;

  function obey(word: string, value: string | undefined): void {
    if (word === 'plain') Object.assign(state, plain);
    else if (word === 'f') state.font = fonts.get(value ?? '') ?? '';
    else if (word === 'v') state.hidden = value !== '0';
    else if (word === 'uc') state.standIns = Number(value);
    else if (/^(super|sub|nosupersub)$/.test(word))
      state.script = word === 'nosupersub' ? '' : word.slice(0, 3);
    else if (NOT_TEXT.test(word)) state.isText = false;
  }

  const marked = rtf.replace(/\{(?=(\\\*)?\\(object|mmath)\b)/g, `${spelled(MARKS.object)}{`);
  return marked.replace(TOKEN, (token, word?: string, value?: string, hex?: string) => {
    if (token === '{') outer.push({ ...state });
    else if (token === '}') state = outer.pop() ?? state;
    else if (token === '\\*') state.isText = false;
    else if (word && word !== 'u') obey(word, value);
    const isCharacters = word === 'u' || hex !== undefined || /^[^\\{}\r\n]/.test(token);
    const isSpecial = state.isText && (state.hidden || state.script || isSymbolFont(state.font));
    if (!isCharacters || !isSpecial) {
      if (!/^[\r\n]/.test(token)) toSkip = 0;
      return token;
    }
    const code = hex ? parseInt(hex, 16) : Number(value) & 0xffff;
    const stored = (word ?? hex) ? String.fromCharCode(code) : token;
    const text = word ? stored : stored.slice(toSkip);
    toSkip = word ? state.standIns : toSkip - (stored.length - text.length);
    if (state.hidden || text === '') return '{}';
    const inner =
      word || isSymbolFont(state.font)
        ? spelled(fromSymbolFont(text, state.font))
        : hex
          ? token
          : text;
    return state.script ? tag(`<${state.script}>`) + inner + tag(`</${state.script}>`) : inner;
  });
}
