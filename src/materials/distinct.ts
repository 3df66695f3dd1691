import { posix } from 'node:path';
import type { CourseDocument, SkippedFile } from '../domain/passage.js';
import { formatOf } from './file-types.js';
import { documentPurpose } from './purpose.js';
import { MATHS, words } from './words.js';

/** The share of a document's phrases that another must hold for it to be a copy. */
const COPY_SHARE = 0.85;
/**
 * Formats lose different things, so less is asked of namesakes (`week1.tex`, `week1.pdf`), and of
 * two formats that each hold this much of the other.
 */
const FORMAT_SHARE = 0.6;
/** A PDF must hold this much more than its source to be kept instead, as it reads less cleanly. */
const PDF_HANDICAP = 1.5;

/**
 * Keeps one of each set of documents that say the same, the fullest and cleanest, and each passage
 * that recurs across documents (credits, a standard closing slide) only once.
 */
export function distinctDocuments<Document extends CourseDocument>(
  all: Document[],
): {
  documents: Document[];
  skipped: SkippedFile[];
} {
  const candidates = all.map((document) => {
    const phrases = phrasesOf(document);
    const worth = phrases.size / (formatOf(document.path) === 'pdf' ? PDF_HANDICAP : 1);
    return { document, phrases, worth, teaches: documentPurpose(document) === 'teaching' };
  });
  // A lecture is never dropped in favour of an answer key that quotes it.
  candidates.sort((a, b) => Number(b.teaches) - Number(a.teaches) || b.worth - a.worth);
  const sizes = new Map<CourseDocument, number>(
    candidates.map(({ document, phrases }) => [document, phrases.size]),
  );
  const owners = new Map<number, CourseDocument[]>();
  const originals = new Map<CourseDocument, CourseDocument>();
  for (const { document, phrases } of candidates) {
    const shared = new Map<CourseDocument, number>();
    for (const phrase of phrases) {
      for (const owner of owners.get(phrase) ?? []) shared.set(owner, (shared.get(owner) ?? 0) + 1);
    }
    const original = [...shared].find(([owner, count]) => {
      const isConverted =
        areNamesakes(owner.path, document.path) ||
        (formatOf(owner.path) !== formatOf(document.path) &&
          count >= FORMAT_SHARE * sizes.get(owner)!);
      return count >= (isConverted ? FORMAT_SHARE : COPY_SHARE) * phrases.size;
    })?.[0];
    if (original) originals.set(document, original);
    else for (const phrase of phrases) own(owners, phrase, document);
  }

  const seen = new Set<string>();
  const documents = all
    .filter((document) => !originals.has(document))
    .map((document) => {
      const fresh = document.passages.filter(({ text }) => !seen.has(text));
      for (const { text } of fresh) seen.add(text);
      return fresh.length > 0 ? { ...document, passages: fresh } : document;
    });
  const skipped = all.flatMap((document) => {
    const original = originals.get(document);
    return original ? [{ path: document.path, reason: `Same content as ${original.path}.` }] : [];
  });
  return { documents, skipped };
}

/** A phrase that many documents hold identifies none, and listing them all would be quadratic. */
const MAX_OWNERS = 4;

function own(owners: Map<number, CourseDocument[]>, phrase: number, owner: CourseDocument): void {
  const known = owners.get(phrase);
  if (!known) owners.set(phrase, [owner]);
  else if (known.length < MAX_OWNERS) known.push(owner);
}

function areNamesakes(left: string, right: string): boolean {
  const [one, other] = [posix.parse(left.toLowerCase()), posix.parse(right.toLowerCase())];
  return one.name === other.name && one.ext !== other.ext;
}

const PHRASE_WORDS = 3;

/** Hashes of each run of three words. Maths is left out, as each format spells it its own way. */
function phrasesOf({ passages }: CourseDocument): Set<number> {
  const phrases = new Set<number>();
  for (const { text } of passages) {
    const hashes = words(text.replace(MATHS, ' ')).map(hash);
    for (let start = 0; start + PHRASE_WORDS <= hashes.length; start++) {
      let phrase = 0;
      for (let offset = 0; offset < PHRASE_WORDS; offset++) {
        phrase = mix(phrase, hashes[start + offset] ?? 0);
      }
      phrases.add(phrase);
    }
  }
  return phrases;
}

const mix = (state: number, value: number): number =>
  Math.imul(state ^ (state >>> 15) ^ value, 0x2c1b3c6d);

function hash(word: string): number {
  let state = 1;
  for (let position = 0; position < word.length; position++) {
    state = mix(state, word.charCodeAt(position));
  }
  return state;
}
