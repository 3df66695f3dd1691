import { LRUCache } from 'lru-cache';
import { TooSoon } from '../domain/problem.js';

const MINUTE_MS = 60_000;
/** Past this many callers, the one that has been quiet for longest is forgotten. */
export const MOST_CALLERS = 50_000;

export interface RateLimit {
  /** Throws `TooSoon` if the caller has nothing left. */
  check(caller: string): void;
  /** Checks, then counts one. A refusal is not counted, so that waiting always helps. */
  spend(caller: string): void;
}

/** Each caller may use a minute's allowance at once, and gets it back evenly. Counted per process. */
export function rateLimit(perMinute: number, what: string): RateLimit {
  const stepMs = MINUTE_MS / perMinute;
  // The time at which each caller's allowance will be whole again.
  const wholeAt = new LRUCache<string, number>({
    maxSize: MOST_CALLERS,
    sizeCalculation: () => 1,
    ttl: MINUTE_MS,
  });
  setInterval(() => wholeAt.purgeStale(), MINUTE_MS).unref();

  function check(caller: string): number {
    const now = performance.now();
    const owedMs = Math.max(0, (wholeAt.get(caller) ?? now) - now) + stepMs;
    if (owedMs <= MINUTE_MS) return now + owedMs;
    throw new TooSoon(
      `Itemwise takes ${perMinute.toLocaleString('en')} ${what} a minute.`,
      Math.ceil((owedMs - MINUTE_MS) / 1000),
    );
  }

  return { check, spend: (caller) => void wholeAt.set(caller, check(caller)) };
}
