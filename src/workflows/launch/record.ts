import { isDeepStrictEqual } from 'node:util';
import {
  countsInStatistics,
  isStaff,
  type Launch,
  type LaunchCourse,
  type Role,
} from '../../domain/launch.js';
import {
  courseIdOf,
  Courses,
  findCourse,
  noteResponsesChanged,
  type Course,
} from '../../store/courses.js';
import { findMember, insertMember, Members, personIdOf, type Member } from '../../store/members.js';
import type { InCourse } from '../../store/model.js';
import { noteStandingChanged } from '../../store/standing-changes.js';
import { admitAfterErasure, refuseErasedCourse } from '../privacy/after-erasure.js';

/** Most launches tell us nothing new, and a read costs far less than a journalled write. */
export function holdsAll(stored: object | null, fields: object): boolean {
  return stored !== null && isDeepStrictEqual({ ...stored, ...fields }, stored);
}

function withoutNulls<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== null),
  ) as Partial<T>;
}

async function recordCourse(
  scope: InCourse,
  launch: Launch,
  claimed: LaunchCourse,
): Promise<Course> {
  const { registrationId, lms, issuer, role } = launch;
  // A claim that one kind of launch leaves out must not erase what another kind told us.
  const fields = withoutNulls({
    ...claimed,
    registrationId,
    lms,
    issuer,
    scopes: claimed.scopes.length > 0 ? claimed.scopes : null,
    timeZone: null,
    openedOn: new Date(new Date().setUTCHours(0, 0, 0, 0)),
  });
  const stored = await findCourse(scope);
  if (stored !== null && holdsAll(stored, fields)) return stored;
  if (stored === null && !isStaff(role)) await refuseErasedCourse(scope);
  const options = { upsert: true, returnDocument: 'after' } as const;
  // For people who name no zone of their own. It is set once, so that no later launch moves it.
  const $setOnInsert = { timeZone: role === 'teacher' ? claimed.timeZone : null };
  return Courses.findOneAndUpdate(scope, { $set: fields, $setOnInsert }, options).lean();
}

/** A teacher who tries a quiz as a student is still a teacher in their other tabs. */
const isRealChange = (...roles: [Role, Role]): boolean =>
  roles[0] !== roles[1] && roles.every((role) => role !== 'none' && role !== 'test-student');

async function recordMember(
  scope: InCourse,
  personId: string,
  launch: Launch,
  known: Member | null,
): Promise<void> {
  const { person, role } = launch;
  const uncounted = !countsInStatistics(role);
  const fields = {
    ...withoutNulls(person),
    ...(uncounted && { uncounted }),
  };
  const filter = { ...scope, personId };
  // Canvas gives nobody a role in a concluded course, so only the roster ends a membership.
  const standing = { role, enrolled: role !== 'none' };
  const { editable, ...sections } = (standing.enrolled ? launch.sections : null) ?? {
    editable: true,
  };
  const claimed = { ...filter, ...fields, ...standing, ...sections };
  if (known === null ? await insertMember(claimed) : holdsAll(known, claimed)) return;
  const stored = await Members.findOneAndUpdate(
    filter,
    standing.enrolled
      ? { $set: { ...fields, ...standing }, $setOnInsert: sections }
      : { $set: fields, $setOnInsert: standing },
    { upsert: true, projection: 'uncounted role sectionIds sectionsOnly' },
  ).lean();
  if (stored === null) return;
  if (isRealChange(stored.role, role)) await noteStandingChanged(scope, [personId], new Date());
  // Nobody lifts their own limit by editing a link.
  if (!holdsAll(stored, sections) && !(editable && stored.sectionsOnly))
    await Members.updateOne(filter, { $set: sections });
  // Answers that they gave as a student must now leave the statistics.
  if (uncounted && !stored.uncounted) await noteResponsesChanged(scope);
}

/** Keeps what a launch says of its course and person. */
export async function recordLaunch(
  launch: Launch,
): Promise<{ personId: string; course: Course | null }> {
  const { institutionId, issuer } = launch;
  const personId = personIdOf(institutionId, issuer, launch.person.lmsId);
  const courseId = launch.course && courseIdOf(institutionId, issuer, launch.course.lmsId);
  await admitAfterErasure({ ...launch, courseId, personId });
  if (launch.course === null || courseId === null) return { personId, course: null };
  const scope = { institutionId, courseId };
  const [course, member] = await Promise.all([
    recordCourse(scope, launch, launch.course),
    findMember(scope, personId),
  ]);
  await recordMember(scope, personId, launch, member);
  return { personId, course };
}
