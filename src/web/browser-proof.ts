// A session's address can be copied or logged, so it works only with a secret of the browser that
// launched it. A cookie carries that. Where a frame gets none, a script sends it with each request.
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { parse as parseCookies } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { z } from 'zod';
import { newId } from '../plumbing/ids.js';
import { isSecure } from './policy.js';

export const browserSchema = z.object({
  secret: z.string(),
  /** Set if a script keeps the secret: where the LMS offers to store it. */
  storage: z.object({ target: z.string().nullable(), origin: z.string() }).nullable(),
});
export type BrowserProof = z.infer<typeof browserSchema>;

export const FRAMED: CookieOptions = {
  httpOnly: true,
  secure: true,
  sameSite: 'none',
  partitioned: true,
};

/** The prefix stops another host of the same site from planting the cookie. */
export const cookieName = (name: string): string =>
  `${isSecure() ? '__Host-' : ''}itemwise-${name}`;

export const cookiesOf = (request: Request): Partial<Record<string, string>> =>
  parseCookies(request.headers.cookie ?? '');

const digestOf = (text: string): string => hash('sha256', text);

/** People who share a computer share no secret, and two first launches at once keep one each. */
export const proofCookie = (personId: string, secret: string): string =>
  cookieName(`browser-${digestOf(personId + secret).slice(0, 12)}`);

/** Gives the browser a cookie for this person, unless it has one. It lasts until the browser closes. */
export function proofByCookie(
  request: Request,
  response: Response,
  personId: string,
): BrowserProof {
  for (const [name, secret = ''] of Object.entries(cookiesOf(request)))
    if (name === proofCookie(personId, secret)) return { secret, storage: null };
  const secret = newId();
  // Over plain HTTP most browsers drop a Secure cookie, and only a frame needs one.
  if (!isSecure()) response.cookie(proofCookie(personId, secret), secret, { httpOnly: true });
  response.cookie(proofCookie(personId, secret), secret, FRAMED);
  return { secret, storage: null };
}

/** The name of the header, and of the form's field, in which a script sends the secret. */
export const PROOF = 'itemwise-proof';
const FIRST_FIELD = new RegExp(`${PROOF}(?:=|"\r\n\r\n)(\\w+)`);
const FIRST_FIELD_BYTES = 300;

/** A form sends it first, so that it is found without reading a stranger's upload. */
async function proofInForm(request: Request): Promise<string | undefined> {
  const wanted = Math.min(FIRST_FIELD_BYTES, Number(request.get('content-length') ?? 0));
  if (wanted === 0) return undefined;
  let start: Buffer | null;
  while ((start = request.read(wanted) as Buffer | null) === null) await once(request, 'readable');
  request.unshift(start);
  return FIRST_FIELD.exec(start.toString('latin1'))?.[1];
}

export async function comesFrom(
  request: Request,
  personId: string,
  { secret, storage }: BrowserProof,
): Promise<boolean> {
  const given =
    storage === null
      ? cookiesOf(request)[proofCookie(personId, secret)]
      : (request.get(PROOF) ?? (await proofInForm(request)));
  return given !== undefined && digestOf(given) === digestOf(secret);
}
