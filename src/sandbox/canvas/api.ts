import type { Request, RequestHandler, Response } from 'express';
import { bearerOf, fieldsOf, urlOf, withQuery } from '../http.js';
import { callerOf } from '../lti/service-tokens.js';
import { randomHex, Refusal, type Site } from '../site.js';

const IN_FLIGHT_COST = 50;
const REQUEST_COST = 0.02;
const DRAIN_PER_SECOND = 10;
const BIGINT_MARK = randomHex(16);

export const notFound = (): Refusal => {
  const message = 'The specified resource does not exist.';
  return new Refusal(404, message, { errors: [{ message }] });
};

/** Sends a bigint as a bare JSON number, however large, unless the caller asks for string ids. */
export function sendJson(response: Response, body: unknown, type = 'application/json'): void {
  const asStrings = response.req.get('accept')?.includes('application/json+canvas-string-ids');
  const json = JSON.stringify(body, (_, value: unknown) =>
    typeof value === 'bigint' ? `${asStrings ? '' : BIGINT_MARK}${value}` : value,
  );
  response.type(type).send(json.replace(new RegExp(`"${BIGINT_MARK}(\\d+)"`, 'g'), '$1'));
}

/** Gives the page of rows that a request asks for, and sets the Link header. */
export function paged<T>(
  site: Site,
  response: Response,
  rows: T[],
  sizes = { usual: 10, most: 100 },
): T[] {
  const url = urlOf(response.req);
  const query = fieldsOf(response.req);
  const asked = Math.floor(Number(query.per_page ?? query.limit));
  const size = Math.min(asked > 0 ? asked : sizes.usual, sizes.most);
  const current = Math.max(Math.floor(Number(query.page)) || 1, 1);
  const last = Math.max(Math.ceil(rows.length / size), 1);
  const pages = {
    current,
    next: current < last && current + 1,
    prev: current > 1 && current - 1,
    first: 1,
    last: site.settings.lastLink && last,
  };
  const links = Object.entries(pages)
    .filter(([, page]) => page)
    .map(
      ([rel, page]) =>
        `<${withQuery(url, { page: `${page}`, per_page: `${size}` })}>; rel="${rel}"`,
    );
  response.set('Link', links.join(','));
  return rows.slice((current - 1) * size, current * size);
}

export const requireUserAgent: RequestHandler = (request, response, next) => {
  if (request.get('user-agent')) return next();
  response.status(403).type('text').send('You have not provided a valid user agent.');
};

/** A leaky bucket for each API token, and one for all of a tool's LTI calls. */
export function throttle(site: Site): RequestHandler {
  const buckets = new Map<string, { level: number; inFlight: number; drainedAt: number }>();
  const keyOf = (request: Request): string | undefined =>
    callerOf(site, request)?.tool.clientId ?? bearerOf(request);
  return (request, response, next) => {
    const key = keyOf(request);
    if (!key) return next();
    const now = Date.now();
    const bucket = buckets.get(key) ?? { level: 0, inFlight: 0, drainedAt: now };
    buckets.set(key, bucket);
    bucket.level = Math.max(0, bucket.level - ((now - bucket.drainedAt) / 1000) * DRAIN_PER_SECOND);
    bucket.drainedAt = now;
    const remaining = site.settings.rateLimit - bucket.level - bucket.inFlight * IN_FLIGHT_COST;
    response.set('X-Rate-Limit-Remaining', Math.max(remaining, 0).toFixed(4));
    if (remaining < IN_FLIGHT_COST) {
      const status = site.settings.throttleStatus;
      response.status(status).type('text').send(`${status} (Rate Limit Exceeded)\n`);
      return;
    }
    bucket.inFlight++;
    bucket.level += REQUEST_COST;
    response.set('X-Request-Cost', String(REQUEST_COST)).once('close', () => bucket.inFlight--);
    // Work takes a moment, so that requests sent together are in flight together.
    setTimeout(next, 2);
  };
}
