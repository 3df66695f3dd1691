import assert from 'node:assert/strict';
import { database } from '#itemwise/plumbing/database';
import { newId } from '#itemwise/plumbing/ids';
import { Institutions } from '#itemwise/store/institutions';
import { enqueue } from '#itemwise/store/queue';
import { nightJob } from '#itemwise/workflows/operations/nightly';
import { eventually } from '../support/eventually.js';

/** Every collection that the database has, known to the product or not, as text. */
export async function everything(filter = {}) {
  const collections = await database().collections();
  const read = async (collection) => [
    collection.collectionName,
    JSON.stringify(await collection.find(filter).sort('_id').toArray()),
  ];
  return Object.fromEntries(await Promise.all(collections.map(read)));
}

/** The collections in which any of the texts occurs. */
export async function collectionsHolding(texts) {
  assert.ok(texts.every((text) => text.length >= 6));
  return Object.entries(await everything())
    .filter(([, stored]) => texts.some((text) => stored.includes(text)))
    .map(([name]) => name)
    .sort();
}

export const jobsEnded = () =>
  eventually(async () => {
    const pending = { $or: [{ nextRunAt: { $ne: null } }, { lockedAt: { $ne: null } }] };
    assert.deepEqual(await database().collection('jobs').distinct('name', pending), []);
  });

/** Has the worker run one institution's night again, and waits for all that it starts. */
export async function runNightAgain({ institutionId: id }) {
  await Institutions.updateOne({ id }, { lastNightAt: null });
  await enqueue(nightJob, { institutionId: id, night: new Date(), runId: newId() });
  await eventually(async () => assert.ok((await Institutions.findOne({ id })).lastNightAt));
  await jobsEnded();
}
