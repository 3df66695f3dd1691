import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { STAFF_ROLES } from '../../domain/launch.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { materialsOverview } from './overview.js';
import { studentVisiblePaths } from './visibility.js';

/** How old a listing may be when a student is pointed to a file on its word. */
const TRUSTED_MS = 5 * 60_000;
const RETRY_MS = 30_000;
const PATIENCE_MS = 3000;

/** False if the LMS would not list the course for any of its staff. */
async function relist(scope: InCourse): Promise<boolean> {
  // Canvas lists files only for somebody who has connected it.
  const staff = { ...inCourse(scope), role: { $in: STAFF_ROLES }, enrolled: true };
  for (const member of await Members.find(staff).lean()) {
    const { needsConsent, faults } = await materialsOverview(member);
    if (!needsConsent && faults.length === 0) return true;
  }
  return false;
}

const listings = new LRUCache<string, boolean, InCourse>({
  max: 10_000,
  ttl: TRUSTED_MS,
  async fetchMethod(_courseId, _stale, { context, options }) {
    const isListed = await relist(context);
    if (!isListed) options.ttl = RETRY_MS;
    return isListed;
  },
});

/**
 * Those of the paths that may be named or quoted to a student now. The LMS is asked first, as a
 * file may have been hidden since it was read. While it does not answer, none may.
 */
export async function citablePaths(scope: InCourse, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const isListed = await Promise.race([
    listings.fetch(scope.courseId, { context: inCourse(scope) }),
    sleep(PATIENCE_MS, false, { ref: false }),
  ]);
  return isListed ? studentVisiblePaths(scope, paths) : new Set();
}
