import { z } from 'zod';
import type { LaunchCourse } from '../../domain/launch.js';
import { SCOPES } from '../scopes.js';
import type { ServiceClient } from '../service-client.js';
import type { Failure } from './failures.js';
import { below, readAll } from './reading.js';

/** A grade as the gradebook shows it, teachers' edits included. */
export interface Result {
  score: number;
  maximum: number;
}

const RESULTS = {
  scope: SCOPES.results,
  mediaType: 'application/vnd.ims.lis.v2.resultcontainer+json',
  page: z.array(
    z.object({
      userId: z.coerce.string(),
      resultScore: z.coerce.number().nullish(),
      resultMaximum: z.coerce.number().nullish(),
    }),
  ),
};

/** An administrator can take this scope away. */
export function canReadResults({ scopes }: Pick<LaunchCourse, 'scopes'>): boolean {
  return scopes.includes(SCOPES.results);
}

/** The results of one column, or just one, by LMS id. Null is an entry that holds no grade. */
export async function readResults(
  client: ServiceClient,
  lineItemUrl: string,
  lmsUserId?: string,
): Promise<{ results: Map<string, Result | null> } | Failure> {
  const url = below(lineItemUrl, 'results');
  if (lmsUserId !== undefined) url.searchParams.set('user_id', lmsUserId);
  const read = await readAll(client, RESULTS, url.href);
  if ('refused' in read) return read;
  const results = new Map<string, Result | null>();
  for (const { userId, resultScore: score, resultMaximum } of read.rows) {
    results.set(userId, typeof score === 'number' ? { score, maximum: resultMaximum || 1 } : null);
  }
  return { results };
}

/** Whether a result is this share of its column, allowing for a gradebook's two decimals. */
export function shows({ score, maximum }: Result, share: number): boolean {
  return Math.abs(score - share * maximum) <= 0.0051;
}
