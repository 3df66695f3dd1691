// Every form that posts carries a stamp: which showing of which page it came from.
import { z } from 'zod';
import { newId } from '../../plumbing/ids.js';

export const STAMP = 'sentFrom';

const stamped = z.object({ [STAMP]: z.string().regex(/^\w+ /) });

/** `page` is a path and query below the session's base. */
export const newStamp = (page: string): string => `${newId()} ${page}`;

/** The page that a posted form came from, or null if it has no stamp. */
export function stampIn(body: unknown): string | null {
  return stamped.safeParse(body).data?.[STAMP].replace(/^\w+ /, '') ?? null;
}
