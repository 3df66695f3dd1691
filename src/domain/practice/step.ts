import type { ItemVersion, VersionRef } from '../item.js';
import { kindOf, type Response } from '../kinds/index.js';
import type { Layout } from '../kinds/kind.js';

/** One practice question that a student has answered. Written once and never changed. */
export interface PracticeStep extends VersionRef {
  id: string;
  personId: string;
  wordingId: string;
  layout: Layout;
  /** Null if they asked to be shown the answer. */
  response: Response | null;
  /** From 0 to 1, as they were told at the time. */
  credit: number;
  answeredAt: Date;
}

type Marked = Pick<ItemVersion, 'kind' | 'key' | 'wordingId'>;

/** A step's credit by the question's key as it stands, so that a corrected key reaches it too. */
export function creditNow(
  step: Pick<PracticeStep, 'wordingId' | 'layout' | 'response' | 'credit'>,
  current: Marked | undefined,
): number {
  if (current?.wordingId !== step.wordingId || step.response === null) return step.credit;
  return kindOf(current).credit(current.key, step.response, step.layout) ?? step.credit;
}
