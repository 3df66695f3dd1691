import type { Failure } from '../../lms/gradebook/failures.js';
import type { Grade, GradeState } from '../../store/grades.js';

export interface Step {
  /** Where the grade stands, unless what is owed changed meanwhile. */
  outcome: Pick<Grade, 'state' | 'reason' | 'dueAt'> &
    Partial<Pick<Grade, 'failures' | 'fruitlessPosts'>>;
  /** What is true of the gradebook either way. */
  learnt?: Partial<
    Pick<
      Grade,
      'sentScores' | 'announced' | 'inGradebook' | 'wasGraded' | 'toldPending' | 'columnPoints'
    >
  >;
}

const LONGEST_WAIT_MS = 15 * 60_000;

export const rest = (
  state: GradeState,
  reason: string | null = null,
  dueAt: Date | null = null,
): Step => ({
  outcome: { state, reason, dueAt, failures: 0, fruitlessPosts: 0 },
});

export function tryAgain({ failures }: Grade, reason: string): Step {
  // Slow growth at first, since a flaky LMS needs many quick tries; then doubling, for an outage.
  const seconds = Math.max(failures / 2, 2 ** (failures - 12));
  const wait = Math.min(1000 * seconds, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
  const dueAt = new Date(Date.now() + wait);
  return { outcome: { state: 'sending', reason, dueAt, failures: failures + 1 } };
}

export const afterFailure = (grade: Grade, { refused, reason }: Failure): Step =>
  refused ? rest('refused', reason) : tryAgain(grade, reason);
