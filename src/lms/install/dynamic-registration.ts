import { z } from 'zod';
import { LMS_NAMES } from '../../domain/launch.js';
import type { Platform } from '../../domain/platform.js';
import { Problem } from '../../domain/problem.js';
import { send } from '../../plumbing/http.js';
import { profileOf } from '../profiles/index.js';
import { jsonIn } from '../reply.js';
import { lmsWithAuthUrl } from './addresses.js';
import { registrationRequest, TOOL_CONFIGURATION } from './descriptions.js';
import {
  configurationSchema,
  fetchConfiguration,
  headersFor,
  type RegistrationOffer,
} from './openid.js';

const registered = z.object({
  client_id: z.string().min(1),
  /** Canvas puts it here, and the standard in the tool's configuration. */
  deployment_id: z.string().nullish(),
  [TOOL_CONFIGURATION]: z.object({ deployment_id: z.string().nullish() }).optional(),
});

const complaint = z.record(z.string(), z.unknown());

/** The words in a refusal. Canvas alone has sent a sentence, a list of them, and a list of records. */
function wordsIn(said: unknown): string {
  if (typeof said !== 'object' || said === null) return typeof said === 'string' ? said : '';
  return Object.values(said)
    .map(wordsIn)
    .join(Array.isArray(said) ? '; ' : ' ')
    .trim();
}

/** An LMS that has offered to register Itemwise, and has not yet been asked to. */
export interface Site extends Omit<Platform, 'clientId'> {
  siteGuid?: string;
  registrationUrl: string;
}

/** Reads an LMS's configuration, and refuses one that claims to be some other site. */
export async function discoverSite(offer: RegistrationOffer): Promise<Site> {
  const url = offer.openid_configuration;
  const { host } = new URL(url);
  const reply = await fetchConfiguration(url, offer);
  const configuration = jsonIn(reply, configurationSchema);
  if (configuration === undefined) {
    throw new Problem(
      'upstream',
      `${host} gave no LTI configuration (status ${reply.status}). Start the registration again from the LMS.`,
    );
  }
  const { issuer, authorization_endpoint: authUrl, registration_endpoint } = configuration;
  const lms = lmsWithAuthUrl(authUrl);
  if (lms === undefined) {
    throw new Problem('invalid', `${host} is neither Canvas nor Moodle, which Itemwise supports.`);
  }
  const profile = profileOf(lms);
  const base = issuer.replace(/\/$/, '');
  if (!url.startsWith(`${base}/`) && !profile.isSharedIssuer(issuer)) {
    throw new Problem(
      'forbidden',
      `${host} calls itself ${issuer}, which is not its address. If that is right, register it by hand.`,
    );
  }
  return {
    ...{ lms, issuer, authUrl, registrationUrl: registration_endpoint },
    tokenUrl: configuration.token_endpoint,
    jwksUrl: configuration.jwks_uri,
    ...(await profile.schoolOf(configuration, offer)),
  };
}

/** Asks the LMS to add Itemwise. Moodle's "Update" answers with the client id it already had. */
export async function requestRegistration(
  site: Site,
  offer: RegistrationOffer,
  institutionId: string,
): Promise<{ clientId: string; deploymentId?: string }> {
  const reply = await send(site.registrationUrl, {
    method: 'POST',
    headers: { ...headersFor(offer), 'content-type': 'application/json' },
    body: JSON.stringify(registrationRequest(site.lms, institutionId)),
  });
  const tool = jsonIn(reply, registered);
  if (tool) {
    const deploymentId = tool[TOOL_CONFIGURATION]?.deployment_id ?? tool.deployment_id ?? undefined;
    return { clientId: tool.client_id, deploymentId };
  }
  const { errors, errorMessage, error, reason } = jsonIn(reply, complaint) ?? {};
  const said = (wordsIn(errors ?? errorMessage ?? reason ?? error) || reply.statusText).slice(
    0,
    1000,
  );
  throw new Problem(
    'upstream',
    `${LMS_NAMES[site.lms]} refused the registration (${reply.status}: ${said}). Start it again from the LMS, or register by hand.`,
  );
}
