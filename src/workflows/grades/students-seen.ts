import { Problem } from '../../domain/problem.js';
import type { Actor } from '../../store/audit.js';
import { Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';

export interface StudentsSeen {
  /** False for staff whom the LMS limits to their own sections. */
  everyone: boolean;
  has: (personId: string) => boolean;
}

/**
 * The students whom one of the staff may see and act on. Whatever lists students must filter by it.
 * A request that names a `personId`, `attemptId` or `reportId` is checked before it reaches a route.
 */
export async function studentsSeenBy(actor: Actor): Promise<StudentsSeen> {
  const scope = inCourse(actor);
  const limited = await Members.findOne(
    { ...scope, personId: actor.personId, sectionsOnly: true },
    'sectionIds',
  ).lean();
  if (limited === null) return { everyone: true, has: () => true };
  const ids = new Set(
    await Members.distinct('personId', { ...scope, sectionIds: { $in: limited.sectionIds } }),
  );
  return { everyone: false, has: (personId) => ids.has(personId) };
}

/** For an action that reaches every student. `what` says so, as in "A regrade reaches". */
export async function refuseUnlessSeesEveryone(actor: Actor, what: string): Promise<void> {
  if ((await studentsSeenBy(actor)).everyone) return;
  throw new Problem(
    'forbidden',
    `${what} every section, and you are limited to your own. Ask an instructor of the whole course.`,
  );
}
