import { isStaff, takesQuizzes, type LaunchLink, type Role } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { bypassesAssignment } from '../../lms/gradebook/assignment-rules.js';
import type { Course } from '../../store/courses.js';
import { findLink, linkIdOf, Links, type Link } from '../../store/links.js';
import { noteAssignmentFound } from '../../store/quizzes.js';
import { holdsAll } from '../launch/record.js';
import { NOT_READY } from '../taking/progress.js';
import { resolveQuiz } from './copy-quiz.js';
import { findAssignments } from './find-assignments.js';
import { wasMadeFor } from './tags.js';

/** Ties an LMS assignment to this course's quiz. The LMS tells us of one only when it is opened. */
export async function bindLink(course: Course, launched: LaunchLink, role: Role): Promise<Link> {
  const { institutionId, courseId } = course;
  // Exactly the unique index, so that MongoDB itself settles a race between first launches.
  const filter = { institutionId, id: linkIdOf(courseId, launched.lmsId) };
  const stored = await findLink(course, filter.id);
  if (stored?.lineItemUrl && takesQuizzes(role) && bypassesAssignment(course.lms, launched)) {
    throw new Problem('forbidden', 'Open this quiz from its assignment.');
  }
  const namedQuizId = launched.quizId;
  const lineItemUrl = launched.lineItemUrl ?? stored?.lineItemUrl ?? null;
  const fields = { courseId, title: launched.title, namedQuizId, lineItemUrl };
  if (stored?.quizId && holdsAll(stored, fields)) return stored;

  const isNews = stored?.namedQuizId !== namedQuizId;
  const hasOurLineItem = (): Promise<boolean> => wasMadeFor(course, namedQuizId, lineItemUrl);
  if (isNews && launched.fromAddress && !isStaff(role) && !(await hasOurLineItem())) {
    if (stored) return stored;
    throw new Problem('conflict', NOT_READY);
  }
  const isSettled = !isNews && (stored.quizId !== null || stored.copyRefused);
  const resolved = isSettled
    ? null
    : { ...(await resolveQuiz(course, namedQuizId, hasOurLineItem)), copyRefused: false };
  if (resolved?.quizId) {
    await noteAssignmentFound(course, resolved.quizId);
    // The course's other quizzes come now too, before more edits are made to their sources.
    if (resolved.quizId !== namedQuizId) await findAssignments(course);
  }
  const options = { upsert: true, returnDocument: 'after' } as const;
  return Links.findOneAndUpdate(filter, { $set: { ...fields, ...resolved } }, options).lean();
}
