// Starting, timing, ending and reopening attempts.
import type { Attempt } from '../domain/attempt.js';
import { newId } from '../plumbing/ids.js';
import { Attempts, OPEN, type Attempted, type StoredAttempt } from './attempts.js';
import { ACROSS_INSTITUTIONS, inCourse, isDuplicateKey, type InCourse } from './model.js';

export type NewAttempt = InCourse &
  Pick<
    StoredAttempt,
    | 'id'
    | 'quizId'
    | 'linkId'
    | 'personId'
    | 'number'
    | 'shown'
    | 'startedAt'
    | 'deadline'
    | 'lmsClosesAt'
  >;

export async function insertAttempt(attempt: NewAttempt): Promise<void> {
  try {
    await Attempts.create(attempt);
  } catch (error) {
    // A second tab or a double click started the same attempt.
    if (!isDuplicateKey(error)) throw error;
  }
}

export async function setDeadlines(
  scope: InCourse,
  attempts: Pick<Attempt, 'id' | 'deadline'>[],
): Promise<void> {
  await Attempts.bulkWrite(
    attempts.map(({ id, deadline }) => ({
      updateOne: { filter: { ...inCourse(scope), id, ...OPEN }, update: { $set: { deadline } } },
    })),
  );
}

export async function setLmsClosesAt(
  attempt: InCourse & { id: string },
  lmsClosesAt: Date | null,
): Promise<void> {
  await Attempts.updateOne({ ...inCourse(attempt), id: attempt.id }, { $set: { lmsClosesAt } });
}

/**
 * Closes those whose deadline came before `cutoff`, in every institution if none is named.
 * Closing an attempt and marking its grade as owed are one write, so no crash falls between.
 */
export async function closeAtDeadline(cutoff: Date, which?: Attempted): Promise<void> {
  await Attempts.updateMany(
    { ...which, ...OPEN, deadline: { $lt: cutoff } },
    [{ $set: { submittedAt: '$deadline', timedOut: true, rescoreId: { $literal: newId() } } }],
    { ...(!which && ACROSS_INSTITUTIONS), updatePipeline: true },
  );
}

/** Whether the attempt was still open. Submitting twice is harmless: the first time stands. */
export async function markSubmitted(
  which: Attempted & { id: string },
  now = new Date(),
): Promise<boolean> {
  const { matchedCount } = await Attempts.updateOne(
    { ...which, ...OPEN },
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

export async function markReopened(attempt: StoredAttempt, deadline: Date): Promise<void> {
  const firstSubmittedAt = attempt.firstSubmittedAt ?? attempt.submittedAt;
  await Attempts.updateOne(
    { ...inCourse(attempt), id: attempt.id },
    { $set: { ...OPEN, firstSubmittedAt, timedOut: false, deadline, reopenedUntil: deadline } },
  );
}

export type AttemptTiming = Pick<Attempt, 'deadline' | 'submittedAt'>;

/** A small read, since every open page asks again and again. */
export const timingOf = (which: Attempted & { id: string }): Promise<AttemptTiming | null> =>
  Attempts.collection.findOne<AttemptTiming>(which, {
    projection: { deadline: 1, submittedAt: 1 },
  });
