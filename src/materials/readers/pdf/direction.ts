// Hebrew and Arabic lines are drawn from the left, and their brackets in mirror image.
import type { Run } from '../../passages/inline.js';
import { MARKS } from '../../passages/marks.js';
import type { Glyph } from './drawing.js';
import type { Fragment } from './lines.js';

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u;
const [OPENING, CLOSING] = ['([{', ')]}'];

export function isRightToLeft(text: string): boolean {
  if (!RIGHT_TO_LEFT.test(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length >= letters.length / 3;
}

const lettersOf = (text: string): string[] => [...text].filter((one) => RIGHT_TO_LEFT.test(one));

/**
 * PDF.js turns a line round letter by letter, and so also the letters that share a glyph: لا, "no",
 * becomes ال, "the". The result is to be given a font's text in the order in which it is drawn.
 */
export function sharedGlyphRestorer(drawn: Glyph[]): (text: string) => string {
  const glyphs = drawn.map(({ unicode }) => lettersOf(unicode.normalize('NFKC')));
  if (glyphs.every((letters) => letters.length < 2)) return (text) => text;
  const stored = glyphs.flat().join('');
  const visual = glyphs.flatMap((letters) => letters.toReversed()).join('');
  let position = 0;
  return (text) => {
    const plain = text.replace(/[\uFB1D-\uFDFF\uFE70-\uFEFC]/g, (form) => form.normalize('NFKC'));
    const letters = lettersOf(plain).reverse().join('');
    if (letters === '') return text;
    const start = stored.indexOf(letters, position);
    if (start < 0) return text + MARKS.letters;
    position = start + letters.length;
    let next = position;
    return plain.replace(new RegExp(RIGHT_TO_LEFT, 'gu'), () => visual[--next]!);
  };
}

/** From the right, except that a stretch of Latin letters or digits still runs from the left. */
export function inReadingOrder(drawn: Fragment[]): Fragment[] {
  const ordered: Fragment[] = [];
  let stretch: Fragment[] = [];
  let ending = '';
  const isLatin = ({ text }: Fragment): boolean => /[\p{L}\p{N}]/u.test(text);
  function endStretch(): void {
    const [first, last] = [stretch.findIndex(isLatin), stretch.findLastIndex(isLatin)];
    for (const [at, piece] of stretch.entries()) {
      if (at < first || at > last) {
        ordered.push(piece);
        continue;
      }
      // The stretch is turned over in its place, so that the gaps on either side stay as they were.
      const [turned, rightmost] = [stretch[first + last - at]!, stretch[first]!];
      const x = stretch[last]!.x + rightmost.x + rightmost.width - turned.x - turned.width;
      // A full stop on its left follows it: ".100" is "100.".
      const [, stop = '', text = ''] = (at === first ? /^([.,;:!?]*)(.*)/s : /()(.*)/s).exec(
        turned.text,
      )!;
      ordered.push({ ...turned, x, text });
      ending += stop;
      if (at === last && ending) ordered.push({ ...stretch[last]!, text: ending, width: 0 });
    }
    [stretch, ending] = [[], ''];
  }
  for (const piece of drawn.toSorted((a, b) => b.x - a.x)) {
    if (!RIGHT_TO_LEFT.test(piece.text)) stretch.push(piece);
    else {
      endStretch();
      ordered.push(piece);
    }
  }
  endStretch();
  return ordered;
}

/**
 * Some programs store a bracket as it was typed and others as it looks, so the spaces beside it
 * decide which it is. Nothing can decide between < and >, which are marked.
 */
export function withBracketsTurned(runs: Run[]): Run[] {
  const line = runs.map(({ text }) => text).join('');
  let offset = 0;
  return runs.map((run) => {
    const start = offset;
    offset += run.text.length;
    const text = run.text.replace(/[()[\]{}<>≤≥]/g, (sign, index: number) => {
      const at = start + index;
      const [before, after] = [line.slice(Math.max(0, at - 8), at), line.slice(at + 1, at + 9)];
      const pair = Math.max(OPENING.indexOf(sign), CLOSING.indexOf(sign));
      if (pair < 0) return /[a-z] ?$/i.test(before) ? sign : sign + MARKS.letters;
      const opens =
        /(^|\s|(^|\s)\p{L}-?)[()[\]{}]*$/u.test(before) && /^[()[\]{}"“]*[\p{L}\p{N}]/u.test(after);
      const closes = /\S$/.test(before) && /^[()[\]{}]*([\s.,;:!?،؛؟]|$)/.test(after);
      if (opens !== closes) return (opens ? OPENING : CLOSING)[pair]!;
      return /[a-z\d]$/i.test(before) ? sign : sign + MARKS.letters;
    });
    return { ...run, text };
  });
}
