import { newId } from '../../plumbing/ids.js';
import { Attempts, type StoredAttempt } from '../../store/attempts.js';
import { audit, type Actor } from '../../store/audit.js';
import { ACROSS_INSTITUTIONS, inCourse, type InCourse } from '../../store/model.js';
import { GRACE_MS, noSuchAttempt, ownAttempt, refuseMasquerade } from './answer.js';
import type { Student } from './progress.js';

const overdue = (): object => ({
  submittedAt: null,
  deadline: { $lt: new Date(Date.now() - GRACE_MS) },
});

/** Closing an attempt and marking its grade as owed are one write, so no crash falls between. */
async function closeAtDeadline(filter: object, options: object = {}): Promise<void> {
  await Attempts.updateMany(
    { ...filter, ...overdue() },
    [{ $set: { submittedAt: '$deadline', timedOut: true, rescoreId: { $literal: newId() } } }],
    { ...options, updatePipeline: true },
  );
}

/** Closes and grades every attempt that was left open past its deadline. */
export async function closeOverdueAttempts(): Promise<void> {
  await closeAtDeadline({}, ACROSS_INSTITUTIONS);
}

/** The attempt as it should stand now, without waiting for a worker to notice its deadline. */
export async function closeIfOverdue(attempt: StoredAttempt): Promise<StoredAttempt> {
  const { id, submittedAt, deadline } = attempt;
  if (submittedAt !== null || deadline === null || deadline > new Date()) return attempt;
  const filter = { ...inCourse(attempt), id };
  await closeAtDeadline(filter);
  return Attempts.findOne(filter).orFail().lean();
}

/** Whether the attempt was still open. Submitting twice is harmless: the first time stands. */
async function submit(filter: InCourse & { id: string }): Promise<boolean> {
  const now = new Date();
  const { matchedCount } = await Attempts.updateOne(
    { ...filter, submittedAt: null },
    [
      {
        $set: {
          submittedAt: { $min: [now, '$deadline'] },
          timedOut: { $lt: [{ $ifNull: ['$deadline', now] }, now] },
          rescoreId: { $literal: newId() },
        },
      },
    ],
    { updatePipeline: true },
  );
  return matchedCount === 1;
}

export async function submitAttempt(student: Student, attemptId: string): Promise<void> {
  refuseMasquerade(student);
  const filter = ownAttempt(student, attemptId);
  if (!(await submit(filter)) && !(await Attempts.exists(filter))) throw noSuchAttempt();
}

/** Grades an attempt that its student left open, as it stands. */
export async function submitForStudent(actor: Actor, id: string): Promise<StoredAttempt> {
  const filter = { ...inCourse(actor), id };
  const attempt = await Attempts.findOne(filter).lean();
  if (attempt === null) throw noSuchAttempt();
  const { quizId, number, personId } = attempt;
  if (await submit(filter))
    await audit(actor, quizId, `Submitted attempt ${number} for them.`, personId);
  return attempt;
}
