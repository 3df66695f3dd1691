// One pause for all of a process's calls to a model, since they draw on one quota.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelSettings } from '../request.js';

const LONGEST_GAP_MS = 250;

export class Quota {
  /** Counts answered calls, so that a refused one can tell a busy quota from a shut one. */
  answered = 0;
  private nextStart = 0;
  private waryUntil = 0;
  private gap = 0;

  pause(milliseconds: number): void {
    this.nextStart = Math.max(this.nextStart, Date.now() + milliseconds);
    this.waryUntil = this.nextStart + milliseconds;
    this.gap = Math.min(LONGEST_GAP_MS, milliseconds / 10);
  }

  /** After a pause calls start one by one, so that the first to be refused holds back the rest. */
  async turn(signal: AbortSignal): Promise<void> {
    while (Date.now() < this.nextStart)
      await sleep(this.nextStart - Date.now(), null, { signal }).catch(() =>
        signal.throwIfAborted(),
      );
    if (Date.now() < this.waryUntil) this.nextStart = Date.now() + this.gap;
  }
}

const quotas = new Map<string, Quota>();

export function quotaOf({ baseUrl, name }: ModelSettings): Quota {
  const key = `${baseUrl} ${name}`;
  if (!quotas.has(key)) quotas.set(key, new Quota());
  return quotas.get(key)!;
}
