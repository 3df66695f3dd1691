import type { Choice } from '../../domain/attempt.js';
import { Problem } from '../../domain/problem.js';
import { Attempts, type StoredAttempt } from '../../store/attempts.js';
import { inCourse, type InCourse } from '../../store/model.js';
import type { Student } from './progress.js';

/** A choice made at the last moment may take this long to arrive. */
export const GRACE_MS = 2000;
const KEPT_CHOICES = 1000;

export function refuseMasquerade({ masquerading }: Student): void {
  if (!masquerading) return;
  throw new Problem(
    'forbidden',
    'You are acting as this student, so you can look but not answer. Use Student View to try the quiz.',
  );
}

export function ownAttempt(
  student: Student,
  id: string,
): InCourse & Pick<StoredAttempt, 'id' | 'personId' | 'linkId'> {
  return { ...inCourse(student), id, personId: student.personId, linkId: student.link.id };
}

export const noSuchAttempt = (): Problem =>
  new Problem('not-found', 'You have no such attempt. Open the quiz again from your course.');

/**
 * Stores one choice, in one write for the usual case. `late` means that the attempt was over:
 * the choice is kept for the instructor, and does not count unless they accept it.
 */
export async function saveChoice(
  student: Student,
  attemptId: string,
  choice: Choice,
): Promise<'saved' | 'late'> {
  refuseMasquerade(student);
  const { itemId, optionId } = choice;
  const receivedAt = new Date();
  // A clock running ahead must not lock out the student's later choices.
  const chosen = { itemId, optionId, chosenAt: Math.min(choice.chosenAt, receivedAt.getTime()) };
  const kept = { $each: [{ ...chosen, receivedAt }], $slice: -KEPT_CHOICES };
  const offered = {
    ...ownAttempt(student, attemptId),
    shown: { $elemMatch: { itemId, optionIds: optionId } },
  };

  // The driver's own collection: casting this query would cost as much as running it.
  const { matchedCount } = await Attempts.collection.updateOne(
    {
      ...offered,
      submittedAt: null,
      deadline: { $not: { $lt: new Date(receivedAt.getTime() - GRACE_MS) } },
      [`choices.${itemId}.chosenAt`]: { $not: { $gt: chosen.chosenAt } },
    },
    { $set: { [`choices.${itemId}`]: chosen }, $push: { history: kept } as object },
  );
  if (matchedCount === 1) return 'saved';

  const attempt = await Attempts.findOne(offered, 'choices lateChoices').lean();
  if (attempt === null) throw noSuchAttempt();
  const standing = attempt.choices[itemId];
  const isRepeat =
    standing?.optionId === optionId && !attempt.lateChoices.some((late) => late.itemId === itemId);
  if (isRepeat || (standing && standing.chosenAt > chosen.chosenAt)) return 'saved';
  await Attempts.updateOne(offered, { $push: { lateChoices: kept } });
  return 'late';
}
