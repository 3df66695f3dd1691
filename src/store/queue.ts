import { MongoBackend } from '@agendajs/mongo-backend';
import { Agenda, exponential, type Job } from 'agenda';
import type { z } from 'zod';
import { database } from '../plumbing/database.js';
import { log } from '../plumbing/log.js';

/** A killed worker's jobs pass to another after this long. */
const LOCK_MS = 20_000;

let agenda: Agenda | undefined;

function queue(): Agenda {
  agenda ??= new Agenda({
    backend: new MongoBackend({ mongo: database(), collection: 'jobs', ensureIndex: true }),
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
    .unique({ data }, { insertOnly: true })
    .schedule(new Date())
    .save();
}

async function holdingLock(job: Job, run: () => Promise<void>): Promise<void> {
  const renew = (): void => {
    job.touch().catch((err: unknown) => log.warn({ err }, 'A job lost its lock'));
  };
  const heartbeat = setInterval(renew, LOCK_MS / 4);
  try {
    await run();
  } finally {
    clearInterval(heartbeat);
  }
}

/** Has this process run jobs of a kind. One that throws is tried again, up to five times. */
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
  await queue().start();
}

/** Gives running jobs a moment to end. Any that do not are taken up again after a restart. */
export async function stopWorking(): Promise<void> {
  await agenda?.drain({ timeout: 3000, closeConnection: false });
  await agenda?.stop(false);
  // Polls still in flight fail when the database closes, which is no fault.
  agenda?.removeAllListeners('error').on('error', () => null);
  agenda = undefined;
}

export interface JobCount {
  name: string;
  pending: number;
  failed: number;
}

/** An institution's jobs that are yet to end, or failed within a week. Those that succeed are removed. */
export function jobsOf(institutionId: string): Promise<JobCount[]> {
  const pending = { $or: ['$nextRunAt', '$lockedAt'] };
  const lately = new Date(Date.now() - 7 * 24 * 3600_000);
  return database()
    .collection('jobs')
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
