import type { Run } from '../../passages/inline.js';
import { inReadingOrder, isRightToLeft, withBracketsTurned } from './direction.js';

/** Text drawn in one go. `y` is its baseline, measured down from the top of the page. */
export interface Fragment extends Run {
  x: number;
  y: number;
  width: number;
  size: number;
  /** Its text has the spaces on either side of it, so a gap there is none. */
  spaced?: boolean;
}

export interface Line {
  /** The stretches between wide gaps; more than one suggests a table row. */
  cells: Run[][];
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
}

/** The font size that most of the characters have. */
export function usualSize(pieces: { text: string; size: number }[]): number {
  const characters = new Map<number, number>();
  for (const { text, size } of pieces) {
    const rounded = Math.round(size * 2) / 2;
    characters.set(rounded, (characters.get(rounded) ?? 0) + text.length);
  }
  return [...characters].sort((left, right) => right[1] - left[1])[0]?.[0] ?? 0;
}

/** Groups fragments into lines in the order they are drawn, which keeps columns apart. */
export function linesOf(fragments: Fragment[]): Line[] {
  const groups: Fragment[][] = [];
  let anchor: Fragment | undefined;
  for (const fragment of fragments.filter(({ text }) => text !== '')) {
    const blank = fragment.text.trim() === '';
    const reach = 0.6 * Math.max(fragment.size, anchor?.size ?? 0);
    if (anchor && Math.abs(fragment.y - anchor.y) < reach) {
      groups.at(-1)?.push(fragment);
      if (!blank && fragment.size > anchor.size) anchor = fragment;
    } else if (!blank) {
      groups.push([fragment]);
      anchor = fragment;
    }
  }
  return groups.map(toLine);
}

/** TeX's older fonts draw an accent and then the letter under it. */
const ACCENTS: Record<string, string> = {
  '´': '\u0301',
  '¨': '\u0308',
  '˜': '\u0303',
  ˆ: '\u0302',
};

function spelled(text: string): string {
  return text
    .replace(/-\u00AD?‐/g, '-')
    .replace(/[\uFB00-\uFDFF\uFE70-\uFEFC\u2F00-\u2FDF\u{1D400}-\u{1D7FF}]/gu, (shaped) =>
      shaped.normalize('NFKC'),
    )
    .replace(
      /([´¨˜ˆ])([aeiouınAEIOUN])/g,
      (_, accent: string, letter: string) => letter.replace('ı', 'i') + ACCENTS[accent],
    );
}

function toLine(drawn: Fragment[]): Line {
  const inked = drawn.filter(({ text }) => text.trim() !== '');
  const size = usualSize(inked);
  const y = inked.find((fragment) => Math.abs(fragment.size - size) < 0.5)?.y ?? 0;
  const rightToLeft = isRightToLeft(inked.map(({ text }) => text).join(''));
  const cells: Run[][] = [];
  let previous: Fragment | undefined;
  for (const fragment of rightToLeft ? inReadingOrder(drawn) : drawn) {
    const { text, x, width, bold, italic, code } = fragment;
    if (text.trim() === '') {
      cells.at(-1)?.push({ text: ' ' });
      continue;
    }
    const gap = previous ? Math.max(x - previous.x - previous.width, previous.x - x - width) : 0;
    if (!previous || gap > 1.2 * size) cells.push([]);
    else if (gap > 0.2 * size && !fragment.spaced && !previous.spaced)
      cells.at(-1)?.push({ text: ' ' });
    const shifted = previous && fragment.size < 0.85 * size && Math.abs(fragment.y - y) > size / 10;
    const script = shifted ? (fragment.y < y ? 'sup' : 'sub') : undefined;
    cells.at(-1)?.push({ text: spelled(text), bold, italic, code, script });
    previous = fragment;
  }
  return {
    cells: rightToLeft ? cells.map(withBracketsTurned) : cells,
    text: cells
      .map((runs) => runs.map(({ text }) => text).join(''))
      .join(' ')
      .replace(/\s+/g, ' ')
      .trim(),
    left: inked.reduce((least, { x }) => Math.min(least, x), Infinity),
    right: inked.reduce((most, { x, width }) => Math.max(most, x + width), 0),
    y,
    size,
  };
}
