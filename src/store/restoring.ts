import type mongoose from 'mongoose';
import { Problem } from '../domain/problem.js';
import { database } from '../plumbing/database.js';
import { pauseCalls } from '../plumbing/http.js';
import { collectionNames } from './dump.js';

const USE_ANOTHER = 'Name a new database in MONGODB_URI, or with that unset a new ITEMWISE_DATA.';

export const PAUSED =
  'Itemwise is paused after a restore, since whatever was erased or revoked after the backup is back. Run "itemwise receipts --apply" (docs/operators.md).';

const UNDER_WAY = { _id: 'under way' };
const AWAITS_RECEIPTS = { _id: 'awaits receipts' };

/** Exists from the first write of a restore until its receipts have been applied. */
const marks = (): mongoose.mongo.Collection<{ _id: string }> => database().collection('restoring');

export async function refuseIfHalfRestored(): Promise<void> {
  if ((await marks().findOne(UNDER_WAY)) === null) return;
  throw new Problem(
    'conflict',
    `A restore into this database has not finished. If it was cut short, restore again. ${USE_ANOTHER}`,
  );
}

/** Fills an empty database and leaves it paused. No process uses it until `fill` has succeeded. */
export async function fillEmptyDatabase(fill: () => Promise<void>): Promise<void> {
  for (const name of await collectionNames()) {
    if ((await database().collection(name).findOne()) === null) continue;
    throw new Problem(
      'conflict',
      `The database "${database().databaseName}" holds data, so nothing was restored. ${USE_ANOTHER}`,
    );
  }
  await marks().insertOne(UNDER_WAY);
  await fill();
  // A backup of a paused install has brought this mark with it.
  await marks().replaceOne(AWAITS_RECEIPTS, {}, { upsert: true });
  await marks().deleteOne(UNDER_WAY);
}

/** Whether the install is paused. From a yes until the next no, this process calls no LMS. */
export async function checkPause(): Promise<boolean> {
  const paused = (await marks().findOne(AWAITS_RECEIPTS)) !== null;
  pauseCalls(paused ? PAUSED : null);
  return paused;
}

export async function endPause(): Promise<void> {
  await marks().drop();
  pauseCalls(null);
}
