import { z } from 'zod';
import { LMS_NAMES, ROLES, type LmsKind } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';

import { rosterShowsAllStaff } from '../lms/gradebook/roster.js';
import { seal, unseal } from '../plumbing/secrets.js';
import { standingChangedAt } from '../store/standing-changes.js';
import { refuseErased } from '../workflows/privacy/after-erasure.js';
import { browserSchema } from './browser-proof.js';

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
  /** The secret that must come with the token. */
  browser: browserSchema,
  openedAt: z.number(),
  expiresAt: z.number(),
});

/** What a launch proved. It travels sealed in each page's address, so two tabs never mix. */
export type Session = z.infer<typeof sessionSchema>;
export type CourseSession = Session & { courseId: string };

/** Gives the path below which a new session's pages live. */
export const openSession = (claims: Omit<Session, 'openedAt' | 'expiresAt'>): string =>
  `/s/${seal('session', { ...claims, openedAt: Date.now(), expiresAt: Date.now() + LIFETIME_MS })}`;

export const ended = (cause: string): Problem =>
  new Problem(
    'expired',
    `${cause} Open Itemwise again from your course. Everything that was saved is still there.`,
  );

/** The session in a token. It counts only once it has passed `comesFrom` and `refuseEnded`. */
export function readSession(token: string): Session {
  const session = unseal('session', token, sessionSchema);
  if (session === null) throw ended('This address is not valid.');
  return session;
}

async function hasLostPlace({ courseId, ...session }: Session): Promise<boolean> {
  // Where the roster leaves some staff out, an administrator needs no place on it.
  if (courseId === null || (session.isAdmin && !rosterShowsAllStaff(session.lms))) return false;
  return (await standingChangedAt({ ...session, courseId }, session.personId)) > session.openedAt;
}

export async function refuseEnded(session: Session): Promise<void> {
  const { openedAt, expiresAt } = session;
  if (expiresAt < Date.now()) throw ended('This page has expired.');
  await refuseErased(session, openedAt);
  if (await hasLostPlace(session)) throw ended('Your place in this course has changed.');
}
