import { MARKS } from '../../passages/marks.js';
import type { Section } from '../../passages/sections.js';

const SHAPED = '\\u0900-\\u109F\\u1780-\\u17FF';
const SHAPED_WORD = new RegExp(`[${SHAPED}]+`, 'g');
/** What no word holds: a vowel sign with no letter before it, two in a row, or a lost glyph. */
const MISSPELT = new RegExp(
  `(?<![\\p{L}\\p{M}*])(?=\\p{M})[${SHAPED}]|[\\u093E-\\u094D]{2}|(?<![\\u0E01-\\u0E4E*])[\\u0E30\\u0E32\\u0E33]|[${SHAPED}][${MARKS.letters}${MARKS.sign}\\p{Co}]`,
  'gu',
);

/**
 * When a PDF names the glyphs of Hindi, Thai and the like wrongly, only some of the damage shows,
 * as spellings that cannot be. All of a page's text in those scripts is then in doubt.
 */
export function withMisspeltScriptsMarked(section: Section): Section {
  if (section.blocks.every((block) => block.search(MISSPELT) < 0)) return section;
  const marked = (block: string): string =>
    block.replace(/[^.!?।\n|]+/g, (part) =>
      part.search(SHAPED_WORD) < 0 ? part : part.replace(/ ?$/, `${MARKS.letters}$&`),
    );
  return { ...section, blocks: section.blocks.map(marked) };
}
