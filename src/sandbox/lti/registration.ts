import { z } from 'zod';
import { withQuery } from '../http.js';
import { Tickets, type Site } from '../site.js';
import type { Tool } from '../world/records.js';
import { SCOPES } from './vocabulary.js';

/** An open invitation to register. In Moodle it may be to update a tool. */
export const invitations = new Tickets<{ update?: Tool }>('registration', 60);

export const webUrl = z.url({ protocol: /^https?$/ });

/** What both systems require of a registration request. */
export const registrationRequest = z.looseObject({
  application_type: z.literal('web'),
  grant_types: z
    .array(z.string())
    .refine((types) => types.includes('implicit') && types.includes('client_credentials'), {
      error: 'Must include client_credentials, implicit',
    }),
  response_types: z
    .array(z.string())
    .refine((types) => types.includes('id_token'), { error: 'Must include id_token' }),
  token_endpoint_auth_method: z.literal('private_key_jwt'),
  initiate_login_uri: webUrl,
  redirect_uris: z.array(webUrl).min(1),
  client_name: z.string().min(1),
  jwks_uri: webUrl,
  scope: z.string().default(''),
});

export const knownScopes = (scope: string): string[] =>
  scope.split(' ').filter((name) => Object.values(SCOPES).includes(name));

/** The fields of the OpenID configuration that both systems give alike. */
export const OPENID_CONFIGURATION = {
  token_endpoint_auth_methods_supported: ['private_key_jwt'],
  token_endpoint_auth_signing_alg_values_supported: ['RS256'],
  scopes_supported: [...Object.values(SCOPES), 'openid'],
  response_types_supported: ['id_token'],
  id_token_signing_alg_values_supported: ['RS256'],
  claims_supported: ['sub', 'iss', 'name', 'given_name', 'family_name', 'email'],
};

/** The address at which the LMS frames a tool to register it. */
export function invitationUrl(
  site: Site,
  toolUrl: string,
  configurationPath: string,
  update?: Tool,
): string {
  const token = { registration_token: invitations.issue(site, { update }) };
  const configuration = site.url + configurationPath;
  return withQuery(toolUrl, {
    openid_configuration: site.kind === 'canvas' ? withQuery(configuration, token) : configuration,
    ...token,
  });
}
