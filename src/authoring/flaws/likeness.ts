// What a question of any kind is compared by.
import { fromChoice, type ChoiceQuestion } from '../../domain/choice-question.js';
import { imagesIn, replaceImages } from '../../domain/images.js';
import type { ItemVersion } from '../../domain/item.js';
import { GAP_MARK } from '../../domain/kinds/blanks.js';
import { kindOf } from '../../domain/kinds/index.js';
import { isKind, keyInWords, partsOf, sampleLayout, type Question } from '../../domain/question.js';
import { isStopWord, stem, words } from '../../materials/words.js';

/** A stored question, a draft, or a line of a file. */
export type Comparable = (Question | ChoiceQuestion) &
  Partial<Pick<ItemVersion, 'itemId' | 'wordingId' | 'source'>>;

export type Words = ReadonlySet<string>;

/** One thing that a question asks, with its answer. */
export interface Fact {
  asked: Words;
  /** Empty if a person marks it. */
  answer: Words;
  /** Other numbers or images make another question of the same words. */
  givens: string;
  /** So do operators, a "not", and the numbers in the answer, though one then helps with the other. */
  particulars: string;
}

export interface Likeness {
  /** Its item's and its wording's, once it is stored. */
  ids: string[];
  stem: string;
  /** One, or one for each pair to match. */
  facts: Fact[];
  /** Its options or prompts. Empty if the answer is typed. */
  offered: Words;
  /** An answer such as "true" or "it increases" is shared by unrelated questions. */
  isEitherOr: boolean;
  /** Empty without a scenario. */
  scenario: Words;
  /** The sentence that it was written from. */
  quote: string;
}

const FRAMING =
  /^(?:following|called|known|term|termed|name|named|best|describes?|refers?|referred|statements?|matches|definition)$/;

const withoutImages = (text: string): string => replaceImages(text, () => ' ');
const imageNames = (text: string): string[] => imagesIn(text).map(({ name }) => name);
const marksIn = (text: string, mark: RegExp): string[] => [
  ...(withoutImages(text).toLowerCase().match(mark) ?? []),
  ...imageNames(text),
];

function contentOf(text: string): Words {
  const content = words(withoutImages(text)).filter(
    (word) => !isStopWord(word) && !FRAMING.test(word),
  );
  const all = [...content.map(stem), ...imageNames(text)];
  return new Set(all.length > 0 ? all : [text.trim()].filter(Boolean));
}

const factOf = (asked: string, answer: string, scenario: string): Fact => ({
  asked: contentOf(asked),
  answer: contentOf(answer),
  givens: marksIn(`${scenario} ${asked}`, /\d+/g).sort().join(),
  particulars: marksIn(`${asked} ${answer}`, /\d+|[+=<>^]|\b(?:not|except)\b/g).join(),
});

function askedAndAnswered(question: Question): [string, string][] {
  if (isKind(question, 'matching')) {
    const { body, key } = question;
    return body.prompts.map(({ id, text }) => [
      text,
      body.options.find((option) => option.id === key.pairs[id]?.[0])?.text ?? '',
    ]);
  }
  const kind = kindOf(question);
  const asked = question.stem.replace(GAP_MARK, ' ');
  const choices = kind.choices?.(question.body, question.key);
  const right = choices?.options.filter(({ id }) => choices.rightIds.includes(id)) ?? [];
  if (right.length > 0) return [[asked, right.map(({ text }) => text).join(' ')]];
  const answer = kind.rightAnswer(question.key, sampleLayout(question));
  // Of the answers that a typed question accepts, the first stands for the rest.
  if (isKind(question, 'text')) return [[asked, typeof answer === 'string' ? answer : '']];
  return [[asked, answer === null ? '' : keyInWords(question)]];
}

const asQuestion = (given: Comparable): Question =>
  'kind' in given ? given : fromChoice({ ...given, explanation: '', rationales: [] }, String);

/** In words: one, or one for each pair to match. */
export const answersOf = (given: Comparable): string[] =>
  askedAndAnswered(asQuestion(given)).map(([, answer]) => answer);

export function likenessOf(given: Comparable): Likeness {
  const question = asQuestion(given);
  const pairs = askedAndAnswered(question);
  const scenario = question.stimulus?.text ?? '';
  const options = kindOf(question).choices?.(question.body, question.key).options;
  return {
    ids: [given.itemId, given.wordingId].flatMap((id) => id ?? []),
    stem: question.stem.trim(),
    facts: pairs.map(([asked, answer]) => factOf(asked, answer, scenario)),
    offered: contentOf(
      partsOf(question)
        .map(({ text }) => text)
        .join(' '),
    ),
    isEitherOr: options?.length === 2 || /\b(?:in|de)creases?\b/i.test(pairs[0]?.[1] ?? ''),
    scenario: contentOf(scenario),
    quote: words(given.source?.quote ?? '').join(' '),
  };
}
