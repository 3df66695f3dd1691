import type { LmsLimits } from './launch.js';
import type { Quiz } from './quiz.js';

/** When and how often one student may take a quiz, and for how long. */
export interface StudentLimits {
  opensAt: Date | null;
  closesAt: Date | null;
  minutes: number | null;
  attempts: number;
}

function pick(choose: typeof Math.min, dates: (Date | null)[]): Date | null {
  const times = dates.filter((date) => date !== null).map((date) => date.getTime());
  return times.length === 0 ? null : new Date(choose(...times));
}

export const earliest = (...dates: (Date | null)[]): Date | null => pick(Math.min, dates);
export const latest = (...dates: (Date | null)[]): Date | null => pick(Math.max, dates);

/** The stricter of the quiz's and the LMS's limits, widened by what the student was granted. */
export function limitsFor(
  { settings, allowances }: Pick<Quiz, 'settings' | 'allowances'>,
  student: { personId: string; timeMultiplier: number },
  lms: Partial<LmsLimits>,
): StudentLimits {
  const allowance = allowances.find(({ personId }) => personId === student.personId);
  const closesAt = earliest(settings.closesAt, lms.closesAt ?? null);
  return {
    opensAt: latest(settings.opensAt, lms.opensAt ?? null),
    closesAt: closesAt && latest(closesAt, allowance?.closesAt ?? null),
    minutes: settings.minutes && settings.minutes * student.timeMultiplier,
    attempts:
      Math.min(settings.attempts, lms.attempts ?? Infinity) + (allowance?.extraAttempts ?? 0),
  };
}

export function deadlineOf({ closesAt, minutes }: StudentLimits, startedAt: Date): Date | null {
  const timeUp = minutes === null ? null : new Date(startedAt.getTime() + minutes * 60_000);
  return earliest(closesAt, timeUp);
}

/** Whether even a student who starts on opening cannot have all of their time. */
export function isCutShort({ opensAt, closesAt, minutes }: StudentLimits): boolean {
  return !!opensAt && !!closesAt && !!minutes && +opensAt + minutes * 60_000 > +closesAt;
}

export type Barrier = 'not-open' | 'closed' | 'no-attempts-left';

/** What keeps a student from starting another attempt now, if anything. */
export function barrierTo(limits: StudentLimits, attemptsUsed: number, now: Date): Barrier | null {
  if (attemptsUsed >= limits.attempts) return 'no-attempts-left';
  if (limits.opensAt !== null && now < limits.opensAt) return 'not-open';
  if (limits.closesAt !== null && now >= limits.closesAt) return 'closed';
  return null;
}
