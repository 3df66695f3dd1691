/** Whether and when an LMS shows a piece of course content to every student. */
export interface Availability {
  hidden: boolean;
  /** Shown only to students who meet a condition, such as a group or a finished activity. */
  locked: boolean;
  opensAt: Date | null;
  closesAt: Date | null;
  /** The LMS did not say whom it is assigned to. */
  unknown?: boolean;
}

export type Restriction = 'hidden' | 'locked' | 'not-yet-open' | 'closed' | 'unknown';

/** What is left when all of the rules apply: a file's own, its folder's and its module's. */
export function strictest(...rules: Partial<Availability>[]): Availability {
  const times = (name: 'opensAt' | 'closesAt'): Date[] =>
    rules.flatMap((rule) => rule[name] ?? []).sort((a, b) => a.getTime() - b.getTime());
  return {
    hidden: rules.some(({ hidden }) => hidden),
    locked: rules.some(({ locked }) => locked),
    opensAt: times('opensAt').at(-1) ?? null,
    closesAt: times('closesAt')[0] ?? null,
    ...(rules.some(({ unknown }) => unknown) && { unknown: true }),
  };
}

export function restrictionAt(now: Date, availability: Availability): Restriction | null {
  const { hidden, locked, opensAt, closesAt } = availability;
  if (hidden) return 'hidden';
  if (locked) return 'locked';
  if (opensAt !== null && now < opensAt) return 'not-yet-open';
  if (closesAt !== null && now >= closesAt) return 'closed';
  return availability.unknown ? 'unknown' : null;
}
