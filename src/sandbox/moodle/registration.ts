import { Router } from 'express';
import { z } from 'zod';
import { bearerOf, onRefusal, parseJson } from '../http.js';
import {
  invitations,
  knownScopes,
  OPENID_CONFIGURATION,
  registrationRequest,
  webUrl,
} from '../lti/registration.js';
import { PLATFORM_CONFIGURATION, TOOL_CONFIGURATION } from '../lti/vocabulary.js';
import { Refusal, type Site } from '../site.js';
import type { PrivacyLevel, Tool } from '../world/records.js';
import { addTool, type ToolDetails } from '../world/tools.js';
import { PATHS, RELEASE, typeIdOf } from './addresses.js';

const REGISTRATION_PATH = '/mod/lti/openid-registration.php';

const CLAIMS: Record<PrivacyLevel, string[]> = {
  public: ['name', 'family_name', 'given_name', 'email'],
  name_only: ['name', 'family_name', 'given_name'],
  email_only: ['email'],
  anonymous: [],
};

const requestSchema = registrationRequest.extend({
  [TOOL_CONFIGURATION]: z.object({
    domain: z.string(),
    target_link_uri: webUrl,
    claims: z.array(z.string()).default([]),
    custom_parameters: z.record(z.string(), z.coerce.string()).default({}),
    messages: z
      .array(z.object({ type: z.string(), target_link_uri: webUrl.optional() }))
      .default([]),
  }),
});

function privacyOf(claims: string[]): PrivacyLevel {
  const names = claims.some((claim) => CLAIMS.name_only.includes(claim));
  if (claims.includes('email')) return names ? 'public' : 'email_only';
  return names ? 'name_only' : 'anonymous';
}

function detailsOf(text: unknown): ToolDetails {
  const parsed = requestSchema.safeParse(parseJson(text));
  if (!parsed.success) throw new Refusal(400, z.prettifyError(parsed.error));
  const body = parsed.data;
  const { target_link_uri, custom_parameters, claims, messages } = body[TOOL_CONFIGURATION];
  return {
    name: body.client_name,
    loginUrl: body.initiate_login_uri,
    launchUrl: target_link_uri,
    jwksUrl: body.jwks_uri,
    redirectUris: body.redirect_uris,
    custom: custom_parameters,
    scopes: knownScopes(body.scope),
    privacyLevel: privacyOf(claims),
    placements: messages
      .filter(({ type }) => type === 'LtiDeepLinkingRequest')
      .slice(-1)
      .map((message) => ({ placement: 'assignment_selection', url: message.target_link_uri })),
  };
}

const registrationJson = (tool: Tool): object => ({
  client_id: tool.clientId,
  response_types: ['id_token'],
  jwks_uri: tool.jwksUrl,
  initiate_login_uri: tool.loginUrl,
  grant_types: ['client_credentials', 'implicit'],
  redirect_uris: tool.redirectUris,
  application_type: 'web',
  token_endpoint_auth_method: 'private_key_jwt',
  client_name: tool.name,
  logo_uri: '',
  scope: tool.scopes.join(' '),
  [TOOL_CONFIGURATION]: {
    version: '1.3.0',
    deployment_id: typeIdOf(tool),
    target_link_uri: tool.launchUrl,
    domain: new URL(tool.launchUrl).host,
    description: '',
    messages: tool.placements.map(({ url }) => ({
      type: 'LtiDeepLinkingRequest',
      target_link_uri: url ?? '',
    })),
    custom_parameters: tool.custom,
    claims: ['sub', 'iss', ...CLAIMS[tool.privacyLevel]],
  },
});

export function registrationRoutes(site: Site): Router {
  const router = Router();

  router.get(PATHS.configuration, (_, response) => {
    response.json({
      issuer: site.url,
      token_endpoint: site.url + PATHS.token,
      jwks_uri: site.url + PATHS.jwks,
      authorization_endpoint: site.url + PATHS.auth,
      registration_endpoint: site.url + REGISTRATION_PATH,
      subject_types_supported: ['public', 'pairwise'],
      ...OPENID_CONFIGURATION,
      [PLATFORM_CONFIGURATION]: {
        product_family_code: 'moodle',
        version: RELEASE,
        messages_supported: [
          { type: 'LtiResourceLinkRequest' },
          { type: 'LtiDeepLinkingRequest', placements: ['ContentArea'] },
        ],
        variables: ['Context.id', 'Context.id.history', 'ResourceLink.id', 'User.id'],
      },
    });
  });

  router.all(REGISTRATION_PATH, (request, response) => {
    const invitation = invitations.read(site, bearerOf(request));
    if (!invitation) throw new Refusal(401, 'missing_registration_token');
    const { update } = invitation;
    if (request.method !== 'POST') {
      if (!update) throw new Refusal(404, 'No registration found');
      return void response.json(registrationJson(update));
    }
    const details = detailsOf(request.body);
    // "Update" leaves the tool active, but takes it out of the activity chooser.
    if (update) Object.assign(update, details, { inChooser: false });
    response.json(registrationJson(update ?? addTool(site, details)));
  });

  return router.use(
    onRefusal(({ status, message: reason }, response) => response.json({ status, reason })),
  );
}
