// The writes that store a student's answers.
import type { Answer } from '../domain/attempt.js';
import type { KindName, Response } from '../domain/kinds/index.js';
import type { Layout } from '../domain/kinds/kind.js';
import { newId } from '../plumbing/ids.js';
import {
  Attempts,
  BATCH_SIZE,
  OPEN,
  SUBMITTED,
  type Attempted,
  type ReceivedAnswer,
  type StoredAttempt,
} from './attempts.js';
import { updateWithHistory, type NewEntry } from './audit.js';
import { inCourse } from './model.js';

const KEPT_IN_HISTORY = 1000;
/** Late answers are kept whole, so fewer fit in the record. */
const KEPT_LATE = 250;
const HISTORY_CHARACTERS = 300;

/** An answer, with what the attempt must have shown for it to be taken. */
export interface OfferedAnswer {
  attempt: Attempted & { id: string };
  kind: KindName;
  partIds: string[];
  answer: Answer;
  receivedAt: Date;
}

function offering({ attempt, kind, partIds, answer }: OfferedAnswer): object {
  const parts = partIds.length > 0 && { order: { $all: partIds } };
  return { ...attempt, shown: { $elemMatch: { itemId: answer.itemId, kind, ...parts } } };
}

function shortened(response: Response | null): Response | null {
  const cut = (text: string, most = HISTORY_CHARACTERS): string =>
    text.slice(0, most).toWellFormed();
  if (typeof response === 'string') return cut(response);
  if (response === null || Array.isArray(response)) return response;
  return Object.fromEntries(Object.entries(response).map(([id, text]) => [id, cut(text, 40)]));
}

const forHistory = (answers: ReceivedAnswer[]): object => ({
  $each: answers.map((answer) => ({ ...answer, response: shortened(answer.response) })),
  $slice: -KEPT_IN_HISTORY,
});

/** False if the attempt is not as `state` says, lacks the question, or has this or a later answer. */
async function store(offered: OfferedAnswer, state: object, also?: object): Promise<boolean> {
  const { answer, receivedAt } = offered;
  const { itemId, answeredAt } = answer;
  const place = `answers.${itemId}`;
  const filter = {
    ...offering(offered),
    ...state,
    [place]: { $ne: answer },
    [`${place}.answeredAt`]: { $not: { $gt: answeredAt } },
  };
  const $set = { [place]: answer, ...also };
  // A second sending can overtake the first, and be taken for late.
  const $pull = { lateAnswers: { itemId, answeredAt: { $lte: answeredAt } } } as object;
  const $push = { history: forHistory([{ ...answer, receivedAt }]) } as object;
  const added = { filter, update: { $set, $push, $pull } };
  // The driver's own collection: casting these queries would cost as much as running them.
  const { collection } = Attempts;
  if (typeof answer.response !== 'string' || answer.response.length <= HISTORY_CHARACTERS)
    return (await collection.updateOne(added.filter, added.update)).matchedCount === 1;

  // An essay is saved every few seconds. While its start stays the same, it keeps one entry.
  const response = shortened(answer.response);
  const continued = {
    filter: { ...filter, history: { $elemMatch: { itemId, response } } },
    update: { $set: { ...$set, 'history.$[same]': { ...answer, response, receivedAt } }, $pull },
    arrayFilters: [{ 'same.itemId': itemId, 'same.response': response }],
  };
  // One wait for the journal. Once the first has stored the answer, the second matches nothing.
  const both = [{ updateOne: continued }, { updateOne: added }];
  return (await collection.bulkWrite(both)).matchedCount > 0;
}

/** For an open attempt whose deadline is not before `cutoff`. */
export const storeAnswer = (offered: OfferedAnswer, cutoff: Date): Promise<boolean> =>
  store(offered, { ...OPEN, deadline: { $not: { $lt: cutoff } } });

/** For an answer that arrived in time, though its attempt was closed before it could be stored. */
export function storeOvertakenAnswer(offered: OfferedAnswer, cutoff: Date): Promise<boolean> {
  const endedLater = [
    { submittedAt: { $gt: offered.receivedAt } },
    { submittedAt: { $gte: cutoff }, timedOut: true },
  ];
  return store(offered, { $or: endedLater }, { rescoreId: newId() });
}

/** Null unless the attempt showed that question with those parts. */
export const answersBeside = (
  offered: OfferedAnswer,
): Promise<Pick<StoredAttempt, 'answers' | 'lateAnswers'> | null> =>
  Attempts.findOne(offering(offered), 'answers lateAnswers').lean();

export async function layoutOf({
  attempt,
  answer: { itemId },
}: OfferedAnswer): Promise<Layout | undefined> {
  const found = await Attempts.collection.findOne<Pick<StoredAttempt, 'shown'>>(attempt, {
    projection: { shown: { $elemMatch: { itemId } } },
  });
  return found?.shown[0];
}

/** Does nothing if the attempt has this answer already, or a later one that counts. */
export async function storeLateAnswer(offered: OfferedAnswer): Promise<void> {
  const { answer, receivedAt } = offered;
  const { itemId, answeredAt } = answer;
  await Attempts.collection.updateOne(
    {
      ...offering(offered),
      [`answers.${itemId}.answeredAt`]: { $not: { $gte: answeredAt } },
      lateAnswers: { $not: { $elemMatch: { itemId, answeredAt } } },
    },
    {
      $push: { lateAnswers: { $each: [{ ...answer, receivedAt }], $slice: -KEPT_LATE } } as object,
    },
  );
}

/** Flags an open attempt's question, or unflags it. False if there is no such attempt or question. */
export async function storeFlag(
  attempt: OfferedAnswer['attempt'],
  itemId: string,
  flagged: boolean,
): Promise<boolean> {
  const { matchedCount } = await Attempts.collection.updateOne(
    { ...attempt, ...OPEN, 'shown.itemId': itemId },
    { [flagged ? '$addToSet' : '$pull']: { flagged: itemId } },
  );
  return matchedCount === 1;
}

export type WithLateAnswers = Omit<StoredAttempt, 'shown' | 'history'>;

export const submittedWithLateAnswers = (which: Attempted): Promise<WithLateAnswers[]> =>
  Attempts.find({ ...which, ...SUBMITTED, 'lateAnswers.0': { $exists: true } }, '-shown -history')
    .batchSize(BATCH_SIZE)
    .lean();

/** Makes some of an attempt's late answers its own. False if it changed meanwhile. */
export function storeAcceptedAnswers(
  attempt: WithLateAnswers,
  accepted: ReceivedAnswer[],
  entry: NewEntry,
): Promise<boolean> {
  const { id, submittedAt, answers, lateAnswers } = attempt;
  const counting: Record<string, Answer> = {};
  for (const { itemId, response, answeredAt } of accepted) {
    const place = `answers.${itemId}`;
    if (answeredAt >= ((counting[place] ?? answers[itemId])?.answeredAt ?? 0))
      counting[place] = { itemId, response, answeredAt };
  }
  const left = lateAnswers.filter((late) => !accepted.includes(late));
  return updateWithHistory(
    entry,
    Attempts,
    { ...inCourse(attempt), id, submittedAt, lateAnswers: { $size: lateAnswers.length } },
    {
      $set: { ...counting, lateAnswers: left, rescoreId: newId() },
      $push: { history: forHistory(accepted) },
    },
  );
}
