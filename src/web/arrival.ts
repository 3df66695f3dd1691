// An answer counts by when it reached us, however long the database then takes.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request } from 'express';
import { isDatabaseOutage } from '../plumbing/database.js';

const arrivals = new WeakMap<Request, Date>();

/** When this was first asked, which must be once the whole body is in and before any query. */
export function arrivalOf(request: Request): Date {
  const arrival = arrivals.get(request) ?? new Date();
  arrivals.set(request, arrival);
  return arrival;
}

const PATIENCE_MS = 5 * 60_000;

/** Tries again while the database is away, since what the browser sends again may be too late. */
export async function throughOutage<Result>(step: () => Promise<Result>): Promise<Result> {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(1000, null, { ref: false })) {
    try {
      return await step();
    } catch (error) {
      if (!isDatabaseOutage(error) || Date.now() > end) throw error;
    }
  }
}
