// Long lists are worked through a little at a time, so that the process serves others in between.
import { setImmediate } from 'node:timers/promises';

const TURN_MS = 5;

let lastInLine = Promise.resolve();

/** One at a time: turns that were all due at once would run back to back, as one long block. */
export const letOthersRun = (): Promise<void> =>
  (lastInLine = lastInLine.then(() => setImmediate()));

export function slicesOf<Item>(items: readonly Item[], size: number): Item[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, at) => items.slice(at * size, (at + 1) * size));
}

export async function mapInTurns<Item, Result>(
  items: readonly Item[],
  map: (item: Item, at: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let began = performance.now();
  for (const [at, item] of items.entries()) {
    results.push(map(item, at));
    if (performance.now() - began < TURN_MS) continue;
    await letOthersRun();
    began = performance.now();
  }
  return results;
}

/** A cursor needs this too: it gives a whole batch without waiting. */
export async function* eachInTurns<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
): AsyncIterable<Item> {
  let began = performance.now();
  for await (const item of items) {
    if (performance.now() - began > TURN_MS) {
      await letOthersRun();
      began = performance.now();
    }
    yield item;
  }
}
