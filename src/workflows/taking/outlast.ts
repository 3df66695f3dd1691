import { timingOf } from '../../store/attempt-changes.js';
import { ownAttempt } from './answer.js';
import type { Student } from './progress.js';

/** Time to see the receipt, and for the last answers to arrive. */
const AFTERWARDS_MS = 3600_000;

/** Whether an attempt that began before its session expired still needs that session. */
export async function outlastsSession(
  student: Student,
  attemptId: string,
  expiredAt: number,
): Promise<boolean> {
  const timing = await timingOf(ownAttempt(student, attemptId));
  if (timing === null || timing.startedAt.getTime() > expiredAt) return false;
  return timing.submittedAt === null || Date.now() - timing.submittedAt.getTime() < AFTERWARDS_MS;
}
