import type mongoose from 'mongoose';
import { Problem } from '../domain/problem.js';
import { database } from '../plumbing/database.js';
import { collectionNames } from './dump.js';

const USE_ANOTHER = 'Name a new database in MONGODB_URI, or with that unset a new ITEMWISE_DATA.';

/** Holds one record from the first write of a restore to its last. */
const marks = (): mongoose.mongo.Collection<{ _id: string }> => database().collection('restoring');

export async function refuseIfHalfRestored(): Promise<void> {
  if ((await marks().findOne()) === null) return;
  throw new Problem(
    'conflict',
    `A restore into this database has not finished. If it was cut short, restore again. ${USE_ANOTHER}`,
  );
}

/** Fills an empty database, which no process will use until `fill` has succeeded. */
export async function fillEmptyDatabase(fill: () => Promise<void>): Promise<void> {
  for (const name of await collectionNames()) {
    if ((await database().collection(name).findOne()) === null) continue;
    throw new Problem(
      'conflict',
      `The database "${database().databaseName}" holds data, so nothing was restored. ${USE_ANOTHER}`,
    );
  }
  await marks().insertOne({ _id: 'under way' });
  await fill();
  await marks().drop();
}
