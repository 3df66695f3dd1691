import type { Actor } from '../../store/audit.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { QuizReports, type StoredQuizReport } from '../../store/reports.js';

export type News = Pick<StoredQuizReport, 'quizId' | 'quizTitle' | 'courseTitle' | 'change'>;

/** The course's reports that have changed since a time, newest first. */
export function newsSince(scope: InCourse, since: Date | null): Promise<News[]> {
  const filter = { ...inCourse(scope), 'change.at': { $gt: since ?? new Date(0) } };
  return QuizReports.find(filter, 'quizId quizTitle courseTitle change').sort('-change.at').lean();
}

export async function markNewsSeen(actor: Actor): Promise<void> {
  await Members.updateOne(
    { ...inCourse(actor), personId: actor.personId },
    { $set: { newsSeenAt: new Date() } },
  );
}
