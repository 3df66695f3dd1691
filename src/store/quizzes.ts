import type { Blueprint } from '../domain/blueprint.js';
import { originalIdOf, versionIdsOf, type Forms } from '../domain/forms.js';
import { Problem } from '../domain/problem.js';
import type { Quiz } from '../domain/quiz.js';
import {
  AWAITS_RESCORE,
  defineOwnedModel,
  embedded,
  inCourse,
  optionalDate,
  optionalText,
  text,
  type InCourse,
} from './model.js';
import { sharingReads } from './shared-reads.js';

export interface StoredQuiz extends InCourse, Quiz, Forms {
  blueprint: Blueprint | null;
  /** The quiz in another course that this is a copy of. */
  copiedFrom: { courseId: string; quizId: string } | null;
  /** A copy of a quiz that had dates. Students wait until staff have saved its settings. */
  awaitsDates: boolean;
  /** When the LMS was last asked to create an assignment for it. */
  assignmentRequestedAt: Date | null;
  /** When the LMS was first seen to have one. A teacher can still cancel after `publishedAt`. */
  assignmentFoundAt: Date | null;
  /** Set in the same write as any change to scoring, and cleared once new grades are queued. */
  rescoreId: string | null;
}

export const Quizzes = defineOwnedModel<StoredQuiz>(
  'quizzes',
  {
    courseId: text,
    id: text,
    title: text,
    sections: [embedded],
    entries: [embedded],
    settings: embedded,
    regrades: [embedded],
    allowances: [embedded],
    isPretest: { type: Boolean, default: false },
    publishedAt: optionalDate,
    createdAt: Date,
    copiedFrom: { type: embedded, default: null },
    awaitsDates: { type: Boolean, default: false },
    assignmentRequestedAt: optionalDate,
    assignmentFoundAt: optionalDate,
    rescoreId: optionalText,
    blueprint: { type: embedded, default: null },
    formOf: { type: embedded, default: null },
    forms: [embedded],
    sitters: [embedded],
    dealsVersions: { type: Boolean, default: false },
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, createdAt: -1 }],
    [{ institutionId: 1, 'entries.itemId': 1 }],
    [{ institutionId: 1, 'regrades.by': 1 }],
    [{ institutionId: 1, 'allowances.personId': 1 }],
    [{ institutionId: 1, 'sitters.personId': 1 }],
    [{ institutionId: 1, 'copiedFrom.courseId': 1 }],
    [{ rescoreId: 1 }, { partialFilterExpression: AWAITS_RESCORE }],
  ],
);

/** The filter that finds one quiz. */
export function quizFilter(quiz: InCourse & { id: string }): InCourse & { id: string } {
  return { ...inCourse(quiz), id: quiz.id };
}

/** The filter for a quiz and its other version, which share settings and extensions. */
export const bothVersions = (quiz: StoredQuiz): InCourse & { id: { $in: string[] } } => ({
  ...inCourse(quiz),
  id: { $in: versionIdsOf(quiz) },
});

/** The filter for the assignments through which a quiz is taken. */
export const assignmentsOf = (quiz: StoredQuiz): InCourse & { quizId: string } => ({
  ...inCourse(quiz),
  quizId: originalIdOf(quiz),
});

/** The filter for the attempts and other records of one quiz. */
export function ofQuiz(quiz: InCourse & { id: string }): InCourse & { quizId: string } {
  return { ...inCourse(quiz), quizId: quiz.id };
}

const findQuiz = sharingReads((filter: InCourse & { id: string }) =>
  Quizzes.findOne(filter).lean().exec(),
);

export async function loadQuiz(scope: InCourse, id: string): Promise<StoredQuiz> {
  const quiz = await findQuiz({ ...inCourse(scope), id });
  if (quiz === null) throw new Problem('not-found', 'This course has no such quiz.');
  return quiz;
}

/** The quiz itself, unless it is a form of another. */
export const loadOriginal = async (quiz: StoredQuiz): Promise<StoredQuiz> =>
  quiz.formOf ? loadQuiz(quiz, quiz.formOf.quizId) : quiz;

/** The original, then its forms in the order that they were made. */
export async function loadForms(quiz: StoredQuiz): Promise<[StoredQuiz, ...StoredQuiz[]]> {
  const original = await loadOriginal(quiz);
  if (original.forms.length === 0) return [original];
  const ids = original.forms.map(({ quizId }) => quizId);
  const found = await Quizzes.find({ ...inCourse(quiz), id: { $in: ids } }).lean();
  return [original, ...ids.flatMap((id) => found.filter((form) => form.id === id))];
}

export async function noteAssignmentFound(scope: InCourse, id: string): Promise<void> {
  const either = [{ id }, { 'formOf.quizId': id, 'formOf.role': 'version' as const }];
  const unfound = { ...inCourse(scope), $or: either, assignmentFoundAt: null };
  const found = { assignmentFoundAt: '$$NOW', publishedAt: { $ifNull: ['$publishedAt', '$$NOW'] } };
  await Quizzes.updateMany(unfound, [{ $set: found }], { updatePipeline: true });
}

/** Newest first. */
export const quizzesIn = (scope: InCourse): Promise<StoredQuiz[]> =>
  Quizzes.find(inCourse(scope)).sort('-createdAt').lean();

/** How many quizzes of other courses are open with some of this one's questions. */
export function countOpenSharing({
  institutionId,
  courseId,
  entries,
}: StoredQuiz): Promise<number> {
  return Quizzes.countDocuments({
    institutionId,
    courseId: { $ne: courseId },
    'entries.itemId': { $in: entries.map(({ itemId }) => itemId) },
    publishedAt: { $ne: null },
    'settings.closesAt': { $not: { $lte: new Date() } },
  });
}

/** For a pipeline update: the list with `entry` in place of any that its person had. */
export function withEntryOf(list: 'allowances' | 'sitters', entry: { personId: string }): object {
  const isOther = { $ne: ['$$this.personId', { $literal: entry.personId }] };
  const others = { $filter: { input: `$${list}`, cond: isOther } };
  return { $concatArrays: [others, { $literal: [entry] }] };
}
