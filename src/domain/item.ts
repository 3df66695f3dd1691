// A question with what a course's bank keeps about it.
import { isDeepStrictEqual } from 'node:util';
import { kindOf, type Key } from './kinds/index.js';
import type { Citation } from './passage.js';
import { sampleLayout, type Question } from './question.js';

export type Author =
  | { kind: 'model'; model: string }
  | { kind: 'definitions' }
  | { kind: 'built-in' }
  | { kind: 'person'; personId: string };

/** The outcome of one flaw rule, judge or second opinion. */
export interface CheckResult {
  check: string;
  /** Null if it could not be checked. */
  passed: boolean | null;
  /** For the instructor: what was found and, if it failed, what to change. */
  message: string;
  /** A second opinion from a search of the materials, which a model's replaces. */
  bySearch?: true;
}

export const failedChecks = (checks: CheckResult[]): CheckResult[] =>
  checks.filter(({ passed }) => passed === false);

/** It is about a quiz that does not shuffle its options, and says nothing of the question itself. */
export const KEY_POSITIONS_CHECK = 'unbalanced-key-positions';

export const LONGEST_CONCEPT = 200;
export const LEVELS = ['recall', 'apply', 'analyse'] as const;

/** What a course says about a question. Changing them makes no new version. */
export interface Tags {
  concept: string;
  objectiveId: string | null;
  level: (typeof LEVELS)[number] | null;
  use: 'exam' | 'practice';
  /** The final judge's or the instructor's rating, from 1 (easy) to 10 (hard). */
  judgedDifficulty: number | null;
}

export const NO_TAGS: Tags = {
  concept: '',
  objectiveId: null,
  level: null,
  use: 'exam',
  judgedDifficulty: null,
};

/** Each is a record of its own, since it changes while the version does not. */
export interface Details {
  tags: Tags;
  checks: CheckResult[];
}

/** A written and checked question that is not yet in a course's bank. */
export interface Draft extends Question, Details {
  source: Citation | null;
  author: Author;
}

/** One immutable version of an item. Editing an item stores the next version. */
export interface ItemVersion extends Omit<Draft, keyof Details> {
  itemId: string;
  version: number;
  /**
   * Shared by every version and course copy that shows students the same words. Calibration
   * treats each wording as its own item, and links courses through the ones they share.
   */
  wordingId: string;
  /** The key that the explanation argues for. */
  explainedKey: Key;
  /** The whole passage behind `source`, as it read when the item was written. Staff only. */
  sourcePassage: string | null;
  createdAt: Date;
}

export interface Item extends ItemVersion, Details {}

export interface VersionRef {
  itemId: string;
  version: number;
}

export function versionKey({ itemId, version }: VersionRef): string {
  return `${itemId}@${version}`;
}

/** False once the key no longer accepts the answer that the explanation argues for. */
export function explainsKey(item: ItemVersion): boolean {
  if (isDeepStrictEqual(item.key, item.explainedKey)) return true;
  const [kind, layout] = [kindOf(item), sampleLayout(item)];
  const explained = kind.rightAnswer(item.explainedKey, layout);
  return explained === null || kind.credit(item.key, explained, layout) === 1;
}
