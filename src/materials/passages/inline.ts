import { UNREAD_SIGN } from '../../domain/symbol-font.js';
import { MATHS } from '../words.js';

/** A stretch of text in one style. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  code?: boolean;
  script?: 'sub' | 'sup';
}

export const MONOSPACED = /mono(?!type)|courier|consol|menlo|monaco|typewriter|(cm|sf|ec)tt/i;

const BULLET = /^(?:[∗•◦▪▫■□●○‣▶►➢➤✓✔❖❑❒❍◆◻⬧⬥⧫\uF020-\uF0FF] ?|(?:[-–—·]|\\?\*) )/;
export const LIST_MARKER = new RegExp(`${BULLET.source}|^\\(?(?:\\d{1,2}|[a-zA-Z])[.)] `);

/** Turns a typed or printed bullet into Markdown's. */
export const withListMarker = (line: string): string => line.replace(BULLET, '- ');

const MATHS_OR_MARKUP = new RegExp(
  `(${MATHS.source})|\\\\(?=[!-/:-@[-\`{-~])|\`|(?<! )\\*|\\*(?! )|(?<![\\w])_{1,2}(?=[^\\s_])|\\](?=\\()`,
  'g',
);

/** Escapes only what Markdown would misread, so that the text still reads well as it is. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(MATHS_OR_MARKUP, (found, maths?: string) => maths ?? found.replace(/./g, '\\$&'))
    .replace(/^(#+ |>)/, '\\$1');
}

export function fenced(code: string, language = ''): string {
  const fence = code.includes('```') ? '~~~~' : '```';
  const body = code.replace(/^\s*\n/, '').trimEnd();
  return body === '' ? '' : `${fence}${/^[\w+#-]*/.exec(language)?.[0]}\n${body}\n${fence}`;
}

const SCRIPTS = { sub: '₀₁₂₃₄₅₆₇₈₉₊₋₋₋', sup: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻' };
const SCRIPTABLE = '0123456789+-−–';

function scripted(text: string, script: 'sub' | 'sup'): string {
  const core = text.trim();
  if (!/^[\p{L}\p{N}+−–=,./() -]{1,24}$/u.test(core) || /^(st|nd|rd|th)$/.test(core)) return text;
  const small = [...core].map((character) => SCRIPTS[script][SCRIPTABLE.indexOf(character)]);
  const tex = `\\(${script === 'sub' ? '_' : '^'}{${core}}\\)`;
  return text.replace(core, small.includes(undefined) ? tex : small.join(''));
}

/** Joins neighbours that `same` accepts. Spaces have no style of their own. */
function merged(runs: Run[], same: (left: Run, right: Run) => boolean): Run[] {
  const joined: Run[] = [];
  for (const run of runs) {
    const last = joined.at(-1);
    if (last && (same(last, run) || (run.text.trim() === '' && !last.script))) {
      last.text += run.text;
    } else joined.push({ ...run });
  }
  return joined;
}

const marksOf = ({ bold, italic, code }: Run): string =>
  code ? '`' : (bold ? '**' : '') + (italic ? '*' : '');

const INVISIBLE = /[\u00AD\u200B\uFEFF]|(?!\s)\p{Cc}/gu;
/** Signs that only their own font can tell. */
const PRIVATE = /\p{Co}/gu;

const LETTER_BEFORE_SCRIPT = /(?<![\p{L}\\])([a-zA-Z])\\\((?=[_^])/gu;

/** One line of Markdown. */
export function inlineMarkdown(runs: Run[]): string {
  const levelled = merged(
    runs,
    (left, right) => left.script !== undefined && left.script === right.script,
  ).map(({ script, ...run }) => (script ? { ...run, text: scripted(run.text, script) } : run));
  return merged(levelled, (left, right) => marksOf(left) === marksOf(right))
    .map((run) => {
      const text = run.text
        .replace(INVISIBLE, '')
        .replace(PRIVATE, UNREAD_SIGN)
        .replace(/\s+/g, ' ')
        .normalize();
      if (run.code) return text.replace(/\S(.*\S)?/, text.includes('`') ? '`` $& ``' : '`$&`');
      const marks = marksOf(run);
      const escaped = escapeMarkdown(text.replace(/\$\$([^$]+)\$\$/g, '\\[$1\\]'));
      if (marks === '' || !/[\p{L}\p{N}]/u.test(text.replace(MATHS, ''))) return escaped;
      // Marks that touch spaces or outer punctuation would not be read as emphasis.
      return escaped.replace(/^([ ,.:;]*)(.*[^ ,.:;])/, `$1${marks}$2${marks}`);
    })
    .join('')
    .replace(/ {2,}/g, ' ')
    .replace(LETTER_BEFORE_SCRIPT, '\\($1')
    .trim();
}

export function markdownTable(rows: string[][]): string {
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const [head, ...body] = rows;
  if (!head) return '';
  const header = Array.from({ length: width }, (_, column) => head[column] ?? '');
  return [header, header.map(() => '---'), ...body].map(line).join('\n');
}
