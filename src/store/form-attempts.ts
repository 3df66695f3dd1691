// Attempts at a quiz and at its other forms.
import { formIdsOf } from '../domain/forms.js';
import { Attempts, SUBMITTED, type AttemptWithoutHistory } from './attempts.js';
import { eachInOutline, type AttemptInOutline } from './marks.js';
import { inCourse, type InCourse } from './model.js';
import type { StoredQuiz } from './quizzes.js';

export type Whose = { personId?: string | { $in: string[] }; linkId?: string };

/** Decoding a batch holds up the pages. */
const ANSWERS_A_BATCH = 1500;

const atAnyForm = (original: StoredQuiz, whose: Whose): InCourse & { quizId: object } => ({
  ...inCourse(original),
  quizId: { $in: formIdsOf(original) },
  ...whose,
});

/** In order of their numbers, which start again with each form. */
export const attemptsAtAnyForm = (
  original: StoredQuiz,
  whose: Whose = {},
): Promise<AttemptWithoutHistory[]> =>
  Attempts.find(atAnyForm(original, whose), '-history').sort('number').lean();

/** A student's come together, in order of their numbers. */
export const eachAtAnyForm = (
  original: StoredQuiz,
  whose: Whose,
): AsyncIterable<AttemptWithoutHistory> =>
  Attempts.find(atAnyForm(original, whose), '-history')
    .sort('personId number')
    .lean()
    .cursor({ batchSize: Math.ceil(ANSWERS_A_BATCH / Math.max(original.entries.length, 20)) });

export const outlinesAtAnyForm = (
  original: StoredQuiz,
  whose: Whose,
): AsyncIterable<AttemptInOutline> => eachInOutline(atAnyForm(original, whose));

export const linkIdsAttempted = (original: StoredQuiz, whose: Whose): Promise<string[]> =>
  Attempts.distinct('linkId', atAnyForm(original, whose));

export type FormAttempt = Pick<
  AttemptWithoutHistory,
  'quizId' | 'linkId' | 'personId' | 'startedAt' | 'submittedAt' | 'firstSubmittedAt' | 'keysSeenAt'
>;

/** Who began which form and when, without their answers. */
export const formAttemptsOf = (original: StoredQuiz, whose: Whose = {}): Promise<FormAttempt[]> =>
  Attempts.find(
    atAnyForm(original, whose),
    'quizId linkId personId startedAt submittedAt firstSubmittedAt keysSeenAt',
  ).lean();

/** How many students have submitted any form on an assignment, and how many are taking one. */
export async function turnoutOn(
  original: StoredQuiz,
  linkId: string,
): Promise<{ submitted: number; taking: number }> {
  const filter = atAnyForm(original, { linkId });
  const [done, taking] = await Promise.all([
    Attempts.distinct('personId', { ...filter, ...SUBMITTED }),
    Attempts.countDocuments({ ...filter, submittedAt: null }),
  ]);
  return { submitted: done.length, taking };
}
