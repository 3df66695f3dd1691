// What a format provides in order to be written, and what the formats share.
import type { Bank, BankItem } from '../../domain/bank.js';
import type { KindName } from '../../domain/kinds/index.js';
import { isAllOfTheAbove, isNoneOfTheAbove, needsLetters } from '../../domain/option-order.js';
import { isRight, type Outgoing } from './forms.js';
import { LeftOut } from './left-out.js';
import { toPlain } from './text/to-plain.js';

export interface Writing {
  item: BankItem;
  images: Bank['images'];
  /** Whether it is in a pool whose questions are not all worth the same. */
  inUnevenPool: boolean;
  /** The question is written, without this. */
  note: (reason: string) => void;
}

/** A format has a codec for each kind that it can hold. One may throw `LeftOut`. */
export type Codecs<Piece> = {
  [K in KindName]?: (question: Outgoing<K>, writing: Writing) => Piece;
};

export interface Written<Piece> {
  item: BankItem;
  piece: Piece;
}

export interface Writer<Piece> {
  codecs: Codecs<Piece>;
  /** Null if Itemwise would refuse to read a file with so much inside it. */
  file(
    questions: Written<Piece>[],
    bank: Pick<Bank, 'title' | 'images'>,
  ): string | Uint8Array | Promise<Uint8Array> | null;
}

export const oneLine = (text: string | number): string => String(text).replace(/\s+/g, ' ').trim();

export const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');

export const textsOf = (options: { text: string }[]): string[] => options.map(({ text }) => text);

/** An LMS that shuffles at all would move "all of the above" too. */
export function needsItsOrder({
  keepOrder,
  stem,
  ...question
}: {
  keepOrder: boolean;
  stem: string;
  options: { text: string }[];
}): boolean {
  const options = textsOf(question.options);
  return (
    keepOrder ||
    needsLetters({ stem, options }) ||
    options.some((option) => isAllOfTheAbove(option) || isNoneOfTheAbove(option))
  );
}

export const ORDER_NOT_HELD =
  'Its options depend on their order. In Moodle, turn off its shuffling.';

/** The answers that earn the whole mark, for a format that holds no others. */
export function rightOnly<Answer extends { credit: number }>(
  answers: Answer[],
  { note }: Writing,
): Answer[] {
  if (answers.some(({ credit }) => credit > 0 && credit < 1))
    note('The file holds no part credit for an answer, so only right answers earn anything.');
  return answers.filter(isRight);
}

/** The right answers that have no wildcard, for a format that holds no others. */
export function literalAnswers(
  { answers }: Pick<Outgoing<'text'>, 'answers'>,
  writing: Writing,
): string[] {
  const right = rightOnly(answers, writing);
  const literal = right.filter(({ text, wildcard }) => !wildcard || !text.includes('*'));
  if (literal.length === 0) throw new LeftOut('The file holds no answers with wildcards.');
  if (literal.length < right.length) writing.note('Its answers with wildcards are left out.');
  return literal.map(({ text }) => oneLine(text));
}

/** Both LMSs show what a prompt may be matched with in a drop-down. */
export function inDropDown(option: string, { note }: Writing): string {
  const { text, lost } = toPlain(option);
  if (lost === 'structure') throw new LeftOut('An LMS matches prompts with plain text only.');
  if (lost === 'style' || /\n|\\[([]/.test(text))
    note('An LMS shows its options with no formatting, and a formula as its TeX.');
  return oneLine(text);
}

/** Each prompt with one match, then each spare option with no prompt. */
export function pairsOf(
  { prompts, options }: Outgoing<'matching'>,
  { note }: Writing,
): [prompt: string, option: string][] {
  if (prompts.some(({ matches }) => matches.length > 1))
    note('A prompt accepts several options. In the file only the first is right.');
  const used = prompts.map(({ matches }) => matches[0]!);
  return [
    ...prompts.map(({ text }, at): [string, string] => [text, options[used[at]!]!]),
    ...options.flatMap((option, at): [string, string][] =>
      used.includes(at) ? [] : [['', option]],
    ),
  ];
}
