import { groupBy } from '../domain/grouping.js';
import type { VersionRef } from '../domain/item.js';
import { Problem } from '../domain/problem.js';
import { defineOwnedModel, inCourse, optionalText, text, type InCourse } from './model.js';
import { Quizzes } from './quizzes.js';

/** A student's report on one question of one quiz, and the instructor's reply. */
export interface QuestionReport extends InCourse, VersionRef {
  id: string;
  quizId: string;
  personId: string;
  /** The attempt that it was made from, if that is known. */
  attemptId: string | null;
  message: string;
  reply: string | null;
  at: Date;
}

export const QuestionReports = defineOwnedModel<QuestionReport>(
  'questionReports',
  {
    courseId: text,
    id: text,
    quizId: text,
    personId: text,
    attemptId: optionalText,
    itemId: text,
    version: Number,
    message: text,
    reply: optionalText,
    at: Date,
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, quizId: 1, personId: 1 }],
    [{ institutionId: 1, personId: 1 }],
  ],
);

export async function loadQuestionReport(scope: InCourse, id: string): Promise<QuestionReport> {
  const report = await QuestionReports.findOne({ ...inCourse(scope), id }).lean();
  if (report === null) throw new Problem('not-found', 'This course has no such report.');
  return report;
}

/** A quiz's reports, or one student's on it, oldest first. */
export const questionReportsOn = (
  which: InCourse & { quizId: string; personId?: string },
): Promise<QuestionReport[]> => QuestionReports.find(which).sort('at').lean();

export const countUnanswered = (which: InCourse & { quizId: string }): Promise<number> =>
  QuestionReports.countDocuments({ ...which, reply: null });

/** A course's quizzes that have reports with no reply, and how many. */
export async function unansweredByQuiz(
  scope: InCourse,
  isSeen: (personId: string) => boolean,
): Promise<{ id: string; title: string; count: number }[]> {
  const all = await QuestionReports.find(
    { ...inCourse(scope), reply: null },
    'quizId personId',
  ).lean();
  const waiting = all.filter(({ personId }) => isSeen(personId));
  if (waiting.length === 0) return [];
  const byQuiz = groupBy(waiting, ({ quizId }) => quizId);
  const filter = { ...inCourse(scope), id: { $in: [...byQuiz.keys()] } };
  const quizzes = await Quizzes.find(filter, 'id title').lean();
  return quizzes.map(({ id, title }) => ({ id, title, count: byQuiz.get(id)!.length }));
}
