import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../plumbing/log.js';
import { defineModel, isDuplicateKey, optionalText, text } from './model.js';

/** Work that one process does while any other waits. It names nobody. */
interface Lease {
  id: string;
  /** Moved on while the work lasts, so a time that has passed means that its process died. */
  heldUntil: Date;
  outcome: string | null;
  expiresAt: Date;
}

const Leases = defineModel<Lease>(
  'leases',
  { id: text, heldUntil: Date, outcome: optionalText, expiresAt: Date },
  [
    [{ id: 1 }, { unique: true }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);

const LEASE_MS = 15_000;
const POLL_MS = 50;
/** Longer than a session, and so than any page that can be sent again. */
const KEPT_MS = 24 * 3600_000;

const fromNow = (ms: number): Date => new Date(Date.now() + ms);

export interface HeldLease {
  /** Lets the next in line do the work. */
  release(): Promise<void>;
  /** Everyone who asks from now on gets this outcome. Null says that nobody knows it. */
  end(outcome: string | null): Promise<void>;
}

function held(id: string): HeldLease {
  const failed = (err: unknown): void => log.error({ err }, 'A lease could not be written');
  const renewal = setInterval(() => {
    Leases.updateOne({ id }, { $set: { heldUntil: fromNow(LEASE_MS) } }).catch(failed);
  }, LEASE_MS / 3).unref();
  // The work is over either way, and the lease lapses by itself.
  const finish = async (write: Promise<unknown>): Promise<void> => {
    clearInterval(renewal);
    await write.catch(failed);
  };
  return {
    release: () => finish(Leases.deleteOne({ id })),
    end: (outcome) =>
      finish(Leases.updateOne({ id }, { $set: { outcome, heldUntil: new Date(0) } })),
  };
}

/** Takes a lease, waiting while anyone holds it. If it has ended or lapsed, gives its outcome. */
export async function takeLease(id: string): Promise<HeldLease | Pick<Lease, 'outcome'>> {
  for (;;) {
    try {
      await Leases.create({ id, heldUntil: fromNow(LEASE_MS), expiresAt: fromNow(KEPT_MS) });
      return held(id);
    } catch (error) {
      if (!isDuplicateKey(error)) throw error;
    }
    for (let other; (other = await Leases.findOne({ id }).lean()); await sleep(POLL_MS))
      if (other.outcome !== null || other.heldUntil < new Date()) return { outcome: other.outcome };
  }
}

/** Runs `work` while no other process runs work of that id. */
export async function inTurn<T>(id: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const lease = await takeLease(id);
    if ('release' in lease) return work().finally(() => lease.release());
    await Leases.deleteOne({ id, heldUntil: { $lt: new Date() } });
  }
}
