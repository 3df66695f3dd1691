// Agenda schedules, polls and retries. Locks are kept here, in its collection, since `job.touch()`
// takes a job back from a worker that has since claimed it, and `stop()` frees no running job.
// Nor can it count one institution's jobs, so those counts read the collection too.
import { hostname } from 'node:os';
import { MongoBackend } from '@agendajs/mongo-backend';
import { Agenda, exponential, Job } from 'agenda';
import mongoose from 'mongoose';
import type { z } from 'zod';
import { database } from '../plumbing/database.js';
import { log } from '../plumbing/log.js';

/** A killed worker's jobs pass to another after this long. An election takes about 12 seconds. */
const LOCK_MS = 20_000;
const HEARTBEAT_MS = 2000;
const FAILURES_KEPT_SECONDS = 7 * 24 * 3600;
const PENDING = { $or: [{ nextRunAt: { $ne: null } }, { lockedAt: { $ne: null } }] };
const WORKER = `${hostname()}:${process.pid}`;

// Agenda drops a job whose lock grew old before it began, as in a slow election, but goes on
// counting it against its kind's limit. The worker would never take that kind again.
// It has no setting for this.
Job.prototype.isExpired = () => Promise.resolve(false);

const jobs = (): mongoose.mongo.Collection => database().collection('jobs');

let agenda: Agenda | undefined;

function queue(): Agenda {
  agenda ??= new Agenda({
    // If Agenda built its own index, a failure to do so would end the process that queues a job.
    backend: new MongoBackend({ mongo: database(), collection: 'jobs', ensureIndex: false }),
    name: WORKER,
    processEvery: 500,
    defaultLockLifetime: LOCK_MS,
    removeOnComplete: true,
  })
    .on('error', (err) => log.error({ err }, 'The job queue failed'))
    .on('fail', (err: Error, job: Job) => log.error({ err, job: job.attrs.name }, 'A job failed'));
  return agenda;
}

/** A kind of job and the shape of its data. Every job must be safe to run twice. */
export interface JobKind<Data> {
  name: string;
  data: z.ZodType<Data>;
}

export async function enqueue<Data>(kind: JobKind<Data>, data: Data): Promise<void> {
  await queue().ready;
  await queue().now(kind.name, data);
}

/** Queues a job unless one with the same data is waiting or running. */
export async function enqueueOnce<Data>(kind: JobKind<Data>, data: Data): Promise<void> {
  await queue().ready;
  await queue()
    .create(kind.name, data)
    .unique({ data, ...PENDING }, { insertOnly: true })
    .schedule(new Date())
    .save();
}

/** The filters that find the jobs running here, for as long as no other worker has taken them. */
const held = new Set<object>();

async function holdingLock(job: Job, run: () => Promise<void>): Promise<void> {
  const _id = new mongoose.Types.ObjectId(job.attrs._id);
  const mine = { _id, lastModifiedBy: WORKER, lockedAt: { $ne: null } };
  // By the database's clock, since a renewal may wait out an election before it is written.
  const renew = (): void => {
    jobs()
      .updateOne(mine, { $currentDate: { lockedAt: true } })
      .catch((err: unknown) => log.warn({ err }, "A job's lock was not renewed"));
  };
  const heartbeat = setInterval(renew, HEARTBEAT_MS);
  held.add(mine);
  try {
    await run();
  } finally {
    clearInterval(heartbeat);
    held.delete(mine);
  }
}

/**
 * Has this process run jobs of a kind. One that throws is tried again, up to five times. A worker
 * that stalls goes on afterwards, so two may run one job at once.
 */
export function work<Data>(
  kind: JobKind<Data>,
  run: (data: Data) => Promise<void>,
  concurrency = 1,
): void {
  queue().define(
    kind.name,
    (job: Job) => holdingLock(job, () => run(kind.data.parse(job.attrs.data))),
    { concurrency, lockLimit: concurrency, backoff: exponential({ delay: 5000, maxRetries: 5 }) },
  );
}

export async function startWorking(): Promise<void> {
  await jobs().createIndexes([
    { key: { name: 1, nextRunAt: 1, priority: -1, lockedAt: 1 } },
    { key: { 'data.institutionId': 1 } },
    { key: { lastFinishedAt: 1 }, expireAfterSeconds: FAILURES_KEPT_SECONDS },
  ]);
  // Agenda marks a job finished and then removes it, and a worker can die between the two.
  await jobs().deleteMany({
    lastFinishedAt: { $lte: new Date() },
    $nor: [PENDING],
    $expr: { $gt: ['$lastRunAt', '$failedAt'] },
  });
  await queue().start();
}

/** Gives running jobs a moment to end. Any that do not are handed to the next worker. */
export async function stopWorking(): Promise<void> {
  await agenda?.drain({ timeout: 3000, closeConnection: false });
  await agenda?.stop(false);
  // Polls still in flight fail when the database closes, which is no fault.
  agenda?.removeAllListeners('error').on('error', () => null);
  agenda = undefined;
  if (held.size === 0) return;
  await jobs().updateMany({ $or: [...held] }, { $set: { lockedAt: null, nextRunAt: new Date() } });
}

export interface JobCount {
  name: string;
  pending: number;
  failed: number;
}

/** An institution's jobs that are yet to end, or failed within a week. Those that succeed are removed. */
export function jobsOf(institutionId: string): Promise<JobCount[]> {
  const pending = { $or: ['$nextRunAt', '$lockedAt'] };
  const lately = new Date(Date.now() - 1000 * FAILURES_KEPT_SECONDS);
  return jobs()
    .aggregate<JobCount>([
      {
        $match: {
          'data.institutionId': institutionId,
          $expr: { $or: [pending, { $gt: ['$failedAt', lately] }] },
        },
      },
      {
        $group: {
          _id: '$name',
          pending: { $sum: { $toInt: pending } },
          failed: { $sum: { $toInt: { $gt: ['$failCount', 0] } } },
        },
      },
      { $set: { name: '$_id' } },
      { $sort: { name: 1 } },
    ])
    .toArray();
}
