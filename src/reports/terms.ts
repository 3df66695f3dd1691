import { driftBetween, pool, type Drift, type TermDifficulty } from '../psychometrics/drift.js';
import type { LocalDifficulty } from '../psychometrics/item-fit.js';
import type { QuizStatistics } from './analyse.js';
import { byName } from './answer-log.js';
import { FEWEST_FOR_FINDINGS } from './findings.js';

/** One class's sitting of one quiz. */
export interface Sitting {
  /** Any measure of time. */
  when: number;
  difficulties: TermDifficulty[];
}

/** The items that were answered often enough, and not mis-keyed, to say how hard they were. */
export function difficultiesIn({ items }: QuizStatistics): TermDifficulty[] {
  return items.flatMap(({ item, n, fit, findings }) =>
    fit && n >= FEWEST_FOR_FINDINGS && findings[0]?.kind !== 'wrong-key'
      ? { item, ...fit.local }
      : [],
  );
}

/** For each sitting, how its items have changed since the sittings at least `gap` before it. */
export function driftOf(sittings: Sitting[], gap: number): Map<string, Drift>[] {
  const inOrder = sittings.toSorted((one, other) => one.when - other.when);
  const earlier = new Map<string, LocalDifficulty>();
  const drifts = new Map<Sitting, Map<string, Drift>>();
  let next = 0;
  for (const sitting of inOrder) {
    while (inOrder[next]!.when <= sitting.when - gap) pool(earlier, inOrder[next++]!.difficulties);
    drifts.set(sitting, driftBetween(earlier, sitting.difficulties));
  }
  return sittings.map((sitting) => drifts.get(sitting)!);
}

const SEASONS = [/winter/i, /spring/i, /summer/i, /fall|autumn/i];

/** By year, then season, then name: "Fall 2025" comes before "Spring 2026". */
export function byTerm(left: string, right: string): number {
  const year = (term: string): number => Number(/(19|20)\d\d/.exec(term)?.[0] ?? 0);
  const season = (term: string): number => SEASONS.findIndex((name) => name.test(term));
  return year(left) - year(right) || season(left) - season(right) || byName(left, right);
}
