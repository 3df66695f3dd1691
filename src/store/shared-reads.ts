import { inBatches } from './batches.js';

/**
 * A whole class asks for the same course, link and quiz at once. This runs one fresh read for each
 * batch of them. They get the same object, and must not change it.
 */
export function sharingReads<Filter, Result>(
  read: (filter: Filter) => Promise<Result>,
): (filter: Filter) => Promise<Result> {
  return inBatches(
    (filter) => JSON.stringify(filter),
    async (filters) => Array<Result>(filters.length).fill(await read(filters[0])),
    Infinity,
  );
}
