// The HTML that the readers of office files write.
import { escapeHtml } from '../../../domain/plain-text.js';
import { htmlBlocks, parseHtml } from '../../passages/html-blocks.js';
import { MONOSPACED, type Run } from '../../passages/inline.js';

/** A run of a paragraph. `block` is what is anchored there and follows it: a text box, a footnote. */
export interface Piece extends Run {
  font?: string;
  block?: string;
}

export interface Role {
  heading?: number;
  /** An empty label is a bullet. Levels count from 0. */
  item?: { level: number; label: string };
}

export const formula = (tex: string, displayed: boolean): Piece => ({
  text: tex.trim() && (displayed ? ` \\[${tex.trim()}\\] ` : `\\(${tex.trim()}\\)`),
});

function runHtml({ text, bold, italic, script }: Run): string {
  return [bold && 'b', italic && 'i', script].reduce<string>(
    (html, tag) => (tag ? `<${tag}>${html}</${tag}>` : html),
    escapeHtml(text).replaceAll('\n', '<br>'),
  );
}

/** Courier alone is no sign of code, as whole handouts are set in it, so long lines stay prose. */
function isCode(pieces: Piece[], text: string): boolean {
  const inked = pieces.filter((piece) => piece.text.trim() !== '');
  const typed = inked.every(({ font = '', script }) => MONOSPACED.test(font) && !script);
  return inked.length > 0 && typed && text.split('\n').every((line) => line.length <= 100);
}

export function paragraphHtml(pieces: Piece[], { heading, item }: Role = {}): string {
  const text = pieces.map((piece) => piece.text).join('');
  const inner = pieces.map(runHtml).join('');
  const after = pieces.map(({ block = '' }) => block).join('');
  if (text.trim() === '') return after;
  if (heading) return `<h${Math.min(6, heading)}>${inner}</h${Math.min(6, heading)}>${after}`;
  if (item) {
    const number = /^([1-9]\d*)[.)]?$/.exec(item.label)?.[1];
    const label = number ? '' : escapeHtml(`${item.label} `);
    return `<li value="${number ?? ''}" aria-level="${item.level + 1}">${label}${inner}</li>${after}`;
  }
  return (isCode(pieces, text) ? `<pre>${escapeHtml(text)}</pre>` : `<p>${inner}</p>`) + after;
}

export const cellHtml = (
  inner: string,
  columns?: string | number,
  rows?: string | number,
): string => `<td colspan="${Number(columns) || 1}" rowspan="${Number(rows) || 1}">${inner}</td>`;

export const tableHtml = (rows: string[][]): string =>
  `<table>${rows.map((cells) => `<tr>${cells.join('')}</tr>`).join('')}</table>`;

export const blocksOf = (html: string): string[] =>
  htmlBlocks(parseHtml(html.replaceAll('</pre><pre>', '\n')));
