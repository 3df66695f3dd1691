// The configuration that an LMS offers in Dynamic Registration.
import { z } from 'zod';
import { MEGABYTE } from '../../domain/sizes.js';
import { send, type HttpReply } from '../../plumbing/http.js';
import { webUrl } from '../launch/claims.js';

export const PLATFORM_CONFIGURATION = 'https://purl.imsglobal.org/spec/lti-platform-configuration';

/** What an LMS adds to the registration address when it opens it. */
export const registrationOffer = z.object({
  openid_configuration: webUrl,
  registration_token: z
    .string()
    .regex(/^[!-~]+$/)
    .optional(),
});
export type RegistrationOffer = z.infer<typeof registrationOffer>;

export const configurationSchema = z.object({
  issuer: webUrl,
  authorization_endpoint: webUrl,
  token_endpoint: webUrl,
  jwks_uri: webUrl,
  registration_endpoint: webUrl,
  [PLATFORM_CONFIGURATION]: z.record(z.string(), z.unknown()).default({}),
});
export type Configuration = z.infer<typeof configurationSchema>;

export const headersFor = ({
  registration_token: token,
}: RegistrationOffer): Record<string, string> => ({
  accept: 'application/json',
  ...(token && { authorization: `Bearer ${token}` }),
});

export const fetchConfiguration = (
  url: string | URL,
  offer: RegistrationOffer,
): Promise<HttpReply> => send(url, { headers: headersFor(offer), maxBytes: MEGABYTE });
