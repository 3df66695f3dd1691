import type { Actor } from '../../store/audit.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { QuizReports, type StoredQuizReport } from '../../store/reports.js';

const MOST_LINES = 3;

export type News = Pick<StoredQuizReport, 'quizId' | 'quizTitle' | 'courseTitle' | 'change'> & {
  newAdvice: string[];
};

/** The course's reports that have changed since a time, newest first, with advice that is as new. */
export async function newsSince(scope: InCourse, time: Date | null): Promise<News[]> {
  const seenAt = time ?? new Date(0);
  const filter = { ...inCourse(scope), 'change.at': { $gt: seenAt } };
  const reports = await QuizReports.find(
    filter,
    'quizId quizTitle courseTitle change outline driftAdvice',
  )
    .sort('-change.at')
    .lean();
  return reports.map(({ outline, driftAdvice = [], ...report }) => ({
    ...report,
    newAdvice: [...driftAdvice, ...outline.advice]
      .flatMap(({ since, message }) => (since > seenAt ? message : []))
      .slice(0, MOST_LINES),
  }));
}

export async function markNewsSeen(actor: Actor): Promise<void> {
  await Members.updateOne(
    { ...inCourse(actor), personId: actor.personId },
    { $set: { newsSeenAt: new Date() } },
  );
}
