// Marks that people give to answers.
import type { HandMark } from '../domain/attempt.js';
import { newId } from '../plumbing/ids.js';
import { Attempts, SUBMITTED, type Attempted, type StoredAttempt } from './attempts.js';
import { updateWithHistory, type NewEntry } from './audit.js';
import { inCourse } from './model.js';

/** An attempt with one question, its answer and the marks that it has had. */
export type AnswerToMark = Pick<
  StoredAttempt,
  'id' | 'personId' | 'number' | 'shown' | 'answers' | 'marks'
>;

/** The submitted attempts that showed a question, in an order that says nothing of who wrote them. */
export function answersToMark(which: Attempted, itemId: string): Promise<AnswerToMark[]> {
  const ofItem = (array: string): object => ({
    $filter: { input: array, cond: { $eq: ['$$this.itemId', { $literal: itemId }] } },
  });
  return Attempts.aggregate<AnswerToMark>([
    { $match: { ...which, ...SUBMITTED, 'shown.itemId': itemId } },
    {
      $project: {
        _id: 0,
        id: 1,
        personId: 1,
        number: 1,
        shown: ofItem('$shown'),
        marks: ofItem('$marks'),
        [`answers.${itemId}`]: 1,
      },
    },
    { $sort: { id: 1 } },
  ]);
}

/** False if the attempt is open again, or the answer is no longer the one that was marked. */
export function storeMark(entry: NewEntry, attemptId: string, mark: HandMark): Promise<boolean> {
  const unchanged = { [`answers.${mark.itemId}.answeredAt`]: mark.answeredAt };
  return updateWithHistory(
    entry,
    Attempts,
    { ...inCourse(entry), id: attemptId, ...SUBMITTED, ...unchanged },
    { $push: { marks: mark }, $set: { rescoreId: newId() } },
  );
}
