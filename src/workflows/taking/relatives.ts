// Which questions give away which: from what a worker has stored, or else by comparing them now.
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { QuestionSet } from '../../authoring/flaws/question-set.js';
import { versionKey, type ItemVersion, type VersionRef } from '../../domain/item.js';
import { eachInTurns, slicesOf } from '../../domain/turns.js';
import { derivedId } from '../../plumbing/ids.js';
import { BATCH, loadVersions, versionHeads, versionsIn } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { loadCompared, storeCompared, storedRelatives } from '../../store/relatives.js';
import { reuseRules } from '../bank/reuse-rules.js';

/** Bounds the record of a bank that repeats itself. The versions past it are compared when asked. */
const MOST_PAIRS = 100_000;

/** A regrade makes no new version, so a question with a new key is also compared as it now stands. */
type Ref = VersionRef & { rekeyed?: ItemVersion };

export const asRekeyed = (item: ItemVersion): Ref => ({
  itemId: item.itemId,
  version: item.version,
  rekeyed: item,
});

const keyOf = (ref: Ref): string =>
  versionKey(ref) + (ref.rekeyed ? ` ${derivedId(JSON.stringify(ref.rekeyed.key))}` : '');

async function* eachVersion(scope: InCourse, refs: Ref[]): AsyncIterable<[string, ItemVersion]> {
  for (const some of slicesOf(refs, BATCH))
    for await (const [at, item] of eachInTurns((await loadVersions(scope, some)).entries()))
      yield [keyOf(some[at]!), some[at]!.rekeyed ?? item];
}

async function rekeyedIn(scope: InCourse): Promise<Ref[]> {
  const { regrades, corrected } = await reuseRules(scope.institutionId, [scope.courseId]);
  const wordingIds = regrades.flatMap((regrade) => regrade.wordingIds);
  return (await versionsIn(scope, wordingIds)).map((item) => asRekeyed(corrected(item)));
}

/** It misses no relative, however many questions share a word. */
const emptySet = (): QuestionSet<ItemVersion> => new QuestionSet<ItemVersion>([], Infinity);

/** Runs when questions are saved or regraded in a course with practice, so that no student waits. */
export async function storeRelatives(scope: InCourse): Promise<void> {
  const [compared, heads, rekeyed] = await Promise.all([
    loadCompared(scope),
    versionHeads(scope),
    rekeyedIn(scope),
  ]);
  const places = new Map(compared.map(([key], place) => [key, place]));
  const all = [...heads, ...rekeyed];
  const fresh = all.filter((ref) => !places.has(keyOf(ref)));
  let pairs = compared.reduce((sum, [, earlier]) => sum + earlier.length, 0);
  if (fresh.length === 0 || pairs > MOST_PAIRS) return;
  const set = emptySet();
  const placeOf = new Map<ItemVersion, number>();
  const old = all.filter((ref) => places.has(keyOf(ref)));
  for await (const [key, item] of eachVersion(scope, old)) {
    placeOf.set(item, places.get(key)!);
    set.add(item);
  }
  for await (const [key, item] of eachVersion(scope, fresh)) {
    if (pairs > MOST_PAIRS) break;
    const earlier = (await set.relativesOf(item)).map((other) => placeOf.get(other)!);
    pairs += earlier.length;
    placeOf.set(item, compared.length);
    compared.push([key, earlier]);
    set.add(item);
  }
  // A key that a regrade no longer gives was not compared with these, and may come back.
  const current = new Set(all.map(keyOf));
  for (const entry of compared) if (!current.has(entry[0])) entry[0] = '';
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
const comparisons = new LRUCache<string, Comparison, { scope: InCourse; group: Ref[] }>({
  maxSize: 50_000,
  sizeCalculation: ({ size }) => size + 1,
  ttl: 3600_000,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: { scope, group } }) {
    const set = emptySet();
    for await (const [, item] of eachVersion(scope, group)) set.add(item);
    return { set, size: group.length, verdicts: new Map(), inTurn: pLimit(1) };
  },
});

function comparisonWith(scope: InCourse, group: Ref[]): Promise<Comparison> {
  const key = derivedId(scope.courseId, group.map(keyOf).join());
  return comparisons.forceFetch(key, { context: { scope, group } });
}

async function compareNow(scope: InCourse, refs: Ref[], group: Ref[]): Promise<Verdicts> {
  const { set, verdicts, inTurn } = await comparisonWith(scope, group);
  const unknown = (): Ref[] => refs.filter((ref) => !verdicts.has(keyOf(ref)));
  if (unknown().length > 0)
    await inTurn(async () => {
      for await (const [key, item] of eachVersion(scope, unknown()))
        verdicts.set(key, (await set.relativesOf(item))[0]);
    });
  return verdicts;
}

/** Gives a way to ask which of `refs` have a relative in a group. It gives one, by their item ids. */
export async function relativesOf(
  scope: InCourse,
  refs: Ref[],
): Promise<(group: Ref[]) => Promise<Map<string, VersionRef>>> {
  const stored = await storedRelatives(scope);
  const asked = new Map(refs.map((ref) => [keyOf(ref), ref]));
  const uncompared = refs.filter((ref) => !stored.has(keyOf(ref)));
  return async (group) => {
    const found = new Map<string, VersionRef>();
    const lists = group.map((member) => stored.get(keyOf(member)));
    for (const [at, keys = []] of lists.entries()) {
      for (const key of keys) {
        const ref = asked.get(key);
        if (ref) found.set(ref.itemId, group[at]!);
      }
    }
    const newcomers = group.filter((_, at) => !lists[at]);
    const remaining: [Ref[], Ref[]][] = [
      [refs, newcomers],
      [uncompared, group.filter((_, at) => lists[at])],
    ];
    for (const [some, others] of remaining) {
      if (some.length === 0 || others.length === 0) continue;
      const verdicts = await compareNow(scope, some, others);
      for (const ref of some) {
        const relative = verdicts.get(keyOf(ref));
        if (relative) found.set(ref.itemId, relative);
      }
    }
    return found;
  };
}
