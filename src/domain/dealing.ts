// Draws and orders the questions of a new attempt.
import type { ShownItem } from './attempt.js';
import { groupBy } from './grouping.js';
import type { ItemVersion } from './item.js';
import { kindOf } from './kinds/index.js';
import type { QuizSettings } from './quiz.js';
import { shuffled, type Random } from './random.js';

/** A section's approved questions, each with its points in this quiz. */
export interface Pool {
  draw: number | null;
  items: ItemVersion[];
}

/** Questions that share a stimulus are drawn and moved as one. */
function drawFrom({ draw, items }: Pool, shuffle: boolean, random: Random): ItemVersion[] {
  const groups = [...groupBy(items, (item) => item.stimulus?.id ?? item.itemId).values()];
  const mixed = shuffled(groups, random);
  const drawn = new Map<ItemVersion[], ItemVersion[]>();
  let room = draw ?? Infinity;
  // A group is cut short only where whole ones cannot fill the draw.
  for (const whole of [true, false]) {
    for (const group of mixed) {
      if (drawn.has(group) || room === 0 || (whole && group.length > room)) continue;
      drawn.set(group, group.slice(0, room));
      room -= Math.min(room, group.length);
    }
  }
  return (shuffle ? mixed : groups).flatMap((group) => drawn.get(group) ?? []);
}

export function dealItems(
  pools: Pool[],
  { shuffleQuestions, shuffleOptions }: QuizSettings,
  random: Random,
): ShownItem[] {
  return pools
    .flatMap((pool) => drawFrom(pool, shuffleQuestions, random))
    .map((item) => {
      const { itemId, version, wordingId, kind, key, points, keepOrder } = item;
      const layout = kindOf(item).deal(item, random, shuffleOptions && !keepOrder);
      return { itemId, version, wordingId, kind, key, points, ...layout };
    });
}
