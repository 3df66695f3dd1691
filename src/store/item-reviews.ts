import { defineOwnedModel, text, type Owned } from './model.js';

/** An administrator's verdict on a flagged wording. One found faulty is retired in every course. */
export interface ItemReview extends Owned {
  wordingId: string;
  status: 'faulty' | 'sound';
  /** The flags that it answered. */
  flags: string[];
  personId: string;
  at: Date;
}

export const ItemReviews = defineOwnedModel<ItemReview>(
  'itemReviews',
  { wordingId: text, status: text, flags: [String], personId: text, at: Date },
  [[{ institutionId: 1, wordingId: 1 }, { unique: true }], [{ institutionId: 1, personId: 1 }]],
);

export function wordingsFoundFaulty(institutionId: string): Promise<string[]> {
  return ItemReviews.distinct('wordingId', { institutionId, status: 'faulty' });
}

export async function verdictOn(
  institutionId: string,
  wordingId: string,
): Promise<ItemReview['status'] | null> {
  return (await ItemReviews.findOne({ institutionId, wordingId }).lean())?.status ?? null;
}

/** A question that was found sound goes back in the queue once it has a flag of another kind. */
export async function reopenIfNewlyFlagged(
  institutionId: string,
  rows: { wordingId: string; flags: string[] }[],
): Promise<void> {
  const $or = rows
    .filter(({ flags }) => flags.length > 0)
    .map(({ wordingId, flags }) => ({
      institutionId,
      wordingId,
      flags: { $not: { $all: flags } },
    }));
  if ($or.length > 0) await ItemReviews.deleteMany({ institutionId, status: 'sound', $or });
}
