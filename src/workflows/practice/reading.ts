// Where a student can read about a question, if its file is open to them.
import { LRUCache } from 'lru-cache';
import type { ItemVersion } from '../../domain/item.js';
import type { Citation } from '../../domain/passage.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { citablePaths } from '../materials/citing.js';
import type { Pool } from './pool.js';

const citable = new LRUCache<Pool, Set<string>, InCourse>({
  max: 200,
  // Short beside the minutes for which the LMS's listing is trusted.
  ttl: 10_000,
  ttlAutopurge: true,
  ignoreFetchAbort: true,
  fetchMethod({ offered }, _stale, { context }) {
    const paths = [...offered.values()].flatMap(({ outline }) => outline.path ?? []);
    return citablePaths(context, [...new Set(paths)]);
  },
});

export async function readingFor(
  scope: InCourse,
  pool: Pool,
  { source }: ItemVersion,
): Promise<Citation | null> {
  if (source === null) return null;
  const paths = await citable.forceFetch(pool, { context: inCourse(scope) });
  return paths.has(source.path) ? source : null;
}
