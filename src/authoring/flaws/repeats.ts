// Options that say the same thing, and questions that ask the same thing.
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { imagesIn, replaceImages } from '../../domain/images.js';
import { isStopWord, stem, words } from '../../materials/words.js';
import { sensesOf } from '../wordnet.js';
import { keyOf, optionNames, type Rule } from './flaw.js';

/** Formulas, code and symbols such as the genotypes "Aa" and "aa": every character counts. */
function isNotation(text: string): boolean {
  return (
    /[\\`=+<>^/[\]{}()_'"]|(?:^|\s)[-−*]\s?\w|\p{L}\p{Lu}.*\p{Ll}|\p{Ll}\p{Lu}/u.test(text) ||
    !/\p{Ll}{3}|\p{Lo}/u.test(text)
  );
}

/** Keeps order and small words: "A causes B" is not "B causes A", nor "can" "cannot". */
function wordsThatMatter(option: string): string[] {
  return words(option.replace(/(?<=\S) A\b/g, ' letterA'))
    .filter((word) => !/^(?:an?|the|very|that)$/.test(word))
    .join(' ')
    .replace(/(\S+) of (\S+)$/, '$2 $1')
    .split(' ');
}

/** The same word, its plural, or a word whose commonest meaning is the same. */
function meanTheSame(left: string, right: string): boolean {
  if (left === right) return true;
  if (Math.min(left.length, right.length) < 4) return false;
  if (left === `${right}s` || right === `${left}s`) return true;
  const [meaning] = sensesOf(left, 'noun');
  return meaning !== undefined && meaning === sensesOf(right, 'noun')[0];
}

function sameOption(left: string, right: string): boolean {
  const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ').replace(/\.$/, '');
  if (tidy(left) === tidy(right)) return true;
  if (isNotation(left) || isNotation(right)) return false;
  const [one, other] = [wordsThatMatter(left), wordsThatMatter(right)];
  return (
    meanTheSame(one.join(' '), other.join(' ')) ||
    (one.length === other.length && one.every((word, at) => meanTheSame(word, other[at] ?? '')))
  );
}

export const duplicateOptions: Rule = ({ options }) => {
  for (const [later, option] of options.entries()) {
    const earlier = options.slice(0, later).findIndex((other) => sameOption(other, option));
    if (earlier >= 0) {
      return `The same answer seems to be given twice, in ${optionNames([earlier, later])}. Replace one of them with a different answer.`;
    }
  }
  return null;
};

interface Fingerprint {
  question: ChoiceQuestion;
  asked: Set<string>;
  key: Set<string>;
  options: Set<string>;
  /** Numbers, operators, negatives and images, which make a different question of the same words. */
  particulars: string;
}

const FRAMING =
  /^(?:following|called|known|term|termed|name|named|best|describes?|refers?|referred|statements?)$/;

const withoutImages = (text: string): string => replaceImages(text, () => ' ');
const imageNames = (text: string): string[] => imagesIn(text).map(({ name }) => name);

export function contentOf(text: string): Set<string> {
  const content = words(withoutImages(text)).filter(
    (word) => !isStopWord(word) && !FRAMING.test(word),
  );
  const all = [...content.map(stem), ...imageNames(text)];
  return new Set(all.length > 0 ? all : [text.trim()]);
}

function fingerprint(question: ChoiceQuestion): Fingerprint {
  const withKey = `${question.stem} ${keyOf(question)}`;
  const particulars = withoutImages(withKey).match(/\d+|[+=<>^]|\b(?:not|except)\b/gi);
  return {
    question,
    asked: contentOf(question.stem),
    key: contentOf(keyOf(question)),
    options: contentOf(question.options.join(' ')),
    particulars: [...(particulars ?? []), ...imageNames(withKey)].join(' ').toLowerCase(),
  };
}

export function overlap(left: Set<string>, right: Set<string>): number {
  let shared = 0;
  for (const word of left) if (right.has(word)) shared += 1;
  return shared / (left.size + right.size - shared);
}

function askTheSame(left: Fingerprint, right: Fingerprint): boolean {
  const asked = overlap(left.asked, right.asked);
  if (asked < 0.5) return false;
  const sameWords = left.question.stem.trim() === right.question.stem.trim();
  if (sameWords && overlap(left.options, right.options) === 1) return true;
  if (left.particulars !== right.particulars || overlap(left.key, right.key) < 0.7) return false;
  // A key such as "true" or "it rises" is shared by unrelated questions, so it is little evidence.
  const tellingKey =
    left.question.options.length > 2 && !/\b(?:in|de)creases?\b/i.test(keyOf(left.question));
  return asked >= (tellingKey ? 0.5 : 0.85);
}

/** Bounds the work for one question, however many others are built from the same template. */
const MAX_COMPARED_PER_WORD = 25;

/** Questions seen so far, which finds the one a new question repeats without trying them all. */
export class QuestionSet {
  private readonly byWord = new Map<string, Fingerprint[]>();

  constructor(questions: readonly ChoiceQuestion[] = []) {
    for (const question of questions) this.add(question);
  }

  add(question: ChoiceQuestion): void {
    const print = fingerprint(question);
    for (const word of indexWords(print)) {
      const holders = this.byWord.get(word);
      if (holders) holders.push(print);
      else this.byWord.set(word, [print]);
    }
  }

  /** A question in the set that asks the same thing in nearly the same words, if there is one. */
  findRepeat(question: ChoiceQuestion): ChoiceQuestion | undefined {
    const print = fingerprint(question);
    const candidates = indexWords(print).flatMap(
      (word) => this.byWord.get(word)?.slice(0, MAX_COMPARED_PER_WORD) ?? [],
    );
    return [...new Set(candidates)].find((candidate) => askTheSame(print, candidate))?.question;
  }
}

function indexWords({ question, asked, key }: Fingerprint): string[] {
  return [question.stem, ...asked, ...[...key].map((word) => `key:${word}`)];
}
