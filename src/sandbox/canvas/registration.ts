import { Router } from 'express';
import { z } from 'zod';
import { bearerOf, onRefusal, parseJson } from '../http.js';
import { PICKERS } from '../lti/launch.js';
import {
  invitations,
  knownScopes,
  OPENID_CONFIGURATION,
  registrationRequest,
  webUrl,
} from '../lti/registration.js';
import { CANVAS, PLATFORM_CONFIGURATION, TOOL_CONFIGURATION } from '../lti/vocabulary.js';
import { loginOriginOf, Refusal, type Site } from '../site.js';
import { firstSchool } from '../world/people.js';
import type { Tool } from '../world/records.js';
import { addTool } from '../world/tools.js';
import { issuerOf, PATHS } from './addresses.js';

const REGISTRATION_PATH = '/api/lti/registrations';
const PRIVACY_LEVEL = `${CANVAS}privacy_level` as const;
const VISIBILITY = `${CANVAS}visibility` as const;

const MESSAGES = {
  LtiResourceLinkRequest: ['course_navigation', 'account_navigation'],
  LtiDeepLinkingRequest: PICKERS,
};

export const PLACEMENTS = Object.values(MESSAGES).flat();

const custom = z.record(z.string(), z.string()).optional();
const privacyLevel = z
  .enum(['public', 'name_only', 'email_only', 'anonymous'])
  .default('anonymous');
const messageType = z.enum(['LtiResourceLinkRequest', 'LtiDeepLinkingRequest']);
const visibility = z.enum(['admins', 'members', 'public']).optional();
const placementName = z
  .string()
  .transform((name) => name.replace(CANVAS, ''))
  .pipe(z.enum(PLACEMENTS));

const dynamicRequest = registrationRequest.extend({
  [TOOL_CONFIGURATION]: z.looseObject({
    domain: z.string().min(1),
    target_link_uri: webUrl,
    claims: z.array(z.string()),
    custom_parameters: custom,
    [PRIVACY_LEVEL]: privacyLevel,
    messages: z.array(
      z
        .looseObject({
          type: messageType,
          label: z.string().optional(),
          target_link_uri: webUrl.optional(),
          custom_parameters: custom,
          placements: z.array(placementName),
          [VISIBILITY]: visibility,
        })
        .refine(({ type, placements }) => placements.every((p) => MESSAGES[type].includes(p)), {
          error: 'A placement does not support this message type',
        }),
    ),
  }),
});

const jsonKey = z
  .object({
    title: z.string().min(1),
    description: z.string(),
    oidc_initiation_url: webUrl,
    target_link_uri: webUrl,
    public_jwk_url: webUrl.optional(),
    public_jwk: z.looseObject({ kty: z.literal('RSA'), n: z.string(), e: z.string() }).optional(),
    scopes: z.array(z.string()).default([]),
    custom_fields: custom,
    extensions: z.tuple([
      z.object({
        platform: z.literal('canvas.instructure.com'),
        privacy_level: privacyLevel,
        settings: z.object({
          placements: z.array(
            z.object({
              placement: placementName,
              message_type: messageType.optional(),
              target_link_uri: webUrl.optional(),
              text: z.string().optional(),
              custom_fields: custom,
              visibility,
            }),
          ),
        }),
      }),
    ]),
  })
  .refine((key) => key.public_jwk_url ?? key.public_jwk, {
    error: 'public_jwk_url or public_jwk is required',
  });

function parse<T>(schema: z.ZodType<T>, text: unknown): T {
  const parsed = schema.safeParse(parseJson(text));
  if (parsed.success) return parsed.data;
  // Sentences, although the documentation shows records with a field and a message.
  const errors = parsed.error.issues.map(({ path, message }) => `/${path.join('/')}. ${message}`);
  throw new Refusal(422, z.prettifyError(parsed.error), { errors });
}

/** Makes a developer key from pasted JSON. With no redirect URIs, Canvas uses the target link. */
export function addJsonKey(site: Site, json: string, redirectUris: string[] = []): Tool {
  const key = parse(jsonKey, json);
  const [{ privacy_level, settings }] = key.extensions;
  return addTool(site, {
    name: key.title,
    loginUrl: key.oidc_initiation_url,
    launchUrl: key.target_link_uri,
    jwksUrl: key.public_jwk_url,
    jwk: key.public_jwk,
    redirectUris: redirectUris.length > 0 ? redirectUris : [key.target_link_uri],
    custom: key.custom_fields ?? {},
    scopes: knownScopes(key.scopes.join(' ')),
    privacyLevel: privacy_level,
    placements: settings.placements.map((placed) => ({
      placement: placed.placement,
      label: placed.text,
      url: placed.target_link_uri,
      custom: placed.custom_fields,
      visibility: placed.visibility,
    })),
  });
}

export function registrationRoutes(site: Site): Router {
  const router = Router();

  const checkToken = (token: string | undefined): void => {
    if (!invitations.read(site, token)) throw new Refusal(401, 'Invalid registration token');
  };

  router.get(PATHS.configuration, (request, response) => {
    // The documentation shows a Bearer header, which is not read here.
    checkToken(z.string().safeParse(request.query.registration_token).data);
    const school = firstSchool(site);
    const origin = loginOriginOf(site);
    response.json({
      issuer: issuerOf(site),
      authorization_endpoint: origin + PATHS.auth,
      registration_endpoint: origin + REGISTRATION_PATH,
      jwks_uri: origin + PATHS.jwks,
      token_endpoint: origin + PATHS.token,
      authorization_server: new URL(origin).host,
      subject_types_supported: ['public'],
      ...OPENID_CONFIGURATION,
      [PLATFORM_CONFIGURATION]: {
        product_family_code: 'canvas',
        version: 'cloud',
        messages_supported: Object.entries(MESSAGES).map(([type, placements]) => ({
          type,
          placements: placements.map((name) => CANVAS + name),
        })),
        [`${CANVAS}account_name`]: school.name,
        [`${CANVAS}account_lti_guid`]: school.guid,
        ...(site.settings.accountDomain && { [`${CANVAS}account_domain`]: new URL(site.url).host }),
      },
    });
  });

  router.post(REGISTRATION_PATH, (request, response) => {
    checkToken(bearerOf(request));
    const body = parse(dynamicRequest, request.body);
    const configuration = body[TOOL_CONFIGURATION];
    const tool = addTool(site, {
      name: body.client_name,
      loginUrl: body.initiate_login_uri,
      launchUrl: configuration.target_link_uri,
      jwksUrl: body.jwks_uri,
      redirectUris: body.redirect_uris,
      custom: configuration.custom_parameters ?? {},
      scopes: knownScopes(body.scope),
      privacyLevel: configuration[PRIVACY_LEVEL],
      placements: configuration.messages.flatMap((message) =>
        message.placements.map((placement) => ({
          placement,
          label: message.label,
          url: message.target_link_uri,
          custom: message.custom_parameters,
          visibility: message[VISIBILITY],
        })),
      ),
    });
    // Older versions name no deployment: the tool learns it from its first launch.
    const deployment = site.settings.registrationDeploys ? tool.deployments[0] : undefined;
    response.json({ ...body, client_id: tool.clientId, deployment_id: deployment?.id });
  });

  return router.use(
    onRefusal(({ body, message }, response) => response.json(body ?? { errorMessage: message })),
  );
}
