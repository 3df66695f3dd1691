import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../domain/problem.js';
import {
  closeAtDeadline,
  markSubmitted,
  timingOf,
  type AttemptTiming,
} from '../../store/attempt-changes.js';
import {
  findAttempt,
  loadAttempt,
  type AttemptWithoutHistory,
  type StoredAttempt,
} from '../../store/attempts.js';
import { historyEntry, type Actor } from '../../store/audit.js';
import { inCourse } from '../../store/model.js';
import { GRACE_MS, noSuchAttempt, ownAttempt, refuseMasquerade } from './answer.js';
import type { Student } from './progress.js';

const cutoff = (): Date => new Date(Date.now() - GRACE_MS);

const STALL_MS = 5000;
let sweptAt = Infinity;

/** Closes and grades every attempt that was left open past its deadline. */
export async function closeOverdueAttempts(): Promise<void> {
  // Answers that a stalled database held up go in first, so that no grade is posted without them.
  if (Date.now() - sweptAt > STALL_MS) await sleep(STALL_MS);
  sweptAt = Date.now();
  await closeAtDeadline(cutoff());
}

/** The attempt as it should stand now, without waiting for a worker to notice its deadline. */
export async function closeIfOverdue(
  attempt: AttemptWithoutHistory,
): Promise<AttemptWithoutHistory> {
  const { id, submittedAt, deadline } = attempt;
  if (submittedAt !== null || deadline === null || deadline > new Date()) return attempt;
  await closeAtDeadline(cutoff(), { ...inCourse(attempt), id });
  return loadAttempt(attempt, id);
}

/** The same for an open page, which needs only the times. */
export async function timingFor(student: Student, attemptId: string): Promise<AttemptTiming> {
  const filter = ownAttempt(student, attemptId);
  const timing = await timingOf(filter);
  if (timing === null) throw noSuchAttempt();
  if (timing.submittedAt || !timing.deadline || timing.deadline >= cutoff()) return timing;
  await closeAtDeadline(cutoff(), filter);
  return (await timingOf(filter)) ?? timing;
}

export async function submitAttempt(student: Student, attemptId: string, at: Date): Promise<void> {
  refuseMasquerade(student);
  const filter = ownAttempt(student, attemptId);
  if (!(await markSubmitted(filter, at)) && !(await findAttempt(filter))) throw noSuchAttempt();
}

/** Grades an attempt that its student left open, as it stands. */
export async function submitForStudent(actor: Actor, id: string): Promise<StoredAttempt> {
  const filter = { ...inCourse(actor), id };
  const attempt = await findAttempt(filter);
  if (attempt === null) throw noSuchAttempt();
  const { quizId, number, personId } = attempt;
  const entry = historyEntry(actor, quizId, `Submitted attempt ${number} for them.`, personId);
  if (!(await markSubmitted(filter, new Date(), entry)))
    throw new Problem('conflict', 'That attempt had already been submitted.');
  return attempt;
}
