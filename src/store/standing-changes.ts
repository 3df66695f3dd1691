import { LRUCache } from 'lru-cache';
import { Members } from './members.js';
import { inCourse, type InCourse } from './model.js';

/** Every process knows of a change within this time. */
const NOTICE_MS = 2000;

const byCourse = new LRUCache<string, Map<string, number>, InCourse>({
  max: 5000,
  ttl: NOTICE_MS,
  ignoreFetchAbort: true,
  fetchMethod: async (_courseId, _stale, { context }) => {
    const filter = { ...context, standingChangedAt: { $type: 'date' } } as const;
    const members = await Members.find(filter, 'personId standingChangedAt').lean();
    return new Map(members.map((one) => [one.personId, one.standingChangedAt!.getTime()]));
  },
});

/**
 * When a person last left the course or changed role in it, or 0. Every request asks, so a whole
 * class shares one read.
 */
export async function standingChangedAt(scope: InCourse, personId: string): Promise<number> {
  const changes = await byCourse.forceFetch(scope.courseId, { context: inCourse(scope) });
  return changes.get(personId) ?? 0;
}

/** Ends the sessions that these people opened before the given time. */
export async function noteStandingChanged(
  scope: InCourse,
  personIds: string[],
  at: Date,
): Promise<void> {
  if (personIds.length === 0) return;
  await Members.updateMany(
    { ...inCourse(scope), personId: { $in: personIds } },
    { $max: { standingChangedAt: at } },
  );
  byCourse.delete(scope.courseId);
}
