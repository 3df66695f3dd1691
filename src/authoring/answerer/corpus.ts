import type { CourseDocument } from '../../domain/passage.js';
import { allPassages, type PlacedPassage } from '../../materials/search.js';
import { isStopWord, sentences, stem, terms, words } from '../../materials/words.js';

export interface Sentence {
  text: string;
  /** The stem of every word, function words included: "type I" is not "type II". */
  stems: string[];
  /** For each word, whether a "not" or "unlike" shortly before it denies it. */
  denied: boolean[];
  /** The stems of each stretch that the author emphasised. */
  emphasised: string[][];
  paragraph: number;
}

const EMPHASIS = /\*{1,3}([^*\n]{1,80})\*/g;
const CLAUSE_BREAK = /[;:]|, (?=(?:and|but|which|although) )| (?=(?:whereas|while|but) )/;
const DENIAL =
  /^(not?|never|without|cannot|unlike|lack(s|ing)?|neither|nor|instead|than|except|absence|.+n't)$/;
const DENIAL_REACH = 5;
const FAMILY_PREFIX = 5;

export const stemsOf = (text: string): string[] => words(text).map(stem);

export const isDenial = (word: string): boolean => DENIAL.test(word);

function deniedWords(clause: string): boolean[] {
  const denials = words(clause).map(isDenial);
  return denials.map((_, at) => denials.slice(Math.max(0, at - DENIAL_REACH), at).includes(true));
}

/** The materials, indexed by passage. A passage is cut into sentences only when it is looked at. */
export class Corpus {
  readonly passages: PlacedPassage[];
  private readonly postings = new Map<string, number[]>();
  private readonly families = new Map<string, string[]>();
  private readonly parsed = new Map<number, Sentence[]>();

  constructor(documents: CourseDocument[]) {
    this.passages = allPassages(documents);
    for (const [position, { locator, text }] of this.passages.entries()) {
      for (const term of new Set(terms(`${locator} ${text}`)))
        append(this.postings, term, position);
    }
    for (const term of this.postings.keys()) {
      if (/^\p{L}{5,}$/u.test(term)) append(this.families, term.slice(0, FAMILY_PREFIX), term);
    }
  }

  /** The positions of the passages that hold a term. */
  holding(term: string): number[] {
    return this.postings.get(term) ?? [];
  }

  /** From near 0 for a word found everywhere to about 1 for one found once. */
  rarity(word: string): number {
    if (isStopWord(word)) return 0.1;
    // The added passages keep a single handout's few counts from deciding everything.
    const total = this.passages.length + 20;
    return Math.log(total / (this.holding(stem(word)).length + 1)) / Math.log(total);
  }

  /** Terms that differ only in an ending the stemmer misses, as "nucleus" and "nuclei" do. */
  relatives(term: string): string[] {
    return (this.families.get(term.slice(0, FAMILY_PREFIX)) ?? []).filter((other) => {
      const shared = Math.max(term.length - 2, other.length - 2, FAMILY_PREFIX);
      return other !== term && other.slice(0, shared) === term.slice(0, shared);
    });
  }

  sentencesOf(position: number): Sentence[] {
    const passage = this.passages[position];
    let found = this.parsed.get(position);
    if (!found && passage) {
      found = passage.text.split('\n\n').flatMap((block, paragraph) =>
        sentences(block).map((text) => ({
          text,
          stems: stemsOf(text),
          denied: text.split(CLAUSE_BREAK).flatMap(deniedWords),
          emphasised: Array.from(text.matchAll(EMPHASIS), ([, marked = '']) => stemsOf(marked)),
          paragraph,
        })),
      );
      this.parsed.set(position, found);
    }
    return found ?? [];
  }
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
