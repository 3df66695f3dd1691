// Dealing stores nothing and repeats itself, so a reload or a second tab gets the same question.
import type { ItemVersion } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Layout } from '../../domain/kinds/kind.js';
import { OVERALL } from '../../domain/practice/ability.js';
import type { Choice } from '../../domain/practice/learner.js';
import { seededRandom, type Random } from '../../domain/random.js';
import { derivedId } from '../../plumbing/ids.js';
import type { Offered, Pool } from './pool.js';
import type { PracticeSitting } from './sitting.js';

export interface Dealt {
  offered: Offered;
  item: ItemVersion;
  layout: Layout;
  /** How many steps the student had taken. */
  count: number;
  /** Changes if the words, the order or the numbers would. */
  fingerprint: string;
}

/** What a student asked to practise. */
export interface Focus {
  /** An objective's id, or that of an attempt whose misses they want to work on. */
  id: string;
  /** How many steps they had taken when they asked. */
  from: number;
}

/** So many questions follow up each miss, within these bounds. */
const FOLLOW_UP = { each: 2, least: 4, most: 12 };

const randomFor = (...parts: (string | number)[]): Random =>
  seededRandom(parseInt(derivedId(...parts).slice(0, 8), 16));

export async function deal(
  personId: string,
  pool: Pool,
  offered: Offered,
  count: number,
): Promise<Dealt> {
  const item = (await pool.itemsAmong([offered.itemId])).get(offered.itemId)!;
  const layout = kindOf(item).deal(item, randomFor(personId, count, item.itemId), !item.keepOrder);
  return {
    offered,
    item,
    layout,
    count,
    fingerprint: derivedId(item.wordingId, JSON.stringify(layout)),
  };
}

export interface Wanted {
  /** Null for what they missed. */
  objective: string | null;
  includes: (offered: Offered) => boolean;
}

/** Null once a focus has run its course, and for one that names nothing released to them. */
export function wantedBy(
  { pool, results, count }: PracticeSitting,
  { id, from }: Focus,
): Wanted | null {
  const at = pool.objectives.findIndex((objective) => objective.id === id);
  if (at >= 0)
    return { objective: pool.objectives[at]!.text, includes: (one) => one.objective === at + 1 };
  const missed = (results.find(({ attemptId }) => attemptId === id)?.answers ?? []).flatMap(
    ({ itemId, credit }) => (credit < 1 && pool.placed.get(itemId)) || [],
  );
  const { each, least, most } = FOLLOW_UP;
  if (missed.length === 0 || count - from >= Math.min(Math.max(each * missed.length, least), most))
    return null;
  const includes = (offered: Offered): boolean =>
    missed.some(({ itemId, objective, topics }) =>
      objective === OVERALL
        ? itemId === offered.itemId || topics.some((topic) => offered.topics.includes(topic))
        : objective === offered.objective,
    );
  return { objective: null, includes };
}

/** Null if there is no question that this student may be given. */
export async function dealNext(
  personId: string,
  { learner, pool, available, count }: PracticeSitting,
  wanted: Wanted | null,
): Promise<(Dealt & Pick<Choice<Offered>, 'as'>) | null> {
  const choice = learner.next(available, Date.now(), randomFor(personId, count), wanted?.includes);
  return choice && { ...(await deal(personId, pool, choice.item, count)), as: choice.as };
}
