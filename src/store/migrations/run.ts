import { setTimeout as sleep } from 'node:timers/promises';
import mongoose from 'mongoose';
import { Problem } from '../../domain/problem.js';
import { newId } from '../../plumbing/ids.js';
import { log } from '../../plumbing/log.js';
import { defineModel, text } from '../model.js';
import type { Conversion } from './conversion.js';
import { toFormat2 } from './format-2/index.js';

/** Step `n` takes stored data from format `n + 1` to the next. None calls an LMS. */
const STEPS: Conversion[][] = [toFormat2];

export const FORMAT = STEPS.length + 1;

/** A killed process's migration passes to another after this long. */
const LEASE_MS = 10_000;
const POLL_MS = 250;

interface StoredFormat {
  id: string;
  /** Raised before any record is changed, so that no earlier release opens half-converted data. */
  version: number;
  /** While a migration is under way: the format that every record has reached. */
  reached?: number;
  leaseId?: string;
  leasedUntil?: Date;
}

const Formats = defineModel<StoredFormat>(
  'format',
  { id: text, version: Number, reached: Number, leaseId: String, leasedUntil: Date },
  [[{ id: 1 }, { unique: true }]],
);

const THE_DATA = { id: 'data' };

function refuseIfLater({ version }: StoredFormat): void {
  if (version <= FORMAT) return;
  throw new Problem(
    'conflict',
    `The database has format ${version}, but this Itemwise reads up to ${FORMAT}. Upgrade Itemwise.`,
  );
}

/** Throws once a later release has begun to migrate the data. */
export async function checkFormat(): Promise<void> {
  const stored = await Formats.findOne(THE_DATA).lean();
  if (stored) refuseIfLater(stored);
}

async function runSteps(from: number, lease: object): Promise<void> {
  const renew = (): void =>
    void Formats.updateOne(lease, { leasedUntil: new Date(Date.now() + LEASE_MS) }).catch(
      (err: unknown) => log.warn({ err }, "The migration's lease was not renewed"),
    );
  const heartbeat = setInterval(renew, LEASE_MS / 5);
  try {
    for (let reached = from; reached < FORMAT; reached++) {
      log.info(`Converting the stored data from format ${reached} to ${reached + 1}`);
      for (const convert of STEPS[reached - 1]!) {
        if (!(await Formats.exists(lease))) return;
        await convert();
      }
      await Formats.updateOne(lease, { reached: reached + 1 });
    }
    await Formats.updateOne(lease, { $unset: { reached: 1, leaseId: 1, leasedUntil: 1 } });
  } finally {
    clearInterval(heartbeat);
  }
}

/** Builds the indexes and brings stored data up to this release's format, or waits while another process does. */
export async function migrate(): Promise<void> {
  await Promise.all(Object.values(mongoose.models).map((model) => model.init()));
  for (;;) {
    const stored = await Formats.findOneAndUpdate(
      THE_DATA,
      { $setOnInsert: { version: FORMAT } },
      { upsert: true, returnDocument: 'after' },
    ).lean();
    refuseIfLater(stored);
    const { version, reached = version } = stored;
    if (version === FORMAT && stored.reached === undefined) return;
    const [leaseId, now] = [newId(), Date.now()];
    const { matchedCount } = await Formats.updateOne(
      {
        ...THE_DATA,
        version,
        reached: stored.reached ?? { $exists: false },
        leasedUntil: { $not: { $gt: new Date(now) } },
      },
      { version: FORMAT, reached, leaseId, leasedUntil: new Date(now + LEASE_MS) },
    );
    await (matchedCount === 1 ? runSteps(reached, { ...THE_DATA, leaseId }) : sleep(POLL_MS));
  }
}
