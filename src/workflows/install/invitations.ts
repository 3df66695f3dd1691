import { randomBytes } from 'node:crypto';
import { messageOf, Problem } from '../../domain/problem.js';
import { discoverSite, requestRegistration } from '../../lms/install/dynamic-registration.js';
import type { RegistrationOffer } from '../../lms/install/openid.js';
import { downloadKeys } from '../../lms/launch/platform-keys.js';
import { derivedId } from '../../plumbing/ids.js';
import { Invitations, type Invitation } from '../../store/invitations.js';
import { inTurn } from '../../store/leases.js';
import { ACROSS_INSTITUTIONS } from '../../store/model.js';
import { Registrations, type Registration } from '../../store/registrations.js';
import {
  isInUse,
  refuseIfTaken,
  refuseIfTwin,
  registerPlatform,
  registrationLike,
  unregister,
  updateRegistration,
  type PlatformDetails,
} from './register.js';

export const INVITATION_DAYS = 14;

/** The LMS keeps the registration address, so that must not lead back to the set-up page. */
export const registrationCodeOf = (token: string): string => derivedId('registration code', token);

const idOf = (code: string): string => derivedId('invitation', code);

/** Gives the secret of a new invitation's set-up page. */
export async function invite(institution: { id: string; name: string }): Promise<string> {
  const token = randomBytes(24).toString('base64url');
  await Invitations.create({
    id: idOf(registrationCodeOf(token)),
    institutionId: institution.id,
    institutionName: institution.name,
    expiresAt: new Date(Date.now() + INVITATION_DAYS * 24 * 3600_000),
  });
  return token;
}

export async function loadInvitation(code: string): Promise<Invitation> {
  const filter = { id: idOf(code), expiresAt: { $gt: new Date() } };
  const invitation = await Invitations.findOne(filter, null, ACROSS_INSTITUTIONS).lean();
  if (invitation) return invitation;
  throw new Problem(
    'not-found',
    'This invitation has expired, or its address was cut short. Ask whoever runs Itemwise for a new one.',
  );
}

type Details = Omit<PlatformDetails, 'institution'>;

/** Spends an invitation on one registration. If that fails, it can be used again. */
async function redeem(
  { id, institutionId, institutionName: name }: Invitation,
  details: () => Promise<Details>,
): Promise<Registration> {
  const filter = { institutionId, id };
  const claim = await Invitations.updateOne({ ...filter, usedAt: null }, { usedAt: new Date() });
  if (claim.modifiedCount === 0) {
    throw new Problem(
      'conflict',
      'This invitation has been used. To register again or update, ask whoever runs Itemwise for a new one.',
    );
  }
  try {
    const platform = await details();
    await refuseIfTwin(institutionId, platform);
    return await registerPlatform({ ...platform, institution: { id: institutionId, name } });
  } catch (error) {
    await Invitations.updateOne(filter, { usedAt: null });
    throw error;
  }
}

export function registerDynamically(
  invitation: Invitation,
  offer: RegistrationOffer,
): Promise<Registration> {
  return redeem(invitation, async () => {
    const site = await discoverSite(offer);
    await refuseIfTaken(invitation.institutionId, site.apiBaseUrl);
    return { ...site, ...(await requestRegistration(site, offer, invitation.institutionId)) };
  });
}

/** Checks typed details as far as can be before the LMS has switched the tool on. */
async function checked(institutionId: string, details: Details): Promise<Details> {
  await refuseIfTaken(institutionId, details.apiBaseUrl);
  await downloadKeys(details.jwksUrl).catch((error: unknown) => {
    throw new Problem(
      'invalid',
      `${messageOf(error)} Check the kind of LMS, and give the address of its front page.`,
    );
  });
  const stored = await registrationLike(institutionId, details);
  return stored?.jwksUrl === details.jwksUrl ? { ...details, issuer: stored.issuer } : details;
}

export function registerByHand(invitation: Invitation, details: Details): Promise<Registration> {
  return redeem(invitation, () => checked(invitation.institutionId, details));
}

/** What was registered on an invitation can be corrected until a course has been opened with it. */
export async function mayCorrect(
  { usedAt }: Invitation,
  registration: Registration,
): Promise<boolean> {
  return usedAt !== null && registration.registeredAt >= usedAt && !(await isInUse(registration));
}

export function correctRegistration(
  invitation: Invitation,
  id: string,
  details: Details,
): Promise<void> {
  const { institutionId, institutionName: name } = invitation;
  return inTurn(`correcting ${invitation.id}`, async () => {
    const mistaken = await Registrations.findOne({ institutionId, id }).lean();
    if (!mistaken || !(await mayCorrect(invitation, mistaken))) {
      throw new Problem(
        'conflict',
        'That registration has been replaced or put to use since this page was shown, so nothing was changed.',
      );
    }
    const platform = await checked(institutionId, details);
    await refuseIfTwin(institutionId, platform, id);
    const corrected = await registerPlatform({
      ...platform,
      institution: { id: institutionId, name },
    });
    if (corrected.id !== id) return unregister(mistaken);
    await updateRegistration(corrected, {
      deploymentIds: details.deploymentId ? [details.deploymentId] : [],
    });
  });
}
