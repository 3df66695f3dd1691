import type { VersionRef } from '../domain/item.js';
import { Problem } from '../domain/problem.js';
import { defineOwnedModel, inCourse, optionalText, text, type InCourse } from './model.js';

/** A student's report on one question of one quiz, and the instructor's reply. */
export interface QuestionReport extends InCourse, VersionRef {
  id: string;
  quizId: string;
  personId: string;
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
