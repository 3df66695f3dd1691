import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { findAttempt } from '../../store/attempts.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { QuestionReports } from '../../store/question-reports.js';
import { noSuchAttempt, ownAttempt, refuseMasquerade } from './answer.js';
import type { Student } from './progress.js';

/** One report a student for each question, so sending it twice changes nothing. */
export async function reportQuestion(
  student: Student,
  attemptId: string,
  itemId: string,
  message: string,
): Promise<void> {
  refuseMasquerade(student);
  const attempt = await findAttempt(ownAttempt(student, attemptId));
  const shown = attempt?.shown.find((item) => item.itemId === itemId);
  if (!attempt || !shown) throw noSuchAttempt();
  const { institutionId, courseId, personId } = student;
  const { quizId } = attempt;
  await QuestionReports.updateOne(
    { institutionId, id: derivedId('report', quizId, personId, itemId) },
    {
      $setOnInsert: {
        courseId,
        quizId,
        personId,
        attemptId,
        itemId,
        version: shown.version,
        message,
        at: new Date(),
      },
    },
    { upsert: true },
  );
}

/** Gives the id of the quiz that the report is about. */
export async function replyToReport(scope: InCourse, id: string, reply: string): Promise<string> {
  const report = await QuestionReports.findOneAndUpdate(
    { ...inCourse(scope), id },
    { $set: { reply } },
  ).lean();
  if (report === null) throw new Problem('not-found', 'This course has no such report.');
  return report.quizId;
}
