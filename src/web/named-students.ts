// Staff who are limited to their sections cannot name another student to any route.
import { seesGrades } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { findAttempt } from '../store/attempts.js';
import { inCourse, type InCourse } from '../store/model.js';
import { loadQuestionReport } from '../store/question-reports.js';
import { studentsSeenBy } from '../workflows/grades/students-seen.js';
import type { Session } from './session.js';

/** The fields that lead to a student, and how. */
const STUDENT_OF: Record<string, (scope: InCourse, id: string) => Promise<string | undefined>> = {
  personId: (_scope, id) => Promise.resolve(id),
  attemptId: async (scope, id) => (await findAttempt({ ...scope, id }))?.personId,
  reportId: async (scope, id) => (await loadQuestionReport(scope, id)).personId,
};

/** `inputs` are a request's path parameters, query and form. */
export async function refuseUnseenStudents(
  { courseId, ...session }: Session,
  inputs: (Record<string, unknown> | undefined)[],
): Promise<void> {
  if (courseId === null || !seesGrades(session.role)) return;
  const named = Object.entries(STUDENT_OF).flatMap(([field, studentOf]) =>
    inputs.flatMap((input) => input?.[field] ?? []).map((id) => ({ id, studentOf })),
  );
  if (named.length === 0) return;
  const actor = { ...session, courseId };
  const seen = await studentsSeenBy(actor);
  if (seen.everyone) return;
  for (const { id, studentOf } of named) {
    const personId = typeof id === 'string' ? await studentOf(inCourse(actor), id) : '';
    if (personId !== undefined && !seen.has(personId))
      throw new Problem('forbidden', 'This student is not in one of your sections.');
  }
}
