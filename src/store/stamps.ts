// Tells whether records have changed, for far less than it costs to read them.
import { database } from '../plumbing/database.js';
import type { Owned } from './model.js';

export interface Stamped {
  collection: string;
  filter: Owned & object;
  /** What is compared of each record, if not all of it. Of a number, only the whole part counts. */
  of?: unknown;
}

const summing = ({ filter, of = '$$ROOT' }: Stamped): object[] => [
  { $match: filter },
  // Cut down so that the sum stays exact.
  { $group: { _id: null, sum: { $sum: { $mod: [{ $toHashedIndexKey: of }, 2 ** 40] } } } },
];

/** Differs, all but certainly, once any of the records is added, changed or deleted. One query. */
export async function stampOf(first: Stamped, ...others: Stamped[]): Promise<string> {
  const sums = await database()
    .collection(first.collection)
    .aggregate<{ sum: number }>([
      ...summing(first),
      ...others.map((one) => ({ $unionWith: { coll: one.collection, pipeline: summing(one) } })),
    ])
    .toArray();
  return sums.map(({ sum }) => sum).join();
}
