// Starting, timing, ending and reopening attempts.
import type { Attempt } from '../domain/attempt.js';
import { newId } from '../plumbing/ids.js';
import { Attempts, OPEN, type Attempted, type StoredAttempt } from './attempts.js';
import { updateWithHistory, type NewEntry } from './audit.js';
import { insertingOnce } from './batches.js';
import { ACROSS_INSTITUTIONS, inCourse, type InCourse } from './model.js';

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

/** False if a second tab or a double click has started the same attempt. */
export const insertAttempt = insertingOnce<StoredAttempt, NewAttempt>(Attempts);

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

/** Ends the open attempts of all but some students, whatever time they had been given. */
export async function endOpenAttempts(which: Attempted, sparedIds: string[]): Promise<void> {
  const now = new Date();
  await Attempts.updateMany(
    { ...which, ...OPEN, personId: { $nin: sparedIds }, deadline: { $not: { $lte: now } } },
    { $set: { deadline: now, reopenedUntil: null } },
  );
}

/** Whether the attempt was still open. Submitting twice is harmless: the first time stands. */
export function markSubmitted(
  which: Attempted & { id: string },
  now: Date,
  entry: NewEntry | null = null,
): Promise<boolean> {
  return updateWithHistory(entry, Attempts, { ...which, ...OPEN }, [
    {
      $set: {
        submittedAt: { $min: [now, '$deadline'] },
        timedOut: { $lt: [{ $ifNull: ['$deadline', now] }, now] },
        rescoreId: { $literal: newId() },
      },
    },
  ]);
}

export async function markReopened(
  attempt: StoredAttempt,
  deadline: Date,
  entry: NewEntry,
): Promise<void> {
  const firstSubmittedAt = attempt.firstSubmittedAt ?? attempt.submittedAt;
  await updateWithHistory(
    entry,
    Attempts,
    { ...inCourse(attempt), id: attempt.id },
    { $set: { ...OPEN, firstSubmittedAt, timedOut: false, deadline, reopenedUntil: deadline } },
  );
}

/** The lock date that the LMS gave one of the class, other than these students. */
export async function usualLockDate(which: Attempted, exceptIds: string[]): Promise<Date | null> {
  const filter = { ...which, personId: { $nin: exceptIds } };
  return (await Attempts.findOne(filter, 'lmsClosesAt').lean())?.lmsClosesAt ?? null;
}

export type AttemptTiming = Pick<Attempt, 'startedAt' | 'deadline' | 'submittedAt'>;

/** A small read, since every open page asks again and again. */
export const timingOf = (which: Attempted & { id: string }): Promise<AttemptTiming | null> =>
  Attempts.collection.findOne<AttemptTiming>(which, {
    projection: { startedAt: 1, deadline: 1, submittedAt: 1 },
  });
