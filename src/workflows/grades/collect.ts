import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { readColumnPoints } from '../../lms/gradebook/column-points.js';
import { canReadResults, readResults, shows } from '../../lms/gradebook/results.js';
import type { ServiceClient } from '../../lms/service-client.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { writeAll } from '../../store/bulk.js';
import { Courses, loadCourse, type Course } from '../../store/courses.js';
import { gradeKey, Grades, type Grade } from '../../store/grades.js';
import { Links, loadLink } from '../../store/links.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { enqueue } from '../../store/queue.js';
import { serviceClientFor } from '../launch/services.js';
import { queueGrades } from './owe.js';
import { syncRoster } from './roster.js';

export const collectJob = {
  name: 'collect grades',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

/** Reads one column and hands whatever differs from our records to delivery, which decides. */
async function reconcile(
  course: Course,
  client: ServiceClient,
  linkId: string,
  lineItemUrl: string,
): Promise<void> {
  const scope = { ...inCourse(course), linkId };
  const grades = await Grades.find(scope).lean();
  await queueGrades(grades.filter(({ state }) => state === 'refused'));
  if (!canReadResults(course)) return;
  const read = await readResults(client, lineItemUrl);
  if ('refused' in read) {
    // A deleted assignment must not keep the course's other columns from being read.
    if (read.refused) return;
    throw new Problem('upstream', read.reason);
  }

  const points = await readColumnPoints(client, course, lineItemUrl, { afresh: true });
  // No result is ever reported for Student View.
  const members = await Members.find(
    { ...inCourse(course), role: { $ne: 'test-student' } },
    'personId lmsId',
  ).lean();
  const resultOf = new Map(
    members.map(({ personId, lmsId }) => [personId, read.results.get(lmsId)]),
  );
  const differs = ({ state, personId, inGradebook, toldPending, columnPoints }: Grade): boolean => {
    if (state === 'sending' || state === 'refused' || !resultOf.has(personId)) return false;
    if (state === 'held' && !toldPending) return false;
    const result = resultOf.get(personId);
    if (!result) return state === 'delivered' || inGradebook !== null;
    return inGradebook === null || !shows(result, inGradebook) || columnPoints !== points;
  };
  await queueGrades(grades.filter(differs));

  // A teacher may also have graded somebody for whom we have nothing to send.
  const active = new Set(
    grades.filter(({ state }) => state !== 'held').map(({ personId }) => personId),
  );
  const known = new Set(grades.map(({ personId }) => personId));
  const notes = [...resultOf]
    .filter(([personId, result]) => !active.has(personId) && (result || known.has(personId)))
    .map(([personId, result]) => ({
      updateOne: {
        filter: { ...scope, personId },
        update: { $set: { inGradebook: result ? result.score / result.maximum : null } },
        upsert: true,
      },
    }));
  await writeAll(Grades, notes);
}

/** Reads the roster and the gradebook: missing grades are sent again, teachers' edits are noted. */
export async function collectGrades(scope: InCourse): Promise<void> {
  const course = await loadCourse(scope);
  const client = await serviceClientFor(course);
  // Grades can be reconciled for those who launched, whatever is wrong with the roster.
  const [roster] = await Promise.allSettled([syncRoster(course, client)]);
  for (const { id, lineItemUrl } of await Links.find(inCourse(course)).lean()) {
    if (lineItemUrl !== null) await reconcile(course, client, id, lineItemUrl);
  }
  await Courses.updateOne(inCourse(course), { $set: { collectedAt: new Date() } });
  if (roster.status === 'rejected') throw roster.reason;
}

/** Queues a collection, unless one was asked for within the given time. */
export async function requestCollection(scope: InCourse, unlessWithinMs = 0): Promise<void> {
  const now = Date.now();
  const { matchedCount } = await Courses.updateOne(
    {
      ...inCourse(scope),
      collectionRequestedAt: { $not: { $gt: new Date(now - unlessWithinMs) } },
    },
    { $set: { collectionRequestedAt: new Date(now) } },
  );
  if (matchedCount === 1) await enqueue(collectJob, inCourse(scope));
}

/** Sends a grade again. What a teacher did in the gradebook is undone only if the page showed it. */
export async function sendAgain(
  actor: Actor,
  linkId: string,
  personId: string,
  { replacing, wasCleared }: { replacing: number | null; wasCleared: boolean },
): Promise<void> {
  const { quizId } = await loadLink(actor, linkId);
  const key = gradeKey({ ...actor, linkId, personId });
  if (!(await Grades.exists(key)))
    throw new Problem('not-found', 'This student has no grade to send.');
  const summary =
    replacing === null
      ? "Had Itemwise's grade sent to the gradebook again."
      : "Replaced a gradebook edit with Itemwise's grade.";
  await updateWithHistory(historyEntry(actor, quizId, summary, personId), Grades, key, {
    ...(replacing !== null && { $addToSet: { sentScores: replacing } }),
    $set: { requested: true, ...(wasCleared && { wasGraded: false }) },
  });
  await queueGrades([key]);
}
