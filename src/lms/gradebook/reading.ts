import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import type { HttpReply } from '../../plumbing/http.js';
import { nextPageUrl } from '../paging.js';
import type { ServiceClient } from '../service-client.js';
import { failureOf, succeeded, type Failure } from './failures.js';

/** At Canvas's 50 rows a page, enough for 100,000 people. */
const MOST_PAGES = 2000;

/** A long list would seldom end if one passing fault sent it back to its first page. */
const RETRIES_A_PAGE = 4;

export interface Service<T> {
  scope: string;
  /** Moodle refuses any other Accept header. */
  mediaType: string;
  page: z.ZodType<T[]>;
}

/** Moodle's service addresses carry a query, so the path is extended in front of it. */
export function below(lineItemUrl: string, path: 'scores' | 'results'): URL {
  const url = new URL(lineItemUrl);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/${path}`;
  return url;
}

function rowsOf<T>(service: Service<T>, reply: HttpReply): T[] {
  try {
    return service.page.parse(JSON.parse(reply.body.toString()));
  } catch (cause) {
    throw new Problem('upstream', 'The LMS sent an answer that Itemwise cannot read.', { cause });
  }
}

async function fetchPage(
  client: ServiceClient,
  service: Service<unknown>,
  url: string,
  retries: number,
): Promise<HttpReply> {
  const ask = (): Promise<HttpReply> =>
    client.request(url, service.scope, { headers: { accept: service.mediaType } });
  for (let retry = 1; retry <= retries; retry++) {
    const reply = await ask().catch(() => null);
    if (reply && (succeeded(reply) || failureOf(client.lms, reply).refused)) return reply;
    await sleep(250 * retry);
  }
  return ask();
}

/** Every row of a service's list. It never asks for a page size: that makes Moodle fail. */
export async function readAll<T>(
  client: ServiceClient,
  service: Service<T>,
  first: string,
): Promise<{ rows: T[] } | Failure> {
  const rows: T[][] = [];
  for (let url: string | null = first; url !== null;) {
    if (rows.length === MOST_PAGES)
      throw new Problem('upstream', 'The LMS sent pages without end.');
    const reply = await fetchPage(client, service, url, rows.length === 0 ? 0 : RETRIES_A_PAGE);
    if (!succeeded(reply)) return failureOf(client.lms, reply);
    rows.push(rowsOf(service, reply));
    url = nextPageUrl(reply);
  }
  return { rows: rows.flat() };
}

/** `readAll` for callers that have no use for a failure but to report it. */
export async function readAllOrThrow<T>(
  client: ServiceClient,
  service: Service<T>,
  url: string,
): Promise<T[]> {
  const read = await readAll(client, service, url);
  if ('refused' in read) throw new Problem(read.refused ? 'forbidden' : 'upstream', read.reason);
  return read.rows;
}
