// A copy of each quiz's credits, kept only for speed. Whatever changes an attempt's score marks the
// attempt, and the copy notes its student before that mark is cleared.
import { mongo } from 'mongoose';
import type { Credits, Submitted } from '../domain/credits.js';
import { groupBy } from '../domain/grouping.js';
import { newId } from '../plumbing/ids.js';
import {
  Attempts,
  BATCH_SIZE,
  OPEN,
  SUBMITTED,
  type Attempted,
  type StoredAttempt,
} from './attempts.js';
import {
  ACROSS_INSTITUTIONS,
  AWAITS_RESCORE,
  defineOwnedModel,
  embedded,
  inCourse,
  optionalDate,
  optionalText,
  text,
  type InCourse,
} from './model.js';

type OfQuiz = InCourse & { quizId: string };

interface StoredCredits extends OfQuiz {
  /** Stands for the rules that it was worked out by. */
  basis: string | null;
  /** The students for whom it is out of date. */
  changedIds: string[];
  /** New with each change, so that a copy begun before one is not stored after it. */
  changeId: string;
  /** When a worker is to work it out again. */
  dueAt: Date | null;
  personIds: string[];
  itemIds: string[];
  packed: { submittedAt: mongo.Binary; answers: mongo.Binary } | null;
}

const IS_DUE = { dueAt: { $gte: new Date(0) } };
/** Long enough that a class's submissions share one rebuilding. */
const SETTLE_MS = 5 * 60_000;
/** A record holds 16 MB. A larger quiz is read from its attempts each time. */
const MOST_BYTES = 14e6;

export const QuizCredits = defineOwnedModel<StoredCredits>(
  'quizCredits',
  {
    courseId: text,
    quizId: text,
    basis: optionalText,
    changedIds: [String],
    changeId: text,
    dueAt: optionalDate,
    personIds: [String],
    itemIds: [String],
    packed: { type: embedded, default: null },
  },
  [
    [{ institutionId: 1, courseId: 1, quizId: 1 }, { unique: true }],
    [{ institutionId: 1, personIds: 1 }],
    [{ institutionId: 1, changedIds: 1 }],
    [{ dueAt: 1 }, { partialFilterExpression: IS_DUE }],
  ],
);

const keyOf = (quiz: OfQuiz): OfQuiz => ({ ...inCourse(quiz), quizId: quiz.quizId });

/** Of attempts, or of a quiz whose rules have changed. */
export async function noteCreditsChanged(
  changes: (OfQuiz & { personId?: string })[],
): Promise<void> {
  const dueAt = { $min: ['$dueAt', new Date(Date.now() + SETTLE_MS)] };
  await QuizCredits.collection.bulkWrite(
    [...groupBy(changes, ({ quizId }) => quizId).values()].map((own) => {
      const more = { $literal: own.flatMap(({ personId }) => personId ?? []) };
      const changedIds = { $setUnion: [{ $ifNull: ['$changedIds', []] }, more] };
      const $set = { changedIds, changeId: { $literal: newId() }, dueAt };
      return { updateOne: { filter: keyOf(own[0]), update: [{ $set }], upsert: true } };
    }),
  );
}

/** Takes a course with credits that are due, so that other workers pass it over. */
export async function takeCourseDue(): Promise<InCourse | null> {
  const due = { dueAt: { ...IS_DUE.dueAt, $lte: new Date() } };
  const found = await QuizCredits.findOne(
    due,
    'institutionId courseId',
    ACROSS_INSTITUTIONS,
  ).lean();
  if (found) await QuizCredits.updateMany({ ...inCourse(found), ...due }, { dueAt: null });
  return found && inCourse(found);
}

const bytesOf = ({ buffer }: mongo.Binary): ArrayBuffer => new Uint8Array(buffer).buffer;

/** Null unless it was worked out on that basis. */
export async function storedCredits(
  quiz: OfQuiz,
  basis: string,
): Promise<(Credits & { changedIds: string[] }) | null> {
  const stored = await QuizCredits.findOne({ ...keyOf(quiz), basis }).lean<StoredCredits>();
  if (!stored?.packed) return null;
  return {
    changedIds: stored.changedIds,
    personIds: stored.personIds,
    itemIds: stored.itemIds,
    submittedAt: new Float64Array(bytesOf(stored.packed.submittedAt)),
    answers: new Float32Array(bytesOf(stored.packed.answers)),
  };
}

/** Stores what `read` gives, unless an attempt changed or a student was erased meanwhile. */
export async function storeCredits(
  quiz: OfQuiz,
  basis: string,
  read: () => Promise<Credits>,
): Promise<Credits> {
  const changeId = newId();
  await QuizCredits.updateOne(keyOf(quiz), { changeId }, { upsert: true });
  const credits = await read();
  const { personIds, itemIds, submittedAt, answers } = credits;
  if (answers.byteLength > MOST_BYTES) return credits;
  const binary = ({ buffer }: ArrayBufferView): mongo.Binary =>
    new mongo.Binary(new Uint8Array(buffer));
  const packed = { submittedAt: binary(submittedAt), answers: binary(answers) };
  await QuizCredits.collection.updateOne(
    { ...keyOf(quiz), changeId },
    { $set: { basis, changedIds: [], personIds, itemIds, packed } },
  );
  return credits;
}

export type Unsettled = Pick<
  StoredAttempt,
  'quizId' | 'personId' | 'submittedAt' | 'firstSubmittedAt'
>;

/** The attempts at some quizzes that are open, or whose change no worker has taken note of yet. */
export async function unsettledAttempts(scope: InCourse, quizIds: string[]): Promise<Unsettled[]> {
  const where = (state: object): Promise<Unsettled[]> =>
    Attempts.find(
      { ...inCourse(scope), quizId: { $in: quizIds }, ...state },
      'quizId personId submittedAt firstSubmittedAt',
    ).lean();
  // In this order, or one that was submitted in between would be in neither.
  const open = await where(OPEN);
  return [...open, ...(await where({ ...AWAITS_RESCORE, ...SUBMITTED }))];
}

/** A student's attempts come together. */
export const eachSubmitted = (which: Attempted, personIds?: string[]): AsyncIterable<Submitted> =>
  Attempts.find(
    { ...which, ...SUBMITTED, ...(personIds && { personId: { $in: personIds } }) },
    'personId linkId number shown answers marks submittedAt firstSubmittedAt',
  )
    .sort('personId')
    .lean<Submitted>()
    .cursor({ batchSize: BATCH_SIZE });
