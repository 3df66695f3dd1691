import { isDeepStrictEqual } from 'node:util';
import type { Key } from '../domain/kinds/index.js';
import { defineOwnedModel, embedded, text, type Owned } from './model.js';

/** An administrator's verdict on a flagged wording. One found faulty is retired in every course. */
export interface ItemReview extends Owned {
  wordingId: string;
  status: 'faulty' | 'sound';
  /** The flags that it answered. */
  flags: string[];
  /** The keys that it had where it was flagged. With another key it counts as mended. */
  keys: Key[];
  personId: string;
  at: Date;
}

export const ItemReviews = defineOwnedModel<ItemReview>(
  'itemReviews',
  { wordingId: text, status: text, flags: [String], keys: [embedded], personId: text, at: Date },
  [[{ institutionId: 1, wordingId: 1 }, { unique: true }], [{ institutionId: 1, personId: 1 }]],
);

export interface Faults {
  wordingIds: string[];
  /** Whether these words with this key were found faulty. */
  include(item: { wordingId: string; key: Key }): boolean;
}

export async function faultsFound(institutionId: string): Promise<Faults> {
  const faulty = await ItemReviews.find(
    { institutionId, status: 'faulty' },
    'wordingId keys',
  ).lean();
  const keysOf = new Map(faulty.map(({ wordingId, keys }) => [wordingId, keys]));
  return {
    wordingIds: [...keysOf.keys()],
    include: ({ wordingId, key }) =>
      keysOf.get(wordingId)?.some((judged) => isDeepStrictEqual(judged, key)) ?? false,
  };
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
