import type { VersionRef } from './item.js';
import type { Key, KindName, Response } from './kinds/index.js';
import type { Layout } from './kinds/kind.js';
/** A question as one attempt showed it. It repeats what scoring needs from the item version. */
export interface ShownItem extends VersionRef, Layout {
  wordingId: string;
  kind: KindName;
  key: Key;
  points: number;
}

export interface Answer {
  itemId: string;
  /** Typed text is kept as typed. Null if the student cleared it. */
  response: Response | null;
  /** In server milliseconds. An earlier answer never replaces a later. */
  answeredAt: number;
}

/** A mark that a person gave one answer. Marks are only ever added, and the latest stands. */
export interface HandMark {
  itemId: string;
  /** Of the answer that was marked; null if there was none. */
  answeredAt: number | null;
  /** From 0 to 1. Null hands the marking back to the key. */
  credit: number | null;
  comment: string;
  by: string;
  at: Date;
}

export interface Attempt {
  id: string;
  quizId: string;
  linkId: string;
  personId: string;
  /** From 1, for this person on this link. */
  number: number;
  shown: ShownItem[];
  /** The latest answer to each item, by item id. */
  answers: Record<string, Answer>;
  marks: HandMark[];
  startedAt: Date;
  deadline: Date | null;
  submittedAt: Date | null;
  /** Set when an instructor reopens it. */
  firstSubmittedAt: Date | null;
}

export const answeredCount = ({ answers }: Pick<Attempt, 'answers'>): number =>
  Object.values(answers).filter(({ response }) => response !== null).length;
