// A Mac saves Calibri's joined letters under the name of some other sign: "ques3on", "pa>ern".
import { MARKS } from '../../passages/marks.js';
import type { Section } from '../../passages/sections.js';
import type { Glyph } from './drawing.js';

/** The widths of those glyphs, regular or italic and then bold. */
const CALIBRI = {
  regular: { ti: 557, tt: 634, tf: 612, ft: 616, tti: 856, ttf: 912 },
  bold: { ti: 585, tt: 656, tf: 633, ft: 636, tti: 895, ttf: 942 },
};
/** The signs that are themselves about as wide as one of them. */
const AS_WIDE: Partial<Record<string, string>> = {
  tt: 'GHNUOQ',
  tf: 'D',
  ft: 'DGH',
  tti: 'MW@',
  ttf: 'W',
};

function lettersOf({ unicode, width }: Glyph, font: string): string {
  const widths = Object.entries(/bold/i.test(font) ? CALIBRI.bold : CALIBRI.regular);
  const letters = widths.find(([, usual]) => Math.abs(usual - width) <= 1)?.[0];
  return letters && !AS_WIDE[letters]?.includes(unicode) ? letters : unicode;
}

const SIGN = /[!-~]/g;

/**
 * Tells a ligature from a real "3" by the width of the very glyph. The result is to be given the
 * page's text in that font, in the order in which it is drawn.
 */
export function ligatureRestorer(
  font: string,
  drawn: Glyph[],
  whole: string,
): (text: string) => string {
  if (!/^calibri(?!.*light)/i.test(font)) return (text) => text;
  const readings = new Map<string, string[]>();
  for (const glyph of drawn.toReversed()) {
    if (!readings.has(glyph.unicode)) readings.set(glyph.unicode, []);
    readings.get(glyph.unicode)!.push(lettersOf(glyph, font));
  }
  for (const [sign, found] of readings) {
    if (found.every((letters) => letters === sign)) readings.delete(sign);
    // Text beyond the page's edge is drawn but not extracted, and the two then cannot be paired.
    else if (new Set(found).size > 1 && whole.split(sign).length - 1 !== found.length) {
      found.fill(MARKS.letters);
    }
  }
  return (text) => text.replace(SIGN, (sign) => readings.get(sign)?.pop() ?? sign);
}

const DIGIT_FOR_TI = /(?<=[a-z]{2})\d(?=(on|ve)(s|al|ly)?\b)/g;

/** In another font the same fault shows only in the words, which is no proof: they are marked. */
export function withStrayDigitsMarked(sections: Section[]): Section[] {
  const digits =
    sections
      .flatMap(({ blocks }) => blocks)
      .join('\n')
      .match(DIGIT_FOR_TI) ?? [];
  if (digits.length < 2) return sections;
  const stray = new RegExp(`(?<=[a-zA-Z][a-z])[${[...new Set(digits)].join('')}](?=[a-z])`, 'g');
  return sections.map((section) => ({
    ...section,
    blocks: section.blocks.map((block) => block.replace(stray, `$&${MARKS.letters}`)),
  }));
}
