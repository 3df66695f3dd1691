import { isStaff, type LaunchLink, type Role } from '../../domain/launch.js';
import { PRACTICE } from '../../domain/practice/practice.js';
import { Problem } from '../../domain/problem.js';

import type { Actor } from '../../store/audit.js';
import { findPractice } from '../../store/course-practice.js';
import type { Course } from '../../store/courses.js';
import { findLink, linkIdOf, Links } from '../../store/links.js';
import { holdsAll } from '../launch/record.js';
import { deepLinkReturn, pickerMakesColumn } from '../launch/services.js';
import { inheritPractice } from './copy.js';
import { oweCreditToAll } from './credit.js';
import { poolOf } from './pool.js';
import { setOpen } from './settings.js';

export const WOULD_MAKE_COLUMN =
  'An assignment always has a gradebook column. For practice without one, add it to a module as an External Tool. To add it here, give credit for taking part.';

/** The signed answer to the LMS's content picker. It asks for a column only if there is credit. */
export async function publishPractice(
  actor: Actor,
  ticket: string,
): Promise<{ url: string; jwt: string }> {
  const { practice, offered } = await poolOf(actor);
  if (offered.size === 0)
    throw new Problem('conflict', 'Mark and approve at least one question for practice first.');
  const credit = practice?.credit ?? null;
  if (credit === null && (await pickerMakesColumn(ticket, actor)))
    throw new Problem('conflict', WOULD_MAKE_COLUMN);
  const answer = await deepLinkReturn(ticket, actor, {
    ...{ quizId: PRACTICE, title: 'Practice', tag: null, closesAt: null },
    points: credit?.points ?? null,
  });
  await setOpen(actor, true);
  return answer;
}

/** Notes an activity that opens practice. The LMS tells us of one only when it is opened. */
export async function bindPracticeLink(
  course: Course,
  { personId, role }: { personId: string; role: Role },
  launched: LaunchLink,
): Promise<void> {
  const { institutionId, courseId } = course;
  const filter = { institutionId, id: linkIdOf(courseId, launched.lmsId) };
  const [practice, stored] = await Promise.all([findPractice(course), findLink(course, filter.id)]);
  if (practice === null) await inheritPractice(course, personId);
  // Or a student could point a quiz's column at their practice.
  if (launched.fromAddress && !isStaff(role)) return;
  const fields = {
    ...{ courseId, title: launched.title, namedQuizId: PRACTICE, quizId: null },
    awaitsCourseId: null,
    lineItemUrl: launched.lineItemUrl ?? (isStaff(role) ? null : (stored?.lineItemUrl ?? null)),
  };
  if (holdsAll(stored, fields)) return;
  await Links.updateOne(filter, { $set: fields }, { upsert: true });
  if (practice?.credit) await oweCreditToAll(course);
}
