import type { Answer, Attempt, ShownItem } from '../domain/attempt.js';
import type { VersionRef } from '../domain/item.js';
import type { Response } from '../domain/kinds/index.js';
import { Problem } from '../domain/problem.js';
import { readingByPerson } from './batches.js';
import {
  AWAITS_RESCORE,
  defineOwnedModel,
  embedded,
  inCourse,
  optionalDate,
  text,
  type InCourse,
  type Owned,
} from './model.js';

export interface ReceivedAnswer extends Answer {
  receivedAt: Date;
}

export interface StoredAttempt extends InCourse, Attempt {
  /** The latest answers saved, changed minds included. Long texts are cut short here. */
  history: ReceivedAnswer[];
  /** Answers that arrived after the attempt closed, until an instructor accepts them. */
  lateAnswers: ReceivedAnswer[];
  /** The items that the student has flagged to come back to. */
  flagged: string[];
  /** The closing time that the LMS gave this student, kept so the deadline can be worked out again. */
  lmsClosesAt: Date | null;
  /** An instructor reopened it until then, whatever the settings say. */
  reopenedUntil: Date | null;
  /** Whether the deadline closed it rather than the student. */
  timedOut: boolean;
  /** When the student was first shown its right answers. */
  keysSeenAt: Date | null;
  /** Set in the same write as any change to the score, and cleared once the grade is queued. */
  rescoreId: string | null;
}

export const Attempts = defineOwnedModel<StoredAttempt>(
  'attempts',
  {
    courseId: text,
    id: text,
    quizId: text,
    linkId: text,
    personId: text,
    number: Number,
    shown: [embedded],
    answers: { type: embedded, default: {} },
    marks: [embedded],
    startedAt: Date,
    deadline: optionalDate,
    submittedAt: optionalDate,
    firstSubmittedAt: optionalDate,
    history: [embedded],
    lateAnswers: [embedded],
    flagged: [String],
    lmsClosesAt: optionalDate,
    reopenedUntil: optionalDate,
    keysSeenAt: optionalDate,
    timedOut: { type: Boolean, default: false },
    rescoreId: { type: String, default: null },
  },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, quizId: 1, personId: 1 }],
    [{ institutionId: 1, personId: 1 }],
    [
      { institutionId: 1, 'marks.by': 1 },
      { partialFilterExpression: { 'marks.by': { $exists: true } } },
    ],
    [{ quizId: 1 }, { partialFilterExpression: { submittedAt: null } }],
    [{ deadline: 1 }, { partialFilterExpression: { submittedAt: null } }],
    [{ rescoreId: 1 }, { partialFilterExpression: AWAITS_RESCORE }],
  ],
);

/** Names some attempts of a course, or of a whole institution. */
export type Attempted = Owned &
  Partial<Pick<StoredAttempt, 'courseId' | 'quizId' | 'linkId' | 'personId' | 'id'>>;

export const SUBMITTED = { submittedAt: { $ne: null } };
export const OPEN = { submittedAt: null };

export type AttemptWithoutHistory = Omit<StoredAttempt, 'history'>;

export const findAttempt = (which: Attempted & { id: string }): Promise<StoredAttempt | null> =>
  Attempts.findOne(which).lean();

export async function loadAttempt(scope: InCourse, id: string): Promise<StoredAttempt> {
  const attempt = await findAttempt({ ...inCourse(scope), id });
  if (attempt === null) throw new Problem('not-found', 'This course has no such attempt.');
  return attempt;
}

/** Earliest first. */
export const attemptsWithHistory = (which: Attempted): Promise<StoredAttempt[]> =>
  Attempts.find(which).sort('startedAt number').lean();

/** In order of their numbers. */
export const attemptsOf = (which: Attempted): Promise<AttemptWithoutHistory[]> =>
  Attempts.find(which, '-history').sort('number').lean();

/** The same for one student on one link, which a whole class asks at once. */
export const attemptsOnLink = readingByPerson<
  Required<Omit<Attempted, 'id'>>,
  AttemptWithoutHistory
>((filter) => Attempts.find(filter, '-history').sort('number').lean());

/** Decoding a batch holds up the pages, and an attempt can have 200 questions. */
export const BATCH_SIZE = 15;

export const eachAttempt = (which: Attempted): AsyncIterable<AttemptWithoutHistory> =>
  Attempts.find(which, '-history').lean().cursor({ batchSize: BATCH_SIZE });

/** The submitted attempts that count in statistics, with only what marking them needs. */
export function eachCountedAttempt(
  scope: InCourse,
  {
    quizIds,
    uncountedIds,
    submittedBy,
  }: { quizIds: string[]; uncountedIds: string[]; submittedBy?: Date },
): AsyncIterable<Omit<AttemptWithoutHistory, 'lateAnswers'>> {
  const filter = {
    ...inCourse(scope),
    quizId: { $in: quizIds },
    personId: { $nin: uncountedIds },
    ...(submittedBy ? { submittedAt: { $lte: submittedBy } } : SUBMITTED),
  };
  return Attempts.find(filter, '-history -lateAnswers').lean().cursor({ batchSize: BATCH_SIZE });
}

export type OpenAttempt = Omit<StoredAttempt, 'shown' | 'answers' | 'history'>;

export const openAttempts = (which: Attempted): Promise<OpenAttempt[]> =>
  Attempts.find({ ...which, ...OPEN }, '-shown -answers -history').lean();

export const countOpen = (which: Attempted): Promise<number> =>
  Attempts.countDocuments({ ...which, ...OPEN });

export const isAnyOpen = async (which: Attempted): Promise<boolean> =>
  (await Attempts.exists({ ...which, ...OPEN })) !== null;

export const countSubmitted = (which: Attempted): Promise<number> =>
  Attempts.countDocuments({ ...which, ...SUBMITTED });

export const isAnySubmittedSince = async (which: Attempted, since: Date): Promise<boolean> =>
  (await Attempts.exists({ ...which, submittedAt: { $gt: since } })) !== null;

export const coursesAttempted = (which: Attempted): Promise<string[]> =>
  Attempts.distinct('courseId', which);

/** How many students have submitted each quiz, by its id. */
export async function studentsDone(which: Attempted): Promise<Map<string, number>> {
  const counts = await Attempts.aggregate<{ _id: string; students: string[] }>([
    { $match: { ...which, ...SUBMITTED } },
    { $group: { _id: '$quizId', students: { $addToSet: '$personId' } } },
  ]);
  return new Map(counts.map(({ _id, students }) => [_id, students.length]));
}

/** It stops counting soon after `limit`. */
export async function countResponses(which: Attempted, limit: number): Promise<number> {
  const [total] = await Attempts.aggregate<{ responses: number }>([
    { $match: { ...which, ...SUBMITTED } },
    { $limit: limit + 1 },
    { $group: { _id: null, responses: { $sum: { $size: '$shown' } } } },
  ]);
  return total?.responses ?? 0;
}

/** A wording as one of the attempts showed it, if any did. */
export async function findShown(
  which: Attempted,
  wordingId: string,
): Promise<ShownItem | undefined> {
  const attempt = await Attempts.findOne(
    { ...which, 'shown.wordingId': wordingId },
    'shown',
  ).lean();
  return attempt?.shown.find((item) => item.wordingId === wordingId);
}

/** The questions for which these attempts drew numbers of their own, by attempt id. */
export async function numbersDrawn(
  scope: InCourse,
  ids: string[],
): Promise<Map<string, ShownItem[]>> {
  const found = await Attempts.aggregate<Pick<Attempt, 'id' | 'shown'>>([
    { $match: { ...inCourse(scope), id: { $in: ids } } },
    { $project: { id: 1, shown: { $filter: { input: '$shown', cond: '$$this.values' } } } },
  ]);
  return new Map(found.map(({ id, shown }) => [id, shown]));
}

/** The latest version of each wording that the attempts showed. */
export function wordingsShown(which: Attempted): Promise<VersionRef[]> {
  return Attempts.aggregate<VersionRef>([
    { $match: which },
    { $unwind: '$shown' },
    {
      $group: {
        _id: '$shown.wordingId',
        itemId: { $first: '$shown.itemId' },
        version: { $max: '$shown.version' },
      },
    },
  ]);
}

/** The submitted responses to one wording, the commonest first. */
export function responseCounts(
  which: Attempted,
  { itemId, wordingId }: Pick<ShownItem, 'itemId' | 'wordingId'>,
): Promise<{ response: Response | null; count: number }[]> {
  return Attempts.aggregate([
    { $match: { ...which, ...SUBMITTED, 'shown.wordingId': wordingId } },
    { $sortByCount: `$answers.${itemId}.response` },
    { $project: { response: '$_id', count: 1 } },
  ]);
}

/** Only the first time is kept, so later visits write nothing. */
export async function noteKeysSeen(attempts: AttemptWithoutHistory[]): Promise<void> {
  for (const { id, submittedAt, keysSeenAt, ...scope } of attempts) {
    if (submittedAt === null || keysSeenAt) continue;
    await Attempts.updateOne(
      { ...inCourse(scope), id, keysSeenAt: null },
      { keysSeenAt: new Date() },
    );
  }
}
