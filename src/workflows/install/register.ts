import type { Platform } from '../../domain/platform.js';
import { Problem } from '../../domain/problem.js';
import { testContentAccess } from '../../lms/content/check-access.js';
import { registeredOrigins } from '../../lms/launch/frame-origins.js';
import { platformIdOf } from '../../lms/launch/login.js';
import { profileOf } from '../../lms/profiles/index.js';
import type { Credentials } from '../../lms/profiles/profile.js';
import { derivedId } from '../../plumbing/ids.js';
import { Courses } from '../../store/courses.js';
import { Institutions } from '../../store/institutions.js';
import { ACROSS_INSTITUTIONS, isDuplicateKey } from '../../store/model.js';
import {
  forgetCachedRegistrations,
  openContentAccess,
  Registrations,
  sealContentAccess,
  type Registration,
} from '../../store/registrations.js';

export interface PlatformDetails extends Platform, Credentials {
  institution: { id: string; name: string };
  /** Canvas names none until the first launch. */
  deploymentId?: string;
  siteGuid?: string;
}

/** Changes a registration, and approves a deployment for it if one is given. */
export async function updateRegistration(
  { institutionId, id }: Pick<Registration, 'institutionId' | 'id'>,
  changes: Partial<Registration>,
  { deploymentId, upsert = false }: { deploymentId?: string; upsert?: boolean } = {},
): Promise<Registration> {
  try {
    return await Registrations.findOneAndUpdate(
      { institutionId, id },
      { $set: changes, ...(deploymentId && { $addToSet: { deploymentIds: deploymentId } }) },
      { upsert, returnDocument: 'after' },
    )
      .orFail()
      .lean();
  } catch (error) {
    if (!isDuplicateKey(error)) throw error;
    throw new Problem(
      'conflict',
      `Deployment ${deploymentId} belongs to another institution. "itemwise institutions" shows which.`,
    );
  } finally {
    forgetCachedRegistrations();
  }
}

/** Under another institution's name, a site would lose sight of all its quizzes and grades. */
export async function refuseIfTaken(institutionId: string, apiBaseUrl: string): Promise<void> {
  const owners = await Registrations.find({ apiBaseUrl }, null, ACROSS_INSTITUTIONS).lean();
  if (owners.length > 0 && owners.every((owner) => owner.institutionId !== institutionId)) {
    throw new Problem(
      'conflict',
      `${apiBaseUrl} is already registered under another name. To keep its quizzes and grades, whoever runs Itemwise must use the name that "itemwise institutions" shows.`,
    );
  }
}

/** A copy of a self-hosted Canvas has the original's issuer and client id, and would replace it. */
export async function refuseIfTwin(
  institutionId: string,
  platform: Platform,
  replacedId?: string,
): Promise<void> {
  const { issuer, clientId, jwksUrl } = platform;
  const twin = await Registrations.findOne({ institutionId, issuer, clientId }).lean();
  if (twin && twin.id !== replacedId && twin.jwksUrl !== jwksUrl) {
    throw new Problem(
      'conflict',
      `This would replace ${twin.apiBaseUrl}, which has the same issuer and client id. A second site, such as a test copy, needs an invitation for another institution. If the site has moved, whoever runs Itemwise can change it with "itemwise register".`,
    );
  }
}

/** The registration that standard details stand for. A self-hosted Canvas may have its own issuer. */
export async function registrationLike(
  institutionId: string,
  { lms, clientId, issuer }: Platform,
): Promise<Registration | undefined> {
  const { isSharedIssuer } = profileOf(lms);
  const stored = await Registrations.find({ institutionId, lms, clientId }).lean();
  return (
    stored.find((each) => each.issuer === issuer) ??
    stored.find((each) => isSharedIssuer(issuer) && !isSharedIssuer(each.issuer))
  );
}

/**
 * Adds a registration, or updates the institution's one for that client id. Courses and people
 * belong to the institution, so they outlast it, and a new key inherits the content credentials.
 */
export async function registerPlatform(details: PlatformDetails): Promise<Registration> {
  const { institution, lms, issuer, clientId, authUrl, tokenUrl, jwksUrl, siteGuid } = details;
  const institutionId = institution.id;
  const apiBaseUrl = details.apiBaseUrl.replace(/\/+$/, '');
  const platform = { lms, issuer, clientId, authUrl, tokenUrl, jwksUrl, apiBaseUrl };
  const access = profileOf(lms).content.accessFrom(apiBaseUrl, details);
  const earlier = await Registrations.findOne({
    institutionId,
    apiBaseUrl,
    content: { $ne: null },
  });
  await Institutions.updateOne(
    { id: institutionId },
    { $setOnInsert: { name: institution.name } },
    { upsert: true },
  );
  return updateRegistration(
    { institutionId, id: derivedId('registration', institutionId, issuer, clientId) },
    {
      ...platform,
      ...(siteGuid && { siteGuid }),
      platformId: platformIdOf(platform),
      origins: registeredOrigins(platform),
      content: access ? sealContentAccess(access) : (earlier?.content ?? null),
      registeredAt: new Date(),
    },
    { deploymentId: details.deploymentId, upsert: true },
  );
}

export function approveDeployment(
  registration: Registration,
  deploymentId: string,
): Promise<Registration> {
  return updateRegistration(registration, {}, { deploymentId });
}

/** Credentials take the place of others only once they have been seen to work. */
export async function saveCredentials(
  registration: Registration,
  credentials: Credentials,
): Promise<void> {
  const { content } = profileOf(registration.lms);
  const access = content.accessFrom(registration.apiBaseUrl, credentials);
  const fault = access && openContentAccess(registration) && (await testContentAccess(access));
  if (fault) {
    throw new Problem(
      'invalid',
      `The new ${content.credential} failed its test, so the earlier one is kept. ${fault}`,
    );
  }
  await updateRegistration(registration, { content: access ? sealContentAccess(access) : null });
}

/** Refuses its launches from now on. Its institution keeps every course, quiz and grade. */
export async function unregister({ institutionId, id }: Registration): Promise<void> {
  await Registrations.deleteOne({ institutionId, id });
  forgetCachedRegistrations();
}

/** Whether any course depends on it. Until one does, its details can change freely. */
export async function isInUse({ institutionId, id }: Registration): Promise<boolean> {
  return (await Courses.exists({ institutionId, registrationId: id })) !== null;
}
