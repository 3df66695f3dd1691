// How Itemwise describes itself to an LMS, in Dynamic Registration and in Canvas's JSON key.
import type { LmsKind } from '../../domain/launch.js';
import { CUSTOM_PARAMETERS, publicUrl, toolConfiguration } from '../tool.js';

export const TOOL_CONFIGURATION = 'https://purl.imsglobal.org/spec/lti-tool-configuration';
export const CANVAS = 'https://canvas.instructure.com/lti/';

const NAME = 'Itemwise';
const DESCRIPTION = 'Quizzes written from your course files, graded here and checked every night.';
const PRIVACY_LEVEL = 'name_only';
const PICKER_SIZE = { width: 1000, height: 700 };
const PICKER = 'LtiDeepLinkingRequest';

/** The course menu entry is for staff. Students reach a quiz through its assignment. */
const CANVAS_PLACEMENTS = [
  { placement: 'course_navigation', type: 'LtiResourceLinkRequest', visibility: 'admins' },
  { placement: 'account_navigation', type: 'LtiResourceLinkRequest' },
  { placement: 'assignment_selection', type: PICKER },
  { placement: 'link_selection', type: PICKER },
];

const iconUrl = (): string => publicUrl('/assets/icon.svg');

export function customParametersFor(lms: LmsKind): Record<string, string> {
  const all = Object.entries(CUSTOM_PARAMETERS);
  return Object.fromEntries(
    all.filter(([name]) => lms === 'canvas' || !name.startsWith('canvas_')),
  );
}

function messagesFor(lms: LmsKind, launchUrl: string): object[] {
  const common = { label: NAME, target_link_uri: launchUrl };
  if (lms === 'moodle') return [{ ...common, type: PICKER }];
  return CANVAS_PLACEMENTS.map(({ placement, type, visibility }) => ({
    ...common,
    type,
    icon_uri: iconUrl(),
    placements: [CANVAS + placement],
    [`${CANVAS}visibility`]: visibility,
    ...(type === PICKER && { preferred_presentation: 'iframe', iframe: PICKER_SIZE }),
  }));
}

/** The body of a Dynamic Registration request. */
export function registrationRequest(lms: LmsKind, institutionId: string): object {
  const tool = toolConfiguration(institutionId);
  return {
    application_type: 'web',
    grant_types: ['client_credentials', 'implicit'],
    response_types: ['id_token'],
    token_endpoint_auth_method: 'private_key_jwt',
    client_name: NAME,
    logo_uri: iconUrl(),
    initiate_login_uri: tool.loginUrl,
    redirect_uris: tool.redirectUris,
    jwks_uri: tool.jwksUrl,
    scope: tool.scopes.join(' '),
    [TOOL_CONFIGURATION]: {
      domain: new URL(tool.launchUrl).host,
      description: DESCRIPTION,
      target_link_uri: tool.launchUrl,
      claims: ['iss', 'sub', 'name', 'given_name', 'family_name'],
      custom_parameters: customParametersFor(lms),
      messages: messagesFor(lms, tool.launchUrl),
      ...(lms === 'canvas' && { [`${CANVAS}privacy_level`]: PRIVACY_LEVEL }),
    },
  };
}

/** The JSON from which a Canvas administrator makes an LTI developer key. */
export function canvasKey(institutionId: string): object {
  const tool = toolConfiguration(institutionId);
  const placements = CANVAS_PLACEMENTS.map(({ placement, type, visibility }) => ({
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
    custom_fields: customParametersFor('canvas'),
    extensions: [
      {
        platform: 'canvas.instructure.com',
        domain: new URL(tool.launchUrl).host,
        tool_id: 'itemwise',
        privacy_level: PRIVACY_LEVEL,
        settings: { text: NAME, icon_url: iconUrl(), placements },
      },
    ],
  };
}
