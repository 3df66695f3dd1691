// A whole class launches at once, and a round trip to the database costs far more than a record.
import { setImmediate as endOfTurn } from 'node:timers/promises';
import mongoose from 'mongoose';
import { DUPLICATE_KEY } from './model.js';

/** So that no batch holds up other pages for long. */
const MOST = 25;

interface Batch<Item, Result> {
  items: [Item, ...Item[]];
  hasBegun: boolean;
  results: Promise<Result[]>;
  ended: Promise<unknown>;
}

/**
 * Runs one batch for all of a group who ask in the same turn, or while its last batch is under way.
 * A batch begins after they asked, so nobody gets stale data. `run` gives a result for each item.
 */
export function inBatches<Item, Result>(
  groupOf: (item: Item) => string,
  run: (items: [Item, ...Item[]]) => Promise<Result[]>,
  most = MOST,
): (item: Item) => Promise<Result> {
  const latest = new Map<string, Batch<Item, Result>>();

  function add(group: string, first: Item, after: Promise<unknown>): Batch<Item, Result> {
    const results = after.then(async () => {
      await endOfTurn();
      batch.hasBegun = true;
      return run(batch.items);
    });
    const forget = (): boolean => latest.get(group) === batch && latest.delete(group);
    const ended = results.then(forget, forget);
    const batch: Batch<Item, Result> = { items: [first], hasBegun: false, results, ended };
    latest.set(group, batch);
    return batch;
  }

  return async (item) => {
    const group = groupOf(item);
    let batch = latest.get(group);
    if (batch && !batch.hasBegun && batch.items.length < most) batch.items.push(item);
    else batch = add(group, item, batch?.ended ?? Promise.resolve());
    const at = batch.items.length - 1;
    return (await batch.results)[at]!;
  };
}

/** Reads one person's records, in one query with those of classmates who ask the same. */
export function readingByPerson<
  Filter extends { personId: string },
  T extends { personId: string },
>(
  read: (filter: Omit<Filter, 'personId'> & { personId: { $in: string[] } }) => Promise<T[]>,
): (filter: Filter) => Promise<T[]> {
  return inBatches(
    (filter) => JSON.stringify({ ...filter, personId: null }),
    async (filters) => {
      const personIds = filters.map(({ personId }) => personId);
      const found = await read({ ...filters[0], personId: { $in: personIds } });
      return personIds.map((id) => found.filter(({ personId }) => personId === id));
    },
  );
}

/** The places of the records that a unique index refused. Any other fault is thrown. */
function duplicatesIn(error: unknown): number[] {
  if (!(error instanceof mongoose.mongo.MongoBulkWriteError)) throw error;
  const faults = [error.writeErrors].flat();
  const isSound = faults.length > 0 && !error.result.getWriteConcernError();
  if (!isSound || faults.some(({ code }) => code !== DUPLICATE_KEY)) throw error;
  return faults.map(({ index }) => index);
}

/**
 * Inserts a record with its model's defaults, but no casting, in one write with others that come at
 * the same time. Gives false if a unique index has it already.
 */
export function insertingOnce<T, New extends Partial<T> = T>(
  model: mongoose.Model<T>,
): (record: New) => Promise<boolean> {
  return inBatches(
    () => '',
    async (records) => {
      const whole = records.map((record) => model.applyDefaults({ ...record }));
      const duplicates = await model.collection
        .insertMany(whole, { ordered: false, ignoreUndefined: true })
        .then((): number[] => [], duplicatesIn);
      return records.map((_, at) => !duplicates.includes(at));
    },
  );
}
