import type { Bank, BankItem } from '../../domain/bank.js';
import { isAllOfTheAbove, isNoneOfTheAbove, needsLetters } from '../../domain/option-order.js';

/** How a writer says what its format cannot hold. */
export interface Losses {
  /** The question is not written. */
  refuse: (item: BankItem, reason: string) => void;
  /** The question is written, without this. */
  note: (item: BankItem, reason: string) => void;
}

export type Writer = (bank: Bank, losses: Losses) => string | Uint8Array | Promise<Uint8Array>;

export const oneLine = (text: string | number): string => String(text).replace(/\s+/g, ' ').trim();

export const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');

/** An LMS that shuffles at all would move "all of the above" too. */
export const needsItsOrder = (item: BankItem): boolean =>
  needsLetters(item) ||
  item.options.some((option) => isAllOfTheAbove(option) || isNoneOfTheAbove(option));

export const ORDER_NOT_HELD =
  'Its options depend on their order. In Moodle, turn off its shuffling.';

export const textsOf = ({ stem, options, explanation, rationales }: BankItem): string[] => [
  stem,
  ...options,
  explanation,
  ...rationales,
];

export const withTexts = (item: BankItem, change: (text: string) => string): BankItem => ({
  ...item,
  stem: change(item.stem),
  options: item.options.map(change),
  explanation: change(item.explanation),
  rationales: item.rationales.map(change),
});
