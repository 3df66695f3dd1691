import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { LaunchCourse } from '../../domain/launch.js';
import { profileOf } from '../profiles/index.js';
import { SCOPES } from '../scopes.js';
import type { ServiceClient } from '../service-client.js';
import { readAllOrThrow } from './reading.js';

const POINTS = {
  scope: SCOPES.readLineItems,
  mediaType: 'application/vnd.ims.lis.v2.lineitem+json',
  page: z.object({ scoreMaximum: z.coerce.number() }).transform((item) => [item.scoreMaximum]),
};

// A class's grades come together, and share one reading.
const lately = new LRUCache<string, number>({ max: 5000, ttl: 5000 });

/** What a column is worth, where a change to that leaves its grades as they were. Else null. */
export async function readColumnPoints(
  client: ServiceClient,
  { scopes }: Pick<LaunchCourse, 'scopes'>,
  lineItemUrl: string,
  { afresh }: { afresh: boolean },
): Promise<number | null> {
  if (profileOf(client.lms).rescalesGrades || !scopes.includes(POINTS.scope)) return null;
  const known = afresh ? undefined : lately.get(lineItemUrl);
  if (known !== undefined) return known;
  const [points = 0] = await readAllOrThrow(client, POINTS, lineItemUrl);
  lately.set(lineItemUrl, points);
  return points;
}
