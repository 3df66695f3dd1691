import { LRUCache } from 'lru-cache';
import { contentAccess, type ContentAccess } from '../domain/content-access.js';
import type { Platform } from '../domain/platform.js';
import { Problem } from '../domain/problem.js';
import { seal, unseal } from '../plumbing/secrets.js';
import type { Course } from './courses.js';
import { ACROSS_INSTITUTIONS, defineOwnedModel, optionalText, text, type Owned } from './model.js';

/**
 * One institution's use of an LMS's key. Schools that share a Canvas key each have their own
 * record, so none can change another's, and the deployment says whose a launch is.
 */
export interface Registration extends Owned, Platform {
  id: string;
  /** Shared by the records of one key on one LMS. */
  platformId: string;
  /** The approved deployments. */
  deploymentIds: string[];
  /** Canvas's name for the school's root account, if it gave one when registering. */
  siteGuid: string | null;
  /** Who may frame a login or a refusal: the registered origins, and those that launches named. */
  origins: string[];
  /** A sealed `ContentAccess`. */
  content: string | null;
  registeredAt: Date;
}

export const Registrations = defineOwnedModel<Registration>(
  'registrations',
  {
    id: text,
    platformId: text,
    lms: text,
    issuer: text,
    clientId: text,
    authUrl: text,
    tokenUrl: text,
    jwksUrl: text,
    apiBaseUrl: text,
    deploymentIds: [String],
    siteGuid: optionalText,
    origins: [String],
    content: optionalText,
    registeredAt: Date,
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ issuer: 1 }],
    [{ origins: 1 }],
    [
      { platformId: 1, deploymentIds: 1 },
      { unique: true, partialFilterExpression: { deploymentIds: { $type: 'string' } } },
    ],
  ],
);

const REMEMBERED_MS = 10_000;

const byIssuer = new LRUCache<string, Registration[]>({
  max: 1000,
  ttl: REMEMBERED_MS,
  ignoreFetchAbort: true,
  fetchMethod: (issuer) =>
    Registrations.find({ issuer }, null, ACROSS_INSTITUTIONS).sort({ registeredAt: -1 }).lean(),
});

const allOrigins = new LRUCache<'all', Set<string>>({
  max: 1,
  ttl: REMEMBERED_MS,
  ignoreFetchAbort: true,
  fetchMethod: async () =>
    new Set(await Registrations.distinct('origins').setOptions(ACROSS_INSTITUTIONS)),
});

export const isLmsOrigin = async (origin: string): Promise<boolean> =>
  (await allOrigins.forceFetch('all')).has(origin);

/** Call after a write. Other processes see an addition at once, and other changes in seconds. */
export function forgetCachedRegistrations(): void {
  byIssuer.clear();
  allOrigins.clear();
}

/** An issuer's registrations that pass a test, newest first, from memory if any there do. */
export async function findRegistrations(
  issuer: string,
  wanted: (registration: Registration) => boolean,
): Promise<Registration[]> {
  const found = (await byIssuer.forceFetch(issuer)).filter(wanted);
  if (found.length > 0) return found;
  return (await byIssuer.forceFetch(issuer, { forceRefresh: true })).filter(wanted);
}

type Registered = Pick<Course, 'institutionId' | 'registrationId' | 'issuer'>;

/** The registration through which a course was last opened. */
export async function registrationOf(course: Registered): Promise<Registration> {
  const [registration] = await findRegistrations(
    course.issuer,
    ({ institutionId, id }) =>
      institutionId === course.institutionId && id === course.registrationId,
  );
  if (registration) return registration;
  throw new Problem(
    'conflict',
    'The LMS registration that this course used has been removed. Open Itemwise from the course to reconnect it.',
  );
}

export const sealContentAccess = (access: ContentAccess): string => seal('content access', access);

/** Credentials count only for the address that they were given for. */
export function openContentAccess({ content, apiBaseUrl }: Registration): ContentAccess | null {
  const access = content === null ? null : unseal('content access', content, contentAccess);
  return access?.baseUrl === apiBaseUrl ? access : null;
}

/** How to read a course's content, or null until an administrator has set that up. */
export async function contentAccessOf(course: Registered): Promise<ContentAccess | null> {
  const { institutionId, registrationId: id } = course;
  const registration = await Registrations.findOne({ institutionId, id }).lean();
  return registration && openContentAccess(registration);
}

/** Newest first. */
export const registrationsIn = (institutionId: string): Promise<Registration[]> =>
  Registrations.find({ institutionId }).sort({ registeredAt: -1 }).lean();
