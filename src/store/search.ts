/** The rows of a search that one page needs. */
export interface Window {
  skip: number;
  limit: number;
}

const NOT_IN_IMAGE_NAME = String.raw`(?![\w:.]{0,75}(?<=[0-9a-f]{64}\....|[0-9a-f]{64}\.webp)\))`;

/** Matches the text as it was typed, in either case, unless it is only part of an image's name. */
export const literally = (text: string): RegExp =>
  new RegExp(
    text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\0', '') + NOT_IN_IMAGE_NAME,
    'i',
  );

/** Scripts without spaces are indexed a character at a time. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');
const LETTERS_INDEXED = 12;

/** The openings of the texts' words, for an index to find a record by. */
export function indexWords(texts: string[]): string[] {
  const words = texts.join(' ').toLowerCase().match(WORD) ?? [];
  return [...new Set(words.map((word) => [...word].slice(0, LETTERS_INDEXED).join('')))];
}

/** Matches the indexed words that begin with a search's longest. Without a word, it matches none. */
export function openingOf(text: string): RegExp {
  const longest = indexWords([text]).sort((one, other) => one.length - other.length);
  return new RegExp(`^${longest.at(-1) ?? ' '}`);
}
