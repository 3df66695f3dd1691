import { estimateFrom } from './arithmetic.js';
import type { LocalDifficulty } from './item-fit.js';

const FEWEST_COMMON_ITEMS = 3;
const LEAST_CHANGE = 0.5;
const LEAST_Z = 2.81;

/** An item's difficulty for one class. */
export interface TermDifficulty extends LocalDifficulty {
  item: string;
}

export interface Drift {
  /** Positive if the item has become harder. */
  change: number;
  se: number;
  drifted: boolean;
}

/** Adds difficulties to a running difficulty for each item, weighting them by their precision. */
export function pool(items: Map<string, LocalDifficulty>, difficulties: TermDifficulty[]): void {
  for (const { item, b, se } of difficulties) {
    const sofar = items.get(item) ?? { b, se: Infinity };
    const precision = sofar.se ** -2 + se ** -2;
    items.set(item, { b: sofar.b + (b - sofar.b) / (se * se * precision), se: precision ** -0.5 });
  }
}

/**
 * How each item that two terms share has changed. The typical change is taken out, since a
 * stronger class makes every item look easier; so it takes a few common items to say anything.
 */
export function driftBetween(
  earlier: Map<string, LocalDifficulty>,
  later: TermDifficulty[],
): Map<string, Drift> {
  const changes = later.flatMap(({ item, ...now }) => {
    const then = earlier.get(item);
    return then ? [{ item, raw: now.b - then.b, se: Math.hypot(now.se, then.se) }] : [];
  });
  if (changes.length < FEWEST_COMMON_ITEMS) return new Map();
  const typical = estimateFrom(changes.map(({ raw }) => raw)).median;
  return new Map(
    changes.map(({ item, raw, se }) => {
      const change = raw - typical;
      const drifted = Math.abs(change) >= Math.max(LEAST_CHANGE, LEAST_Z * se);
      return [item, { change, se, drifted }];
    }),
  );
}
