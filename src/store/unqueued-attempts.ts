// Attempts whose grades have yet to be queued.
import { Attempts, OPEN, SUBMITTED, type Attempted, type StoredAttempt } from './attempts.js';
import { writeAll } from './bulk.js';
import type { GradeKey } from './grades.js';
import { ACROSS_INSTITUTIONS, AWAITS_RESCORE } from './model.js';

const KEY_FIELDS = 'institutionId courseId linkId personId';

type Marked = GradeKey & Pick<StoredAttempt, 'id' | 'quizId' | 'rescoreId'>;

export const attemptsToRescore = (most: number): Promise<Marked[]> =>
  Attempts.find(AWAITS_RESCORE, `${KEY_FIELDS} id quizId rescoreId`, ACROSS_INSTITUTIONS)
    .limit(most)
    .lean();

export const countToRescore = (): Promise<number> =>
  Attempts.countDocuments(AWAITS_RESCORE, ACROSS_INSTITUTIONS);

/** Leaves the mark on an attempt that has changed again since it was read. */
export async function clearRescoreMarks(attempts: Marked[]): Promise<void> {
  await writeAll(
    Attempts,
    attempts.map(({ institutionId, courseId, id, rescoreId }) => ({
      updateOne: {
        filter: { institutionId, courseId, id, rescoreId },
        update: { $set: { rescoreId: null } },
      },
    })),
  );
}

/** One for each submitted attempt. */
export const gradeKeysOf = (which: Attempted): Promise<GradeKey[]> =>
  Attempts.find({ ...which, ...SUBMITTED }, KEY_FIELDS).lean();

/** In every institution: those still open, still to be queued, or of the quizzes named. */
export const eachUnsettled = (quizIds: string[]): AsyncIterable<GradeKey> =>
  Attempts.find(
    { $or: [AWAITS_RESCORE, OPEN, { quizId: { $in: quizIds } }] },
    KEY_FIELDS,
    ACROSS_INSTITUTIONS,
  ).lean();

/** Counts those that a deadline will submit too, and those of the regraded quizzes named. */
export const countUnqueued = (which: Attempted, regradedIds: string[]): Promise<number> =>
  Attempts.countDocuments({
    ...which,
    $or: [
      { ...OPEN, deadline: { $ne: null } },
      AWAITS_RESCORE,
      { ...SUBMITTED, quizId: { $in: regradedIds } },
    ],
  });
