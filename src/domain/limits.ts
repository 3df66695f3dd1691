import type { Forms } from './forms.js';
import type { LmsLimits } from './launch.js';
import type { Quiz } from './quiz.js';

/** When and how often one student may take a quiz, and for how long. */
export interface StudentLimits {
  opensAt: Date | null;
  closesAt: Date | null;
  /** With any extra time. */
  minutes: number | null;
  timeMultiplier: number;
  attempts: number;
}

function pick(choose: typeof Math.min, dates: (Date | null)[]): Date | null {
  const times = dates.filter((date) => date !== null).map((date) => date.getTime());
  return times.length === 0 ? null : new Date(choose(...times));
}

export const earliest = (...dates: (Date | null)[]): Date | null => pick(Math.min, dates);
export const latest = (...dates: (Date | null)[]): Date | null => pick(Math.max, dates);

const minuteOf = (date: Date | null): number | null => date && Math.floor(date.getTime() / 60_000);
export const isSameMinute = (one: Date | null, other: Date | null): boolean =>
  minuteOf(one) === minuteOf(other);

/**
 * The stricter of the quiz's and the LMS's limits, widened by what the student was granted.
 * The LMS's are the original's, so they do not bind a make-up.
 */
export function limitsFor(
  { settings, allowances, formOf }: Pick<Quiz & Forms, 'settings' | 'allowances' | 'formOf'>,
  student: { personId: string; timeMultiplier: number },
  assignment: Partial<LmsLimits>,
): StudentLimits {
  const lms = formOf?.role === 'make-up' ? {} : assignment;
  const allowance = allowances.find(({ personId }) => personId === student.personId);
  const closesAt = earliest(settings.closesAt, lms.closesAt ?? null);
  return {
    opensAt: latest(settings.opensAt, lms.opensAt ?? null),
    closesAt: closesAt && latest(closesAt, allowance?.closesAt ?? null),
    minutes: settings.minutes && settings.minutes * student.timeMultiplier,
    timeMultiplier: student.timeMultiplier,
    attempts:
      Math.min(settings.attempts, lms.attempts ?? Infinity) + (allowance?.extraAttempts ?? 0),
  };
}

/** Extra time stretches whatever time others would get, so it runs past the closing time. */
export function deadlineOf(limits: StudentLimits, startedAt: Date): Date | null {
  const { closesAt, minutes, timeMultiplier } = limits;
  if (minutes === null) return closesAt;
  const untilClosing = (closesAt?.getTime() ?? Infinity) - startedAt.getTime();
  return new Date(startedAt.getTime() + Math.min(minutes * 60_000, untilClosing * timeMultiplier));
}

export type Barrier = 'not-open' | 'closed' | 'no-attempts-left';

/** What keeps a student from starting another attempt now, if anything. */
export function barrierTo(limits: StudentLimits, attemptsUsed: number, now: Date): Barrier | null {
  if (attemptsUsed >= limits.attempts) return 'no-attempts-left';
  if (limits.opensAt !== null && now < limits.opensAt) return 'not-open';
  if (limits.closesAt !== null && now >= limits.closesAt) return 'closed';
  return null;
}
