// Hebrew and Arabic lines are drawn from the left, and their brackets in mirror image.
import type { Run } from '../../passages/inline.js';
import { MARKS } from '../../passages/marks.js';

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u;
const [OPENING, CLOSING] = ['([{', ')]}'];

export function isRightToLeft(text: string): boolean {
  if (!RIGHT_TO_LEFT.test(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length >= letters.length / 3;
}

/** From the right, except that a stretch of Latin letters or digits still runs from the left. */
export function inReadingOrder<Piece extends { text: string; x: number }>(drawn: Piece[]): Piece[] {
  const ordered: Piece[] = [];
  let stretch: Piece[] = [];
  const isLatin = ({ text }: Piece): boolean => /[\p{L}\p{N}]/u.test(text);
  function endStretch(): void {
    const [first, last] = [stretch.findIndex(isLatin), stretch.findLastIndex(isLatin)];
    stretch.forEach((piece, at) =>
      ordered.push(at < first || at > last ? piece : stretch[first + last - at]!),
    );
    stretch = [];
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
