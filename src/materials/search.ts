import MiniSearch from 'minisearch';
import type { Citation, CourseDocument, Passage } from '../domain/passage.js';
import { UNREAD_SIGN } from '../domain/symbol-font.js';
import { plainText, terms } from './words.js';

export interface PlacedPassage extends Passage {
  path: string;
}

export function allPassages(documents: CourseDocument[]): PlacedPassage[] {
  return documents.flatMap(({ path, passages }) =>
    passages.map((passage) => ({ path, ...passage })),
  );
}

/** Indexes the documents, and returns a BM25 search of their passages, best first. */
export function createSearch(
  documents: CourseDocument[],
): (query: string, limit: number) => (PlacedPassage & { score: number })[] {
  const passages = allPassages(documents);
  const index = new MiniSearch({
    fields: ['locator', 'text'],
    tokenize: terms,
    processTerm: (term) => term,
  });
  index.addAll(passages.map((passage, id) => ({ id, ...passage })));
  return (query, limit) =>
    index
      .search(query)
      .slice(0, limit)
      .flatMap(({ id, score }) => {
        const passage = passages[id as number];
        return passage ? [{ ...passage, score }] : [];
      });
}

const LETTERS = /[\p{L}\p{M}\p{N}]+/gu;
const MIN_QUOTE_LETTERS = 8;

const lettersOf = (text: string): string =>
  (text.match(LETTERS) ?? []).map((run) => run.normalize('NFKC').toLowerCase()).join('');

/** A writer looks for many quotes in the same passages. */
const passageLetters = new WeakMap<Passage, string>();

function lettersIn(passage: Passage): string {
  if (!passageLetters.has(passage)) passageLetters.set(passage, lettersOf(passage.text));
  return passageLetters.get(passage)!;
}

/**
 * Finds the first passage that holds a quote, whatever its case, spacing, punctuation and Markdown.
 * The citation's quote is the passage's own text, so it occurs there exactly.
 */
export function findQuote(documents: CourseDocument[], quote: string): Citation | null {
  const wanted = lettersOf(plainText(quote));
  if (wanted.length < MIN_QUOTE_LETTERS) return null;
  for (const { path, passages } of documents) {
    for (const passage of passages) {
      const offset = lettersIn(passage).indexOf(wanted);
      if (offset < 0) continue;
      const { locator, text } = passage;
      const exact = text.includes(quote) ? quote.trim() : excerpt(text, offset, wanted.length);
      if (!exact.includes(UNREAD_SIGN)) return { path, locator, quote: exact };
    }
  }
  return null;
}

/** The stretch of `text` that holds the given stretch of its letters, with the marks around it. */
function excerpt(text: string, offset: number, length: number): string {
  let seen = 0;
  let start = 0;
  let end = 0;
  for (const { 0: run, index } of text.matchAll(LETTERS)) {
    if (seen >= offset + length) break;
    if (seen <= offset) start = index;
    seen += lettersOf(run).length;
    end = index + run.length;
  }
  const opening = /[*`("“\\[]*$/.exec(text.slice(Math.max(0, start - 6), start))?.[0] ?? '';
  const closing = /^[^\s\p{L}\p{N}]*/u.exec(text.slice(end))?.[0] ?? '';
  return opening + text.slice(start, end) + closing;
}
