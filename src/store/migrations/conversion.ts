import type { mongo } from 'mongoose';
import { database } from '../../plumbing/database.js';

/** A part of a migration. It must be safe to run again, from its start, after being cut short. */
export type Conversion = () => Promise<void>;

const BATCH = 500;

/** Hands over a collection's matching records a batch at a time, in the order of their `_id`s. */
export async function batchByBatch<Old>(
  collection: string,
  filter: mongo.Document,
  use: (records: mongo.WithId<Old>[]) => Promise<unknown>,
): Promise<void> {
  for (let after = {}; ;) {
    const records = await database()
      .collection(collection)
      .find<mongo.WithId<Old>>({ ...filter, ...after })
      .sort('_id')
      .limit(BATCH)
      .toArray();
    if (records.length === 0) return;
    await use(records);
    after = { _id: { $gt: records.at(-1)!._id } };
  }
}

/**
 * Replaces each record that `unconverted` matches, which its replacement must not. The write checks
 * that again, so a process that stalled and lost its lease cannot undo later changes.
 */
export function convertEach<Old>(
  collection: string,
  unconverted: mongo.Document,
  convert: (record: Old) => mongo.Document | Promise<mongo.Document>,
): Conversion {
  return () =>
    batchByBatch<Old>(collection, unconverted, async (records) => {
      const writes = records.map(async (record) => ({
        replaceOne: {
          filter: { _id: record._id, ...unconverted },
          replacement: await convert(record as Old),
        },
      }));
      await database()
        .collection(collection)
        .bulkWrite(await Promise.all(writes), { ordered: false });
    });
}

export function renameField(collection: string, from: string, to: string): Conversion {
  return async () => {
    await database()
      .collection(collection)
      .updateMany({ [from]: { $exists: true } }, { $rename: { [from]: to } });
  };
}

/** Gives a new field its value in the records that lack it. Reads are lean, so no default would. */
export function addField(collection: string, field: string, value: unknown): Conversion {
  return async () => {
    await database()
      .collection(collection)
      .updateMany({ [field]: { $exists: false } }, { $set: { [field]: value } });
  };
}

/** Writes each record under its key, in place of any that is there. */
export async function upsertAll(
  collection: string,
  records: [key: mongo.Document, fields: mongo.Document][],
): Promise<void> {
  if (records.length === 0) return;
  await database()
    .collection(collection)
    .bulkWrite(
      records.map(([filter, fields]) => ({
        updateOne: { filter, update: { $set: fields }, upsert: true },
      })),
    );
}
