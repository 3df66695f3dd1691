import type { Request } from 'express';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { LMS_NAMES, ROLES, type LmsKind } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';

import { rosterShowsAllStaff } from '../lms/gradebook/roster.js';
import { seal, unseal } from '../plumbing/secrets.js';
import { standingChangedAt } from '../store/standing-changes.js';
import { refuseErased } from '../workflows/privacy/after-erasure.js';
import { outlastsSession } from '../workflows/taking/outlast.js';
import { browserSchema } from './browser-proof.js';
import { renewedUntil } from './renewal.js';

export const LIFETIME_MS = 8 * 3600_000;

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

export const ended = (cause: string): Problem =>
  new Problem(
    'expired',
    `${cause} Open Itemwise again from your course. Everything that was saved is still there.`,
  );

/** Every save brings the same token. Requests share the session, and must not change it. */
const unsealed = new LRUCache<string, Session>({
  max: 10_000,
  ttl: 2 * 60_000,
  ttlAutopurge: true,
  memoMethod(token) {
    const session = unseal('session', token, sessionSchema);
    if (session === null) throw ended('This address is not valid.');
    return session;
  },
});

/** Gives the path below which a new session's pages live. */
export function openSession(claims: Omit<Session, 'openedAt' | 'expiresAt'>): string {
  const session = { ...claims, openedAt: Date.now(), expiresAt: Date.now() + LIFETIME_MS };
  const token = seal('session', session);
  unsealed.set(token, session);
  return `/s/${token}`;
}

/** The session in a token. It counts only once it has passed `comesFrom`, `hasExpired` and `refuseEnded`. */
export const readSession = (token: string): Session => unsealed.memo(token);

async function hasLostPlace({ courseId, ...session }: Session): Promise<boolean> {
  // Where the roster leaves some staff out, an administrator needs no place on it.
  if (courseId === null || (session.isAdmin && !rosterShowsAllStaff(session.lms))) return false;
  return (await standingChangedAt({ ...session, courseId }, session.personId)) > session.openedAt;
}

/** Whether what the LMS said at launch, such as its dates, can be taken for the present. */
export const isJustLaunched = ({ openedAt }: Session): boolean => Date.now() - openedAt < 30_000;

/** An attempt's own pages last as long as it does. */
export async function hasExpired(session: Session, request: Request): Promise<boolean> {
  const { courseId, link, expiresAt } = session;
  if (expiresAt >= Date.now() || renewedUntil(request, session) >= Date.now()) return false;
  const attemptId = /^\/take\/(\w+)/.exec(request.path)?.[1];
  if (attemptId === undefined || courseId === null || link === null) return true;
  return !(await outlastsSession({ ...session, courseId, link }, attemptId, expiresAt));
}

export async function refuseEnded(session: Session): Promise<void> {
  await refuseErased(session, session.openedAt);
  if (await hasLostPlace(session)) throw ended('Your place in this course has changed.');
}
