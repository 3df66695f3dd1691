import { z } from 'zod';
import { LMS_NAMES, ROLES, type LmsKind } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { seal, unseal } from '../plumbing/secrets.js';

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
  /** The cookie that must come with the token, where the address bar shows it. */
  browser: z.string().nullable(),
  expiresAt: z.number(),
});

/** What a launch proved. It travels sealed in each page's address, so no cookie is needed. */
export type Session = z.infer<typeof sessionSchema>;
export type CourseSession = Session & { courseId: string };

export const BROWSER_COOKIE = 'itemwise-browser';

/** The path below which this session's pages live. */
export function openSession(session: Omit<Session, 'expiresAt'>): string {
  return `/s/${seal('session', { ...session, expiresAt: Date.now() + LIFETIME_MS })}`;
}

export function readSession(token: string, browserCookie: string | undefined): Session {
  const session = unseal('session', token, sessionSchema);
  const again = 'Open Itemwise again from your course. Everything that was saved is still there.';
  if (session === null) throw new Problem('expired', `This address is not valid. ${again}`);
  if (session.expiresAt < Date.now())
    throw new Problem('expired', `This page has expired. ${again}`);
  if (session.browser !== null && session.browser !== browserCookie) {
    throw new Problem('expired', `This address works only in the browser that opened it. ${again}`);
  }
  return session;
}
