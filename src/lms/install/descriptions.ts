import type { LmsKind } from '../../domain/launch.js';
import { profileOf } from '../profiles/index.js';
import { toolConfiguration } from '../tool.js';
import { DESCRIPTION, iconUrl, NAME } from './appearance.js';

export const TOOL_CONFIGURATION = 'https://purl.imsglobal.org/spec/lti-tool-configuration';

/** The body of a Dynamic Registration request. */
export function registrationRequest(lms: LmsKind, institutionId: string): object {
  const tool = toolConfiguration(institutionId);
  const profile = profileOf(lms);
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
      custom_parameters: profile.customParameters,
      ...profile.placements(tool.launchUrl),
    },
  };
}
