// Who may frame the pages that come before a session: a login, and the reason for a refusal.
import { frameSources } from '../../lms/launch/frame-origins.js';
import {
  forgetCachedRegistrations,
  isLmsOrigin,
  Registrations,
  type Registration,
} from '../../store/registrations.js';

const MOST_ORIGINS = 12;

/** The origin of an address if a registered LMS is known by it, and otherwise none. */
export async function lmsOriginsAt(address: string | undefined): Promise<string[]> {
  const [origin] = frameSources([address]);
  return origin !== undefined && (await isLmsOrigin(origin)) ? [origin] : [];
}

/** Keeps the origins that a signed launch named, such as a Canvas school's second host. */
export async function rememberOrigins(
  { institutionId, id, origins: known }: Registration,
  origins: string[],
): Promise<void> {
  if (known.length >= MOST_ORIGINS || origins.every((origin) => known.includes(origin))) return;
  await Registrations.updateOne(
    { institutionId, id },
    { $addToSet: { origins: { $each: origins } } },
  );
  forgetCachedRegistrations();
}
