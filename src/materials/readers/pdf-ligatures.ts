import type { Section } from '../passages/sections.js';

const STRAY = '[\\dA-Z!#$%&+;<=>?@]';

/** Each ligature, with the surroundings in which a stray sign can hardly be anything else. */
const LIGATURES: [string, RegExp][] = [
  ['ti', new RegExp(`(?<=[a-z]{2})${STRAY}(?=(on|ve)(s|al|ly)?\\b)`, 'g')],
  ['tt', new RegExp(`(?<=[a-z][aeiou])${STRAY}(?=(er|ern|le|ed|en)s?\\b)`, 'g')],
];

/**
 * Slides in Calibri saved as PDF on a Mac give their "ti" and "tt" as some other sign, the same one
 * throughout a font: "ques3on", "pa>ern".
 */
export function withLigaturesRestored(sections: Section[]): Section[] {
  const text = sections.flatMap(({ blocks }) => blocks).join('\n');
  const letters = new Map<string, string>();
  for (const [ligature, surroundings] of LIGATURES) {
    const signs = text.match(surroundings) ?? [];
    // The fault shows in "-tion" words first; without it, an odd sign is taken as written.
    if (letters.size === 0 && signs.length < 2) return sections;
    for (const sign of signs) if (!letters.has(sign)) letters.set(sign, ligature);
  }
  const insideWord = new RegExp(`(?<=[a-zA-Z][a-z])${STRAY}(?=[a-z])`, 'g');
  const restore = (block: string): string =>
    block.replace(insideWord, (sign) => letters.get(sign) ?? sign);
  return sections.map(({ place, title, blocks }) => ({
    place,
    title: title && restore(title),
    blocks: blocks.map(restore),
  }));
}
