import { NO_TAGS, type Author, type Draft, type Tags } from './item.js';
import { questionOf, type Question } from './question.js';
import type { Section } from './quiz.js';
import { MEGABYTE } from './sizes.js';

/** The formats a bank is written in, each with its name for people and its file's extension. */
export const BANK_FORMATS = {
  qti: { label: 'Canvas QTI 1.2', extension: 'zip' },
  moodle: { label: 'Moodle XML', extension: 'xml' },
  gift: { label: 'GIFT', extension: 'gift' },
  aiken: { label: 'Aiken', extension: 'txt' },
  csv: { label: 'CSV', extension: 'csv' },
  xlsx: { label: 'Excel', extension: 'xlsx' },
  jsonl: { label: 'JSONL', extension: 'jsonl' },
} as const;
export type BankFormat = keyof typeof BANK_FORMATS;

/** The formats that are read: those above, and two that are never written. */
export const BANK_SOURCES = {
  ...BANK_FORMATS,
  qti2: { label: 'QTI 2 or 3' },
  typed: { label: 'a typed quiz' },
} as const;
export type BankSource = keyof typeof BANK_SOURCES;

export const MAX_BANK_BYTES = 50 * MEGABYTE;

/** A section of a quiz, or a pool if it has a draw. In a bank, no two have the same title. */
export type BankSection = Pick<Section, 'title' | 'draw'>;

/** Each is absent if the file does not give it. */
export interface FileTags {
  objective?: string;
  level?: NonNullable<Tags['level']>;
  use?: Tags['use'];
}

/** Text that a file does not give is empty. */
export interface BankItem extends Question, FileTags {
  /** Its id or title in the file, or failing that its number there. */
  id: string | number;
  concept: string;
  section: BankSection | null;
}

/** Questions on their way in or out. */
export interface Bank {
  title: string;
  items: BankItem[];
  /** By `<sha256>.<png, jpg, gif or webp>`. Text shows one as `![alt](image:<that name>)`. */
  images: Map<string, Uint8Array>;
}

/** A question, or a part of one, that did not come through. */
export interface Omission {
  name: string;
  /** Such as "line 12" or "quiz.xml, line 40". */
  place: string;
  reason: string;
  /** Whether the question itself came through, without the part that `reason` names. */
  kept: boolean;
}

export const TRUE_FALSE = ['True', 'False'];

/** A true/false question is one with exactly these options, so no record needs to mark it. */
export const isTrueFalse = ({ options }: { options: string[] }): boolean =>
  options.length === 2 && options.every((option, place) => option === TRUE_FALSE[place]);

export function draftOf(given: BankItem, author: Author): Draft {
  const { concept, level = null, use = NO_TAGS.use } = given;
  const tags = { ...NO_TAGS, concept, level, use };
  return { ...questionOf(given), source: null, author, tags, checks: [] };
}
