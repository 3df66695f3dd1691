import type { Response } from 'express';

/** A redirect without the page that Express would negotiate and write, and no browser shows. */
export function seeOther(response: Response, address: string): void {
  response.status(303).location(address).end();
}
