import { z } from 'zod';
import { LMS_NAMES } from '../../domain/launch.js';
import type { Platform } from '../../domain/platform.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { send, type HttpReply } from '../../plumbing/http.js';
import { webUrl } from '../launch/claims.js';
import { jsonIn } from '../reply.js';
import { isSharedCanvasHost, isSharedCanvasIssuer, lmsWithAuthUrl } from './addresses.js';
import { CANVAS, registrationRequest, TOOL_CONFIGURATION } from './descriptions.js';

const PLATFORM_CONFIGURATION = 'https://purl.imsglobal.org/spec/lti-platform-configuration';
const CANVAS_CONFIGURATION_PATH = '/api/lti/security/openid-configuration';
const SITE_GUID = `${CANVAS}account_lti_guid` as const;
const SITE_DOMAIN = `${CANVAS}account_domain` as const;

/** What an LMS adds to the registration address when it opens it. */
export const registrationOffer = z.object({
  openid_configuration: webUrl,
  registration_token: z
    .string()
    .regex(/^[!-~]+$/)
    .optional(),
});
export type RegistrationOffer = z.infer<typeof registrationOffer>;

const configurationSchema = z.object({
  issuer: webUrl,
  authorization_endpoint: webUrl,
  token_endpoint: webUrl,
  jwks_uri: webUrl,
  registration_endpoint: webUrl,
  [PLATFORM_CONFIGURATION]: z
    .object({ [SITE_GUID]: z.string().nullish(), [SITE_DOMAIN]: z.string().nullish() })
    .optional(),
});

const registered = z.object({
  client_id: z.string().min(1),
  [TOOL_CONFIGURATION]: z.object({ deployment_id: z.string().nullish() }).optional(),
});

const complaint = z.object({
  errors: z.array(z.object({ field: z.string().optional(), message: z.string() })).optional(),
  errorMessage: z.string().optional(),
  reason: z.string().optional(),
});

/** An LMS that has offered to register Itemwise, and has not yet been asked to. */
export interface Site extends Omit<Platform, 'clientId'> {
  siteGuid?: string;
  registrationUrl: string;
}

const headersFor = ({ registration_token: token }: RegistrationOffer): Record<string, string> => ({
  accept: 'application/json',
  ...(token && { authorization: `Bearer ${token}` }),
});

/** Hosted Canvas puts every endpoint on a shared host, and names the school's own beside them. */
function canvasOrigin(configuration: z.infer<typeof configurationSchema>): string {
  const { protocol, host } = new URL(configuration.registration_endpoint);
  const domain = configuration[PLATFORM_CONFIGURATION]?.[SITE_DOMAIN] || host;
  const origin = URL.parse(`${protocol}//${domain}`)?.origin;
  if (origin && !isSharedCanvasHost(origin)) return origin;
  throw new Problem(
    'invalid',
    "Canvas did not give your school's own address, which grades are sent to. Register by hand on the set-up page instead.",
  );
}

const fetchConfiguration = (url: string | URL, offer: RegistrationOffer): Promise<HttpReply> =>
  send(url, { headers: headersFor(offer), maxBytes: MEGABYTE });

/**
 * Canvas's guid for the school that the offer's token was made for. Anyone can write a configuration
 * that names another school's, so it is taken only from the host whose keys will sign the launches.
 */
async function vouchedGuid(offer: RegistrationOffer, jwksUrl: string): Promise<string | undefined> {
  const url = new URL(CANVAS_CONFIGURATION_PATH, jwksUrl);
  const reply = await fetchConfiguration(url, offer);
  return jsonIn(reply, configurationSchema)?.[PLATFORM_CONFIGURATION]?.[SITE_GUID] ?? undefined;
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
  const base = issuer.replace(/\/$/, '');
  if (!url.startsWith(`${base}/`) && !(lms === 'canvas' && isSharedCanvasIssuer(issuer))) {
    throw new Problem(
      'forbidden',
      `${host} calls itself ${issuer}, which is not its address. If that is right, register it by hand.`,
    );
  }
  return {
    ...{ lms, issuer, authUrl, registrationUrl: registration_endpoint },
    tokenUrl: configuration.token_endpoint,
    jwksUrl: configuration.jwks_uri,
    apiBaseUrl: lms === 'moodle' ? base : canvasOrigin(configuration),
    siteGuid: lms === 'canvas' ? await vouchedGuid(offer, configuration.jwks_uri) : undefined,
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
    const deploymentId = tool[TOOL_CONFIGURATION]?.deployment_id ?? undefined;
    return { clientId: tool.client_id, deploymentId };
  }
  const { errors, errorMessage, reason } = jsonIn(reply, complaint) ?? {};
  const faults = errors?.map(({ field = '', message }) => `${field} ${message}`.trim()).join('; ');
  const said = (faults ?? errorMessage ?? reason ?? reply.statusText).slice(0, 300);
  throw new Problem(
    'upstream',
    `${LMS_NAMES[site.lms]} refused the registration (${reply.status}: ${said}). Start it again from the LMS, or register by hand.`,
  );
}
