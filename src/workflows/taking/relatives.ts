// Which questions give away which: from what a worker has stored, or else by comparing them now.
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { QuestionSet } from '../../authoring/flaws/question-set.js';
import { versionKey, type ItemVersion, type VersionRef } from '../../domain/item.js';
import { eachInTurns, slicesOf } from '../../domain/turns.js';
import { derivedId } from '../../plumbing/ids.js';
import { BATCH, loadVersions, versionHeads } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { loadCompared, storeCompared, storedRelatives } from '../../store/relatives.js';

/** Bounds the record of a bank that repeats itself. The versions past it are compared when asked. */
const MOST_PAIRS = 100_000;

async function* eachVersion(scope: InCourse, refs: VersionRef[]): AsyncIterable<ItemVersion> {
  for (const some of slicesOf(refs, BATCH)) yield* eachInTurns(await loadVersions(scope, some));
}

/** It misses no relative, however many questions share a word. */
const emptySet = (): QuestionSet<ItemVersion> => new QuestionSet<ItemVersion>([], Infinity);

/** Runs when questions are saved in a course with practice, so that its next student does not wait. */
export async function storeRelatives(scope: InCourse): Promise<void> {
  const [compared, heads] = await Promise.all([loadCompared(scope), versionHeads(scope)]);
  const places = new Map(compared.map(([key], place) => [key, place]));
  const fresh = heads.filter((head) => !places.has(versionKey(head)));
  let pairs = compared.reduce((sum, [, earlier]) => sum + earlier.length, 0);
  if (fresh.length === 0 || pairs > MOST_PAIRS) return;
  const set = emptySet();
  const old = heads.filter((head) => places.has(versionKey(head)));
  for await (const item of eachVersion(scope, old)) set.add(item);
  for await (const item of eachVersion(scope, fresh)) {
    if (pairs > MOST_PAIRS) break;
    const earlier = (await set.relativesOf(item)).map((other) => places.get(versionKey(other))!);
    pairs += earlier.length;
    places.set(versionKey(item), compared.length);
    compared.push([versionKey(item), earlier]);
    set.add(item);
  }
  await storeCompared(scope, compared);
}

/** For some versions, by their keys: a relative, if they have one. */
type Verdicts = Map<string, VersionRef | undefined>;

interface Comparison {
  set: QuestionSet<ItemVersion>;
  size: number;
  verdicts: Verdicts;
  inTurn: LimitFunction;
}

// Versions never change, and a whole class asks about the same ones.
const comparisons = new LRUCache<string, Comparison, { scope: InCourse; group: VersionRef[] }>({
  maxSize: 50_000,
  sizeCalculation: ({ size }) => size + 1,
  ttl: 3600_000,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: { scope, group } }) {
    const set = emptySet();
    for await (const item of eachVersion(scope, group)) set.add(item);
    return { set, size: group.length, verdicts: new Map(), inTurn: pLimit(1) };
  },
});

function comparisonWith(scope: InCourse, group: VersionRef[]): Promise<Comparison> {
  const key = derivedId(scope.courseId, group.map(versionKey).join());
  return comparisons.forceFetch(key, { context: { scope, group } });
}

/** A regrade makes no new version, so a question with a new key is compared as it now stands. */
export async function relativesOfRekeyed(
  scope: InCourse,
  rekeyed: ItemVersion[],
  group: VersionRef[],
  rekeyedInGroup: ItemVersion[],
): Promise<[VersionRef, VersionRef][]> {
  if (rekeyed.length === 0) return [];
  const sets = [(await comparisonWith(scope, group)).set, await QuestionSet.of(rekeyedInGroup)];
  const pairs: [VersionRef, VersionRef][] = [];
  for await (const item of eachInTurns(rekeyed))
    for (const set of sets)
      for (const other of await set.relativesOf(item)) pairs.push([item, other]);
  return pairs;
}

async function compareNow(
  scope: InCourse,
  refs: VersionRef[],
  group: VersionRef[],
): Promise<Verdicts> {
  const { set, verdicts, inTurn } = await comparisonWith(scope, group);
  const unknown = (): VersionRef[] => refs.filter((ref) => !verdicts.has(versionKey(ref)));
  if (unknown().length > 0)
    await inTurn(async () => {
      for await (const item of eachVersion(scope, unknown()))
        verdicts.set(versionKey(item), (await set.relativesOf(item))[0]);
    });
  return verdicts;
}

/** Gives a way to ask which of `refs` have a relative in a group. It gives one, by their item ids. */
export async function relativesOf(
  scope: InCourse,
  refs: VersionRef[],
): Promise<(group: VersionRef[]) => Promise<Map<string, VersionRef>>> {
  const stored = await storedRelatives(scope);
  const asked = new Map(refs.map((ref) => [versionKey(ref), ref]));
  const uncompared = refs.filter((ref) => !stored.has(versionKey(ref)));
  return async (group) => {
    const found = new Map<string, VersionRef>();
    const lists = group.map((member) => stored.get(versionKey(member)));
    for (const [at, keys = []] of lists.entries()) {
      for (const key of keys) {
        const ref = asked.get(key);
        if (ref) found.set(ref.itemId, group[at]!);
      }
    }
    const newcomers = group.filter((_, at) => !lists[at]);
    const remaining: [VersionRef[], VersionRef[]][] = [
      [refs, newcomers],
      [uncompared, group.filter((_, at) => lists[at])],
    ];
    for (const [some, others] of remaining) {
      if (some.length === 0 || others.length === 0) continue;
      const verdicts = await compareNow(scope, some, others);
      for (const ref of some) {
        const relative = verdicts.get(versionKey(ref));
        if (relative) found.set(ref.itemId, relative);
      }
    }
    return found;
  };
}
