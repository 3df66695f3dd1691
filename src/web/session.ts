import { parse as parseCookies } from 'cookie';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { LMS_NAMES, ROLES, type LmsKind } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { newId } from '../plumbing/ids.js';
import { seal, unseal } from '../plumbing/secrets.js';
import { refuseErased } from '../workflows/privacy/after-erasure.js';
import { isSecure } from './policy.js';

const LIFETIME_MS = 8 * 3600_000;

const moment = z.coerce.date().nullable();

const sessionSchema = z.object({
  institutionId: z.string(),
  courseId: z.string().nullable(),
  personId: z.string(),
  role: z.enum(ROLES),
  isAdmin: z.boolean(),
  masquerading: z.boolean(),
  lms: z.enum(Object.keys(LMS_NAMES) as LmsKind[]),
  timeZone: z.string(),
  /** The assignment that was launched, with the limits the LMS set for this person. */
  link: z
    .object({
      id: z.string(),
      limits: z.object({
        opensAt: moment,
        dueAt: moment,
        closesAt: moment,
        attempts: z.number().nullable(),
      }),
    })
    .nullable(),
  /** The Deep Linking request that the LMS is waiting on. */
  ticket: z.string().nullable(),
  frameOrigins: z.array(z.string()),
  /** The cookie that must come with the token, where the address bar shows it. */
  browser: z.string().nullable(),
  expiresAt: z.number(),
});

/** What a launch proved. It travels sealed in each page's address, so no cookie is needed. */
export type Session = z.infer<typeof sessionSchema>;
export type CourseSession = Session & { courseId: string };

const BROWSER_COOKIE = 'itemwise-browser';

/**
 * Gives the path below which a new session's pages live. In a window of its own that path shows in
 * the address bar, where it can be projected or pasted, so there it works only with a cookie.
 */
export function openSession(
  request: Request,
  response: Response,
  claims: Omit<Session, 'browser' | 'expiresAt'>,
): string {
  const browser = request.get('sec-fetch-dest') === 'document' ? newId() : null;
  const base = `/s/${seal('session', { ...claims, browser, expiresAt: Date.now() + LIFETIME_MS })}`;
  if (browser !== null) {
    const scope = { path: base, maxAge: LIFETIME_MS, sameSite: 'lax', httpOnly: true } as const;
    response.cookie(BROWSER_COOKIE, browser, { ...scope, secure: isSecure() });
  }
  return base;
}

const ended = (cause: string): Problem =>
  new Problem(
    'expired',
    `${cause} Open Itemwise again from your course. Everything that was saved is still there.`,
  );

/** The session in a token. It counts only once it has passed `refuseEnded`. */
export function readSession(token: string): Session {
  const session = unseal('session', token, sessionSchema);
  if (session === null) throw ended('This address is not valid.');
  return session;
}

export async function refuseEnded(session: Session, { headers }: Request): Promise<void> {
  const { browser, expiresAt } = session;
  if (expiresAt < Date.now()) throw ended('This page has expired.');
  if (browser !== null && browser !== parseCookies(headers.cookie ?? '')[BROWSER_COOKIE])
    throw ended('This address works only in the browser that opened it.');
  await refuseErased(session, expiresAt - LIFETIME_MS);
}
