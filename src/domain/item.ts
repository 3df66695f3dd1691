import type { Citation } from './passage.js';

/** A question as people and banks write it. All text is Markdown with TeX. */
export interface ChoiceQuestion {
  stem: string;
  options: string[];
  /** 0-based position of the key. */
  answer: number;
}

export type Unkeyed = Omit<ChoiceQuestion, 'answer'>;

export type Author =
  | { kind: 'model'; model: string }
  | { kind: 'definitions' }
  | { kind: 'built-in' }
  | { kind: 'person'; personId: string };

/** The outcome of one flaw rule, judge or second opinion. */
export interface CheckResult {
  check: string;
  passed: boolean;
  /** For the instructor: what was found and, if it failed, what to change. */
  message: string;
}

export const LONGEST_CONCEPT = 200;

/** A written and checked question that is not yet in a course's bank. */
export interface ChoiceDraft extends ChoiceQuestion {
  explanation: string;
  /** Why each option is wrong, in the order of `options`; empty at the key. */
  rationales: string[];
  concept: string;
  source: Citation | null;
  author: Author;
  verdicts: CheckResult[];
  /** The final judge's or the instructor's rating, from 1 (easy) to 10 (hard). */
  judgedDifficulty: number | null;
}

export interface Option {
  /** Random, so it tells a student nothing and survives shuffling. */
  id: string;
  text: string;
  rationale: string;
}

/** One immutable version of an item. Editing an item stores the next version. */
export interface ItemVersion extends Omit<ChoiceDraft, 'options' | 'answer' | 'rationales'> {
  itemId: string;
  version: number;
  /**
   * Shared by every version and course copy that shows students the same words. Calibration
   * treats each wording as its own item, and links courses through the ones they share.
   */
  wordingId: string;
  options: Option[];
  keyId: string;
  /** The option that `explanation` argues for. Students see it only while that option is right. */
  explainedId: string;
  /** The whole passage behind `source`, as it read when the item was written. Staff only. */
  sourcePassage: string | null;
  createdAt: Date;
}

export interface VersionRef {
  itemId: string;
  version: number;
}

export function versionKey({ itemId, version }: VersionRef): string {
  return `${itemId}@${version}`;
}

export function asQuestion({ stem, options, keyId }: ItemVersion): ChoiceQuestion {
  return {
    stem,
    options: options.map((option) => option.text),
    answer: options.findIndex((option) => option.id === keyId),
  };
}
