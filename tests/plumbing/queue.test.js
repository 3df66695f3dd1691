import assert from 'node:assert/strict';
import { test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { enqueueOnce, startWorking, stopWorking } from '#itemwise/store/queue';
import { useDatabase } from '../support/database.js';

useDatabase();

test('a job that ended without being removed blocks no later one, and only a failure is kept', async () => {
  const jobs = database().collection('jobs');
  const [kind, now] = [{ name: 'sample' }, Date.now()];
  const at = new Date(now);
  const ended = { ...kind, nextRunAt: null, lockedAt: null, lastRunAt: at, lastFinishedAt: at };
  await jobs.insertMany([
    { ...ended, data: { id: 'finished' } },
    { ...ended, data: { id: 'finished on a retry' }, failedAt: new Date(now - 1) },
    { ...ended, data: { id: 'failed' }, failedAt: new Date(now + 1) },
  ]);
  await enqueueOnce(kind, { id: 'finished' });
  await enqueueOnce(kind, { id: 'finished' });
  await startWorking();
  await stopWorking();
  const left = await jobs.find().toArray();
  assert.deepEqual(
    left.map(({ data, nextRunAt }) => [data.id, nextRunAt !== null]),
    [
      ['failed', false],
      ['finished', true],
    ],
  );
});
