import type { Credits } from '../../domain/credits.js';
import { SMALLEST_GROUP } from '../../domain/outcomes.js';

/** Students who begin this long after all before them are a new term's. */
const GAP_MS = 45 * 24 * 3600_000;

export interface Cohort {
  personIds: string[];
  /** Its first and last submission, in milliseconds. */
  from: number;
  to: number;
}

/** A course's students by term, earliest first. Some courses are emptied and used again. */
export function cohortsOf(credits: Credits[], counts: (personId: string) => boolean): Cohort[] {
  const spans = new Map<string, { from: number; to: number }>();
  for (const { personIds, submittedAt } of credits) {
    personIds.forEach((personId, at) => {
      const [time, span] = [submittedAt[at]!, spans.get(personId)];
      if (span === undefined) spans.set(personId, { from: time, to: time });
      else [span.from, span.to] = [Math.min(span.from, time), Math.max(span.to, time)];
    });
  }
  const starters = [...spans]
    .filter(([personId]) => counts(personId))
    .sort(([, one], [, other]) => one.from - other.from);
  const cohorts: Omit<Cohort, 'to'>[] = [];
  for (const [at, [personId, { from }]] of starters.entries()) {
    // A few latecomers are no new class.
    const isJoined = (starters[at + SMALLEST_GROUP - 1]?.[1].from ?? Infinity) - from < GAP_MS;
    if (at === 0 || (from - starters[at - 1]![1].from > GAP_MS && isJoined))
      cohorts.push({ personIds: [], from });
    cohorts.at(-1)!.personIds.push(personId);
  }
  return cohorts.map((cohort, at) => {
    // Somebody who takes the course again does not stretch their first term.
    const nextFrom = cohorts[at + 1]?.from ?? Infinity;
    const ends = cohort.personIds.map((id) => spans.get(id)!.to).filter((end) => end < nextFrom);
    return { ...cohort, to: ends.reduce((last, end) => Math.max(last, end), cohort.from) };
  });
}
