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
  /** By wording, where calibration knows it. */
  difficulties?: ReadonlyMap<string, number>;
}

/**
 * Picks this share of the values, evenly along their order, yet each with the same chance.
 * Neighbours compete for a place, and the loser carries what is left over (Deville and Tillé, 1998).
 */
function spreadAlong<Value extends object>(
  values: Value[],
  share: number,
  random: Random,
): Set<Value> {
  const picked = new Set<Value>();
  let [holder, held] = [values[0]!, share];
  for (const next of values.slice(1)) {
    held += share;
    if (held < 1) {
      if (random() * held < share) holder = next;
      continue;
    }
    const nextWins = random() * (2 - held) > 1 - share;
    picked.add(nextWins ? next : holder);
    if (!nextWins) holder = next;
    held -= 1;
  }
  if (random() < held) picked.add(holder);
  return picked;
}

/** Puts first a draw that runs from easy to hard. Questions of unknown difficulty get their share. */
function balanced(
  mixed: ItemVersion[][],
  { draw, items, difficulties }: Pool,
  random: Random,
): ItemVersion[][] {
  if (draw === null || draw >= items.length || !difficulties?.size) return mixed;
  const rated = mixed.map((group) => {
    const known = group.flatMap(({ wordingId }) => difficulties.get(wordingId) ?? []);
    const total = known.reduce((sum, difficulty) => sum + difficulty, 0);
    return { group, difficulty: known.length > 0 ? total / known.length : Number.MAX_VALUE };
  });
  const easiestFirst = rated.sort((one, other) => one.difficulty - other.difficulty);
  const picked = spreadAlong(
    easiestFirst.map(({ group }) => group),
    draw / items.length,
    random,
  );
  return mixed.toSorted((one, other) => Number(picked.has(other)) - Number(picked.has(one)));
}

/** Questions that share a stimulus are drawn and moved as one. */
function drawFrom(pool: Pool, shuffle: boolean, random: Random): ItemVersion[] {
  const { draw, items } = pool;
  const groups = [...groupBy(items, (item) => item.stimulus?.id ?? item.itemId).values()];
  const mixed = balanced(shuffled(groups, random), pool, random);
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
