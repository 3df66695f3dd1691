import { z } from 'zod';
import { countsInStatistics, isStaff, ROLES } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { readRoster, rosterShowsAllStaff } from '../../lms/gradebook/roster.js';
import { NotSent, type ServiceClient } from '../../lms/service-client.js';
import { loadCourse, type Course } from '../../store/courses.js';
import { erasedAmong } from '../../store/erasures.js';
import { Members, personIdOf } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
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

/** Brings the course's members up to the LMS's roster, so that those who never launched show too. */
export async function syncRoster(
  course: Course,
  client: ServiceClient,
  { addsPeople } = { addsPeople: true },
): Promise<void> {
  if (course.rosterUrl === null) return;
  const scope = inCourse(course);
  const entries = (await readRoster(client, course.rosterUrl).catch(ifNotShared)).map((entry) => ({
    ...entry,
    personId: personIdOf(course.institutionId, course.issuer, entry.lmsId),
  }));
  if (entries.length === 0) return;
  const listed = entries.map(({ personId }) => personId);
  const erased = await erasedAmong('person', listed);
  await Members.bulkWrite(
    entries.map(({ personId, lmsId, name, role }) => ({
      updateOne: {
        filter: { ...scope, personId },
        update: {
          $set: {
            enrolled: true,
            ...(name && { name }),
            ...(!countsInStatistics(role) && { uncounted: true }),
          },
          $setOnInsert: { lmsId, role },
        },
        // Only their own launch brings an erased person back into a course.
        upsert: addsPeople && !erased.has(personId),
      },
    })),
  );
  await Members.updateMany({ ...scope, personId: { $nin: listed } }, { $set: { enrolled: false } });
  if (!rosterShowsAllStaff(course.lms)) return;
  // Or a former assistant would reach this course's keys from the bank of another.
  const notStaff = entries.filter(({ role }) => !isStaff(role)).map(({ personId }) => personId);
  await Members.updateMany(
    { ...scope, personId: { $in: notStaff }, role: { $in: ROLES.filter(isStaff) } },
    { $set: { role: 'student' } },
  );
}
