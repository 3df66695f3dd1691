// A self-hosted site starts with its maker's issuer and may set its own address in its place.
// Nothing tells which when it is registered by hand, so its first signed launch settles it.
import { platformIdOf } from '../../lms/launch/login.js';
import { profileOf } from '../../lms/profiles/index.js';
import { ACROSS_INSTITUTIONS } from '../../store/model.js';
import { Registrations, type Registration } from '../../store/registrations.js';
import { isInUse, registerPlatform, unregister, updateRegistration } from './register.js';

/** The unused registrations of the site at an issuer's address, as they would be with that issuer. */
export async function awaitingIssuer(issuer: string): Promise<Registration[]> {
  const origin = URL.parse(issuer)?.origin;
  if (origin === undefined) return [];
  const filter = { origins: origin, apiBaseUrl: origin };
  const found: Registration[] = [];
  for (const stored of await Registrations.find(filter, null, ACROSS_INSTITUTIONS).lean()) {
    const signsForItself = new URL(stored.jwksUrl).origin === origin;
    if (!signsForItself || !profileOf(stored.lms).isSharedIssuer(stored.issuer)) continue;
    // Courses and people are known by the issuer, so a later change would lose them.
    if (await isInUse(stored)) continue;
    found.push({ ...stored, issuer, platformId: platformIdOf({ ...stored, issuer }) });
  }
  return found;
}

/** Stores one of those, once the site has signed a launch under that issuer. */
export async function adoptIssuer(awaiting: Registration): Promise<Registration> {
  const { institutionId, siteGuid, deploymentIds } = awaiting;
  const adopted = await registerPlatform({
    ...awaiting,
    siteGuid: siteGuid ?? undefined,
    // It exists, so it keeps its name.
    institution: { id: institutionId, name: '' },
  });
  for (const deploymentId of deploymentIds) await updateRegistration(adopted, {}, { deploymentId });
  await unregister(awaiting);
  return adopted;
}
