// Lists, tables and code as Markdown.
import { MAX_TEXT_LENGTH } from '../../../domain/sizes.js';
import { attribute, childrenOf, named, type HtmlNode } from './dom.js';
import { MAYBE_ESCAPE } from './escapes.js';

export const block = (text: string): string => `\n\n${text}\n\n`;

function codeText(node: HtmlNode): string {
  if (node.nodeName === '#text') return node.textContent.replaceAll('\u00A0', ' ');
  const inner = childrenOf(node).map(codeText).join('');
  return /^(BR|P|DIV)$/.test(node.nodeName) ? `${inner}\n` : inner;
}

const longestTicks = (code: string): number =>
  (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

export function fencedCode(node: HtmlNode): string {
  const code = codeText(node)
    .replace(/^\s*\n/, '')
    .trimEnd();
  const classes = [node, ...childrenOf(node)].map((one) => attribute(one, 'class')).join(' ');
  const fence = '`'.repeat(Math.max(3, longestTicks(code) + 1));
  return `${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ''}\n${code}\n${fence}`;
}

export function inlineCode(node: HtmlNode): string {
  const code = codeText(node).trim();
  const ticks = '`'.repeat(longestTicks(code) + 1);
  const pad = /^`|`$/.test(code) ? ' ' : '';
  return code && ticks + pad + code + pad + ticks;
}

const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

/** Options cite statements as "I and III" or "a only", so those labels must stay as they are. */
function lettering(list: HtmlNode, number: number): string | null {
  const style = /(lower|upper)-(alpha|latin|roman)/.exec(attribute(list, 'style'));
  const type = attribute(list, 'type');
  if ((!style && !/^[ai]$/i.test(type)) || number < 1 || number > 26) return null;
  const label = (style ? style[2] === 'roman' : /i/i.test(type))
    ? 'x'.repeat(number / 10) + ROMAN_UNITS[number % 10]
    : (number + 9).toString(36);
  return (style ? style[1] === 'upper' : /[AI]/.test(type)) ? label.toUpperCase() : label;
}

const numbers = new WeakMap<HtmlNode, number>();

export function listItem(content: string, item: HtmlNode): string {
  const list = item.parentNode!;
  const start = parseInt(attribute(item, 'value')) || numbers.get(list);
  const number = start ?? (Math.abs(parseInt(attribute(list, 'start'))) || 1);
  numbers.set(list, number + 1);
  const text = content.trim();
  const label = list.nodeName === 'OL' && lettering(list, number);
  if (label) return block(`${label}. ${text}`);
  const marker = list.nodeName === 'OL' ? `${number}. ` : '- ';
  return `\n${marker}${text.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;
}

const MAX_SPAN = 20;

const rowsOf = (node: HtmlNode): HtmlNode[] =>
  node.nodeName === 'TR' ? [node] : childrenOf(node).flatMap(rowsOf);
const cellsOf = (row: HtmlNode): HtmlNode[] => childrenOf(row).filter(named(/^T[DH]$/));

/** A table with one cell to a row only lays text out. */
export const hasColumns = (table: HtmlNode): boolean =>
  rowsOf(table).some((row) => cellsOf(row).length > 1);

/** A merged cell is repeated wherever it reaches, so that each row reads alone. Null if too long. */
export function tableMarkdown(table: HtmlNode, textOf: (cell: HtmlNode) => string): string | null {
  const rows = rowsOf(table);
  const grid = rows.map((): (string | undefined)[] => []);
  let length = 0;
  for (const [top, row] of rows.entries()) {
    let column = 0;
    for (const cell of cellsOf(row)) {
      const span = (name: string): number =>
        Math.min(MAX_SPAN, Math.max(1, parseInt(attribute(cell, name)) || 1));
      const text = textOf(cell).replaceAll(`${MAYBE_ESCAPE}|`, '|').replaceAll('|', '\\|');
      length += (text.length + 3) * span('rowspan') * span('colspan');
      if (length > MAX_TEXT_LENGTH) return null;
      while (grid[top]![column] !== undefined) column++;
      for (const covered of grid.slice(top, top + span('rowspan'))) {
        for (let step = 0; step < span('colspan'); step++) covered[column + step] = text;
      }
    }
  }
  const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
  const [head = [], ...body] = grid;
  const header = Array.from({ length: width }, (_, column) => head[column]);
  return [header, header.map(() => '---'), ...body]
    .map((cells) => `| ${Array.from(cells, (cell) => cell ?? '').join(' | ')} |`)
    .join('\n');
}
