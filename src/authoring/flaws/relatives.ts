// Questions that give each other away, whatever their kinds.
import type { ItemVersion } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { GAP_MARK } from '../../domain/kinds/blanks.js';
import { keyInWords, partsOf, sampleLayout } from '../../domain/question.js';
import { words } from '../../materials/words.js';
import { contentOf, overlap } from './repeats.js';

/** What a question is compared by. */
export interface Likeness extends Pick<ItemVersion, 'itemId' | 'wordingId'> {
  asked: Set<string>;
  /** Empty if a person marks it. */
  answer: Set<string>;
  /** Its options or prompts. Empty if the answer is typed. */
  offered: Set<string>;
  /** Other numbers make another question of the same words. */
  numbers: string;
  /** One of two options, such as "true", is the answer to many unrelated questions. */
  isEitherOr: boolean;
  /** The sentence that it was written from. */
  quote: string;
}

const contentIn = (text: string): Set<string> => (text.trim() === '' ? new Set() : contentOf(text));

function answerOf(item: ItemVersion): string {
  const kind = kindOf(item);
  const choices = kind.choices?.(item.body, item.key);
  const right = choices?.options.filter(({ id }) => choices.rightIds.includes(id)) ?? [];
  if (right.length > 0) return right.map(({ text }) => text).join(' ');
  return kind.rightAnswer(item.key, sampleLayout(item)) === null ? '' : keyInWords(item);
}

export function likenessOf(item: ItemVersion): Likeness {
  const stem = item.stem.replace(GAP_MARK, ' ');
  const parts = partsOf(item).map(({ text }) => text);
  return {
    itemId: item.itemId,
    wordingId: item.wordingId,
    asked: contentIn(stem),
    answer: contentIn(answerOf(item)),
    offered: contentIn(parts.join(' ')),
    numbers: (stem.match(/\d+/g) ?? []).sort().join(),
    isEitherOr: kindOf(item).choices?.(item.body, item.key).options.length === 2,
    quote: words(item.source?.quote ?? '').join(' '),
  };
}

/** Whether most of one question's answer can be read in the other, or in its answer. */
function showsAnswer(shown: Likeness, { answer, isEitherOr }: Likeness): boolean {
  const found = [...answer].filter((word) => shown.asked.has(word) || shown.answer.has(word));
  return !isEitherOr && answer.size > 0 && found.length >= answer.size / 2;
}

function sameFact(one: Likeness, other: Likeness): boolean {
  if (one.quote === '' || other.quote === '') return false;
  if (!one.quote.includes(other.quote) && !other.quote.includes(one.quote)) return false;
  return (
    showsAnswer(one, other) || showsAnswer(other, one) || overlap(one.asked, other.asked) >= 0.5
  );
}

function nearlySameWords(one: Likeness, other: Likeness): boolean {
  if (one.numbers !== other.numbers) return false;
  const asked = overlap(one.asked, other.asked);
  if (!(asked >= 0.5)) return false;
  const sameAnswer = overlap(one.answer, other.answer) >= 0.7;
  if (sameAnswer && !one.isEitherOr && !other.isEitherOr) return true;
  if (asked < 0.8) return false;
  // "Which of these is true?" asks whatever its options say.
  const eitherIsTyped = one.offered.size === 0 || other.offered.size === 0;
  return eitherIsTyped || overlap(one.offered, other.offered) >= 0.5;
}

/** The same item, the same fact from the same sentence, or near-identical words. */
export const areRelatives = (one: Likeness, other: Likeness): boolean =>
  one.itemId === other.itemId ||
  one.wordingId === other.wordingId ||
  sameFact(one, other) ||
  nearlySameWords(one, other);
