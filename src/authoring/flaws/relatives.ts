// The one rule for whether two questions are the same, or give each other away.
import type { Fact, Likeness, Words } from './likeness.js';

export { likenessOf, type Comparable, type Likeness } from './likeness.js';

/** From 0 to 1. Two empty sets share nothing. */
function overlap(left: Words, right: Words): number {
  let shared = 0;
  for (const word of left) if (right.has(word)) shared += 1;
  return shared === 0 ? 0 : shared / (left.size + right.size - shared);
}

type Asking = Pick<Fact, 'givens' | 'asked' | 'answer'>;

/** Whether they ask alike for the same answer. An answer that many share needs closer words. */
const askAlike = (one: Asking, other: Asking, isEitherOr: boolean): boolean =>
  one.givens === other.givens &&
  overlap(one.asked, other.asked) >= (isEitherOr ? 0.85 : 0.5) &&
  overlap(one.answer, other.answer) >= 0.7;

const turnedRound = ({ givens, asked, answer }: Fact): Asking => ({
  givens,
  asked: answer,
  answer: asked,
});

/** Whether most of one question's answer can be read in the other, or in its answer. */
const showsAnswer = (shown: Fact, { answer }: Fact): boolean =>
  answer.size > 0 &&
  [...answer].filter((word) => shown.asked.has(word) || shown.answer.has(word)).length >=
    answer.size / 2;

const anyFacts = (
  one: Likeness,
  other: Likeness,
  holds: (left: Fact, right: Fact) => boolean,
): boolean => one.facts.some((left) => other.facts.some((right) => holds(left, right)));

function sameFactOfSentence(one: Likeness, other: Likeness): boolean {
  if (one.quote === '' || other.quote === '') return false;
  if (!one.quote.includes(other.quote) && !other.quote.includes(one.quote)) return false;
  return anyFacts(
    one,
    other,
    (left, right) =>
      (!other.isEitherOr && showsAnswer(left, right)) ||
      (!one.isEitherOr && showsAnswer(right, left)) ||
      overlap(left.asked, right.asked) >= 0.5,
  );
}

function nearlySameWords(one: Likeness, other: Likeness): boolean {
  const isEitherOr = one.isEitherOr || other.isEitherOr;
  // "Which of these is true?" asks whatever its options say.
  const offerAlike =
    one.offered.size === 0 ||
    other.offered.size === 0 ||
    overlap(one.offered, other.offered) >= 0.5;
  return anyFacts(
    one,
    other,
    (left, right) =>
      askAlike(left, right, isEitherOr) ||
      (askAlike(left, turnedRound(right), isEitherOr) &&
        askAlike(turnedRound(left), right, isEitherOr)) ||
      (left.givens === right.givens && overlap(left.asked, right.asked) >= 0.8 && offerAlike),
  );
}

/** Whether they ask the same things in much the same words, and mark the same answers right. */
export function areTwins(one: Likeness, other: Likeness): boolean {
  if (one.facts.length !== other.facts.length || !inOneSetting(one, other)) return false;
  const isEitherOr = one.isEitherOr || other.isEitherOr;
  return one.facts.every((left) =>
    other.facts.some(
      (right) =>
        left.particulars === right.particulars &&
        (askAlike(left, right, isEitherOr) ||
          (left.answer.size + right.answer.size === 0 && overlap(left.asked, right.asked) >= 0.85)),
    ),
  );
}

/** "What follows from this?" is another question under another scenario. */
const inOneSetting = ({ scenario: one }: Likeness, { scenario: other }: Likeness): boolean =>
  one.size === 0 || other.size === 0 || overlap(one, other) >= 0.5;

const readTheSame = (one: Likeness, other: Likeness): boolean =>
  one.stem === other.stem &&
  one.facts[0]?.givens === other.facts[0]?.givens &&
  inOneSetting(one, other) &&
  overlap(one.offered, other.offered) === 1;

/**
 * "same": one item, its twin, or the same words with another key. "relative": the same fact from
 * the same sentence, turned round or among others, or near-identical words.
 */
export function relationOf(one: Likeness, other: Likeness): 'same' | 'relative' | null {
  const isOneItem = one.ids.some((id) => other.ids.includes(id));
  if (isOneItem || readTheSame(one, other) || areTwins(one, other)) return 'same';
  const isRelative =
    sameFactOfSentence(one, other) || (inOneSetting(one, other) && nearlySameWords(one, other));
  return isRelative ? 'relative' : null;
}

export const areRelatives = (one: Likeness, other: Likeness): boolean =>
  relationOf(one, other) !== null;
