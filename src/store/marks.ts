// Marks that people give to answers.
import type { HandMark } from '../domain/attempt.js';
import type { VersionRef } from '../domain/item.js';
import { KIND_NAMES, kindOf } from '../domain/kinds/index.js';
import { newId } from '../plumbing/ids.js';
import { Attempts, SUBMITTED, type Attempted, type StoredAttempt } from './attempts.js';
import { updateWithHistory, type NewEntry } from './audit.js';
import { inCourse, type InCourse, type Owned } from './model.js';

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

/** It holds only the questions that a person must mark or has marked, so it gives no score. */
export type AttemptInOutline = Pick<
  StoredAttempt,
  | 'id'
  | 'quizId'
  | 'linkId'
  | 'personId'
  | 'number'
  | 'startedAt'
  | 'submittedAt'
  | 'firstSubmittedAt'
  | 'rescoreId'
  | 'shown'
  | 'answers'
  | 'marks'
  | 'lateAnswers'
>;

/** A student's come together, in order of their numbers. */
export function eachInOutline(filter: Owned & object): AsyncIterable<AttemptInOutline> {
  const kept =
    'id quizId linkId personId number startedAt submittedAt firstSubmittedAt rescoreId marks';
  const byHand = KIND_NAMES.filter((kind) => kindOf({ kind }).isMarkedByHand);
  const cond = {
    $or: [{ $in: ['$$this.kind', byHand] }, { $in: ['$$this.itemId', '$marks.itemId'] }],
  };
  const toShown = {
    input: { $objectToArray: '$answers' },
    cond: { $in: ['$$this.k', '$shown.itemId'] },
  };
  return Attempts.aggregate([
    { $match: filter },
    {
      $project: {
        ...Object.fromEntries(kept.split(' ').map((field) => [field, 1])),
        ...{ _id: 0, answers: 1, lateAnswers: 1 },
        shown: { $filter: { input: '$shown', cond } },
      },
    },
    { $set: { answers: { $arrayToObject: { $filter: toShown } } } },
    { $sort: { personId: 1, number: 1 } },
  ]).cursor<AttemptInOutline>({ batchSize: 200 });
}

/** How many of these attempts showed each question, with the latest version that any showed. */
export function timesShown(
  scope: InCourse,
  ids: string[],
): Promise<(VersionRef & { times: number })[]> {
  return Attempts.aggregate([
    { $match: { ...inCourse(scope), id: { $in: ids } } },
    { $unwind: '$shown' },
    { $group: { _id: '$shown.itemId', version: { $max: '$shown.version' }, times: { $sum: 1 } } },
    { $project: { _id: 0, itemId: '$_id', version: 1, times: 1 } },
    { $sort: { itemId: 1 } },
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
