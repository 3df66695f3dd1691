import { z } from 'zod';
import { countsInStatistics, isStaff, type Role } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { mapInTurns } from '../../domain/turns.js';
import { readRoster, rosterShowsAllStaff } from '../../lms/gradebook/roster.js';
import { NotSent, type ServiceClient } from '../../lms/service-client.js';
import { writeAll } from '../../store/bulk.js';
import { loadCourse, type Course } from '../../store/courses.js';
import { erasedAmong } from '../../store/erasures.js';
import { Members, personIdOf, type Member } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { noteStandingChanged } from '../../store/standing-changes.js';
import { serviceClientFor } from '../launch/services.js';

export const staffJob = {
  name: 'check who still teaches',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

/** For a course with no answers, whose students need not be stored but whose staff can change. */
export async function checkStaff(scope: InCourse): Promise<void> {
  const course = await loadCourse(scope);
  await syncRoster(course, await serviceClientFor(course), { addsPeople: false });
}

/** Where the LMS does not share the roster, launches alone say who is in the course. */
function ifNotShared(error: unknown): [] {
  if (error instanceof NotSent || (error instanceof Problem && error.kind === 'forbidden'))
    return [];
  throw error;
}

/** Whether a roster that lists a member in this role, or as `none`, shows them removed or changed. */
function hasChanged(
  { role, enrolled, listedAs }: Pick<Member, 'role' | 'enrolled' | 'listedAs'>,
  listed: Role,
  showsAllStaff: boolean,
): boolean {
  if (role === listed) return false;
  if (listedAs !== null && listedAs !== 'none' && listedAs !== listed) return true;
  if (role === 'test-student' || role === 'none') return false;
  if (listed !== 'none') return showsAllStaff;
  // Staff who launch again though the roster leaves them out are its managers.
  return listedAs === null || (enrolled && (showsAllStaff || !isStaff(role)));
}

/** Brings the course's members up to the LMS's roster, so that those who never launched show too. */
export async function syncRoster(
  course: Course,
  client: ServiceClient,
  { addsPeople } = { addsPeople: true },
): Promise<void> {
  if (course.rosterUrl === null) return;
  const scope = inCourse(course);
  const readAt = new Date();
  const roster = await readRoster(client, course, course.rosterUrl).catch(ifNotShared);
  const entries = await mapInTurns(roster, (entry) => ({
    ...entry,
    personId: personIdOf(course.institutionId, course.issuer, entry.lmsId),
  }));
  if (entries.length === 0) return;
  const listed = entries.map(({ personId }) => personId);
  const erased = await erasedAmong('person', listed);
  const roles = new Map(entries.map(({ personId, role }) => [personId, role]));
  const members = await Members.find(scope, 'personId role enrolled listedAs').lean();
  const changed = new Set(
    members
      .filter((one) =>
        hasChanged(one, roles.get(one.personId) ?? 'none', rosterShowsAllStaff(course.lms)),
      )
      .map(({ personId }) => personId),
  );
  // First, since the writes that follow remove the difference.
  await noteStandingChanged(scope, [...changed], readAt);
  await writeAll(
    Members,
    entries.map(({ personId, lmsId, name, role, sections }) => ({
      updateOne: {
        filter: { ...scope, personId },
        update: {
          $set: {
            enrolled: true,
            listedAs: role,
            ...sections,
            ...(name && { name }),
            ...(!countsInStatistics(role) && { uncounted: true }),
            ...(changed.has(personId) && { role }),
          },
          $setOnInsert: { lmsId, ...(!changed.has(personId) && { role }) },
        },
        // Only their own launch brings an erased person back into a course.
        upsert: addsPeople && !erased.has(personId),
      },
    })),
  );
  await Members.updateMany(
    { ...scope, personId: { $nin: listed } },
    { $set: { enrolled: false, listedAs: 'none' } },
  );
}
