// What Moodle XML, GIFT and Cloze share: how Moodle weighs and matches answers.
import type { NumericKey, Tolerance } from '../../../domain/kinds/numeric.js';
import { spellNumber } from '../../../domain/kinds/read-number.js';
import type { TextKey } from '../../../domain/kinds/text.js';
import { isRight, type Option, type Outgoing } from '../forms.js';
import { LeftOut, WRONG_FEEDBACK_LOST } from '../left-out.js';
import type { SourceText } from '../text/read-text.js';
import { oneLine, type Writing } from '../writer.js';

/** Moodle refuses a whole file for a weight that is not one of these. */
const WEIGHTS = [
  1,
  0.9,
  5 / 6,
  0.8,
  0.75,
  0.7,
  2 / 3,
  0.6,
  0.5,
  0.4,
  1 / 3,
  0.3,
  0.25,
  0.2,
  1 / 6,
  1 / 7,
  1 / 8,
  1 / 9,
  0.1,
  0.05,
  0,
];

const nearest = (share: number): number =>
  WEIGHTS.reduce((best, weight) =>
    Math.abs(weight - share) < Math.abs(best - share) ? weight : best,
  );
const isWeight = (share: number): boolean => Math.abs(nearest(share) - share) < 1e-5;

export function percentOf(credit: number, { note }: Writing): number {
  if (!isWeight(Math.abs(credit))) note('Its part credit is now the nearest that Moodle allows.');
  return Number((100 * Math.sign(credit) * nearest(Math.abs(credit))).toFixed(5));
}

/** Options whose weights, added up, mark as Itemwise does. */
export function weighted(
  { options, partCredit }: Outgoing<'multiple'>,
  { note }: Writing,
): Option<string>[] {
  const right = options.filter(isRight).length;
  if (!isWeight(1 / right))
    throw new LeftOut(`Moodle cannot share a mark among ${right} right options.`);
  if (!partCredit && right > 1)
    note(
      'Moodle has no all-or-nothing. Some of the right options, with no wrong one, earn part credit.',
    );
  const penalty = partCredit ? 1 / (options.length - right) : 1;
  return options.map((option) => ({ ...option, credit: isRight(option) ? 1 / right : -penalty }));
}

/** Moodle takes the first answer that fits, and Itemwise the best. */
export const bestFirst = <Answer extends { credit: number }>(answers: Answer[]): Answer[] =>
  answers.toSorted((one, other) => other.credit - one.credit);

export const patternOf = ({ text, wildcard }: TextKey['answers'][number]): string =>
  wildcard ? oneLine(text) : oneLine(text).replaceAll('*', '\\*');

export const absolute = (value: number, { amount, relative }: Tolerance): string =>
  spellNumber(relative ? amount * Math.abs(value) : amount);

/** An answer that students type, as its file has it. */
export interface TypedAnswer {
  text: string;
  tolerance?: string;
  credit: number;
  feedback: SourceText[];
}

export function textAnswers(answers: TypedAnswer[]): TextKey['answers'] {
  return answers.map(({ text, credit }) => ({
    text: text.replaceAll('\\*', '*'),
    credit,
    ...(/(?<!\\)\*/.test(text) && { wildcard: true }),
  }));
}

function numberIn(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text.replace(',', '.'));
  if (Number.isFinite(value)) return value;
  throw new LeftOut(`Its answer, "${text.slice(0, 40)}", is not a number.`);
}

/** "*" is any other number, and is there for its feedback. */
export function numberAnswers(answers: TypedAnswer[]): NumericKey['answers'] {
  return answers
    .filter(({ credit }) => credit > 0)
    .map(({ text, tolerance = '', credit }) => {
      if (text.trim() === '*') throw new LeftOut('It gives credit for any number at all.');
      const amount = Math.abs(numberIn(tolerance.trim() || '0'));
      return { value: numberIn(text), tolerance: { amount, relative: false }, credit };
    });
}

const isSaid = (parts: SourceText[]): boolean =>
  parts.some(({ text }) => /\S/.test(text.replace(/<\/?(?:p|br)\b[^<>]*>/g, '')));

/** Only options have feedback of their own here. That on a right answer joins the explanation. */
export function feedbackOn(answers: Pick<TypedAnswer, 'credit' | 'feedback'>[]): {
  explanation: SourceText[];
  notes: string[];
} {
  const isLost = answers.some((answer) => !isRight(answer) && isSaid(answer.feedback));
  return {
    explanation: answers.filter(isRight).flatMap(({ feedback }) => feedback),
    notes: isLost ? [WRONG_FEEDBACK_LOST] : [],
  };
}
