import type { ErrorRequestHandler, Request, Response } from 'express';
import { Refusal } from './site.js';

/** The query and form fields that have one text value each. */
export function fieldsOf(request: Request): Partial<Record<string, string>> {
  const all = { ...request.query, ...(request.body as object | undefined) };
  return Object.fromEntries(
    Object.entries(all).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

export const urlOf = (request: Request): URL =>
  new URL(`http://${request.get('host')}${request.originalUrl}`);

export const bearerOf = (request: Request): string | undefined =>
  /^Bearer (\S+)$/i.exec(request.get('authorization') ?? '')?.[1];

export function withQuery(url: string | URL, query: Record<string, string | undefined>): string {
  const result = new URL(url);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) result.searchParams.set(name, value);
  }
  return result.href;
}

/** Undefined when the text is not JSON. */
export function parseJson(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}

/** Error middleware that words each Refusal as one API does. */
export const onRefusal =
  (send: (refusal: Refusal, response: Response, request: Request) => void): ErrorRequestHandler =>
  (error, request, response, next) => {
    if (error instanceof Refusal) send(error, response.status(error.status), request);
    else next(error);
  };

/** An ISO 8601 time in whole seconds. */
export const isoSeconds = (time: string | number, zone = 'Z'): string =>
  new Date(time).toISOString().replace(/\.\d+Z$/, zone);

export const unixSeconds = (time: string | number = Date.now()): number =>
  Math.floor(new Date(time).getTime() / 1000);
