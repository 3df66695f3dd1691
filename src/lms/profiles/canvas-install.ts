// How Itemwise is added to Canvas, by Dynamic Registration or from a JSON key.
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { DESCRIPTION, iconUrl, NAME, PICKER } from '../install/appearance.js';
import {
  configurationSchema,
  fetchConfiguration,
  PLATFORM_CONFIGURATION,
  type Configuration,
  type RegistrationOffer,
} from '../install/openid.js';
import { jsonIn } from '../reply.js';
import { toolConfiguration } from '../tool.js';
import { CANVAS_PARAMETERS } from './parameters.js';
import type { Profile, SiteLayout } from './profile.js';

export const CANVAS = 'https://canvas.instructure.com/lti/';

const CONFIGURATION_PATH = '/api/lti/security/openid-configuration';
const PRIVACY_LEVEL = 'name_only';
const PICKER_SIZE = { width: 1000, height: 700 };

/** The course menu entry is for staff. Students reach a quiz through its assignment. */
const PLACEMENTS = [
  { placement: 'course_navigation', type: 'LtiResourceLinkRequest', visibility: 'admins' },
  { placement: 'account_navigation', type: 'LtiResourceLinkRequest' },
  { placement: 'assignment_selection', type: PICKER },
  { placement: 'link_selection', type: PICKER },
];

/** All of Instructure's customers share these, and a self-hosted Canvas starts with the first. */
export const isSharedIssuer = (issuer: string): boolean =>
  /^https:\/\/canvas\.((beta|test)\.)?instructure\.com$/.test(issuer);

/** Hosts that serve logins and keys for all of Instructure's customers, and no school's courses. */
const isSharedHost = (origin: string): boolean =>
  isSharedIssuer(origin) || /^https:\/\/sso\.((beta|test)\.)?canvaslms\.com$/.test(origin);

export const site: SiteLayout = {
  paths: {
    auth: '/api/lti/authorize_redirect',
    token: '/login/oauth2/token',
    jwks: '/api/lti/security/jwks',
  },
  locate({ origin, hostname }, hosted) {
    const stage = /\.((?:beta|test)\.)instructure\.com$/.exec(hostname)?.[1] ?? '';
    return {
      apiBaseUrl: origin,
      // A self-hosted site that has set its own shows that at its first launch.
      issuer: `https://canvas.${stage}instructure.com`,
      host: hosted ? `https://sso.${stage}canvaslms.com` : origin,
    };
  },
};

export const placements = (launchUrl: string): object => ({
  messages: PLACEMENTS.map(({ placement, type, visibility }) => ({
    label: NAME,
    target_link_uri: launchUrl,
    type,
    icon_uri: iconUrl(),
    placements: [CANVAS + placement],
    [`${CANVAS}visibility`]: visibility,
    ...(type === PICKER && { preferred_presentation: 'iframe', iframe: PICKER_SIZE }),
  })),
  [`${CANVAS}privacy_level`]: PRIVACY_LEVEL,
});

const accountFact = (configuration: Configuration | undefined, name: string): string | undefined =>
  z.string().safeParse(configuration?.[PLATFORM_CONFIGURATION][CANVAS + name]).data;

/** Hosted Canvas puts every endpoint on a shared host, and names the school's own beside them. */
function originOf(configuration: Configuration): string {
  const { protocol, host } = new URL(configuration.registration_endpoint);
  const domain = accountFact(configuration, 'account_domain') || host;
  const origin = URL.parse(`${protocol}//${domain}`)?.origin;
  if (origin && !isSharedHost(origin)) return origin;
  throw new Problem(
    'invalid',
    "Canvas did not give your school's own address, which grades are sent to. Register by hand on the set-up page instead.",
  );
}

/**
 * Canvas's guid for the school that the offer's token was made for. Anyone can write a configuration
 * that names another school's, so it is taken only from the host whose keys will sign the launches.
 */
async function vouchedGuid(offer: RegistrationOffer, jwksUrl: string): Promise<string | undefined> {
  const url = new URL(CONFIGURATION_PATH, jwksUrl);
  // Canvas reads the token here, not from the header that its documentation shows.
  url.searchParams.set('registration_token', offer.registration_token ?? '');
  const reply = await fetchConfiguration(url, offer);
  return accountFact(jsonIn(reply, configurationSchema), 'account_lti_guid');
}

export const schoolOf: Profile['schoolOf'] = async (configuration, offer) => ({
  apiBaseUrl: originOf(configuration),
  siteGuid: await vouchedGuid(offer, configuration.jwks_uri),
});

/** The JSON from which a Canvas administrator makes an LTI developer key. */
export function canvasKey(institutionId: string): object {
  const tool = toolConfiguration(institutionId);
  const placed = PLACEMENTS.map(({ placement, type, visibility }) => ({
    placement,
    visibility,
    message_type: type,
    target_link_uri: tool.launchUrl,
    ...(type === PICKER && {
      selection_width: PICKER_SIZE.width,
      selection_height: PICKER_SIZE.height,
    }),
  }));
  return {
    title: NAME,
    description: DESCRIPTION,
    oidc_initiation_url: tool.loginUrl,
    target_link_uri: tool.launchUrl,
    public_jwk_url: tool.jwksUrl,
    scopes: tool.scopes,
    custom_fields: CANVAS_PARAMETERS,
    extensions: [
      {
        platform: 'canvas.instructure.com',
        domain: new URL(tool.launchUrl).host,
        tool_id: 'itemwise',
        privacy_level: PRIVACY_LEVEL,
        settings: { text: NAME, icon_url: iconUrl(), placements: placed },
      },
    ],
  };
}
