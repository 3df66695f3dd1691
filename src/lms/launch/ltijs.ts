// All use of ltijs. Its validator and signer are called directly: its server would bring a second
// express and mongoose, a token that never expires and a key download for every launch.
import type { KeyObject } from 'node:crypto';
import DeepLinking from 'ltijs/dist/Provider/Services/DeepLinking.js';
import Auth from 'ltijs/dist/Utils/Auth.js';
import Request from 'ltijs/dist/Utils/Request.js';
import type { Platform, SigningKey } from '../../domain/platform.js';
import { messageOf, Problem } from '../../domain/problem.js';
import { PATHS, publicUrl } from '../tool.js';
import { LTI, type PickerSettings } from './claims.js';
import { LOGIN_SECONDS, OPEN_AGAIN, type Login, type LoginRequest } from './login.js';

class Validator extends Auth {
  /** ltijs only looks for repeats. A nonce must be the one that this login issued. */
  static override validateNonce(claims: Record<string, unknown>, issued: unknown): Promise<void> {
    return claims.nonce === issued ? Promise.resolve() : Promise.reject(new Error('WRONG_NONCE'));
  }

  /** ltijs does not know Submission Review, which has the claims of a resource link. */
  static override claimValidation(claims: Record<string, unknown>): Promise<void> {
    const type = `${LTI}message_type`;
    const isReview = claims[type] === 'LtiSubmissionReviewRequest';
    return super.claimValidation(
      isReview ? { ...claims, [type]: 'LtiResourceLinkRequest' } : claims,
    );
  }
}

function adapt(
  platform: Platform,
  keys: { platformKey?: KeyObject; toolKey?: SigningKey } = {},
): object {
  return {
    platformActive: () => true,
    platformClientId: () => platform.clientId,
    platformAuthConfig: () => ({ method: 'RSA_KEY', key: keys.platformKey }),
    platformKid: () => keys.toolKey?.kid,
    platformPrivateKey: () => keys.toolKey?.privateKey,
  };
}

/** The address at which the LMS answers a login with a signed launch. */
export async function authenticationUrl(
  platform: Platform,
  request: LoginRequest,
  { state, nonce }: Login,
): Promise<string> {
  const login = { ...request, target_link_uri: publicUrl(PATHS.launch) };
  const query = await Request.ltiAdvantageLogin(login, adapt(platform), state);
  const url = new URL(platform.authUrl);
  for (const [name, value] of Object.entries({ ...query, nonce }))
    url.searchParams.set(name, value);
  return url.href;
}

function refusalOf(cause: string): Problem {
  if (cause === 'jwt expired' || cause === 'TOKEN_TOO_OLD') {
    return new Problem(
      'expired',
      `This launch has expired. ${OPEN_AGAIN} If it happens every time, the clock of the LMS or of Itemwise is wrong.`,
    );
  }
  if (cause === 'NO_SUB_CLAIM') {
    return new Problem('forbidden', 'Itemwise needs to know who you are. Log in to your course.');
  }
  return new Problem('expired', `This launch could not be verified (${cause}). ${OPEN_AGAIN}`);
}

/** The claims of a token, once its signature, issuer, audience, age and nonce are all right. */
export async function validateToken(
  token: string,
  platform: Platform,
  key: KeyObject,
  nonce: string,
): Promise<unknown> {
  const expected = { iss: platform.issuer, maxAge: LOGIN_SECONDS };
  const find = (_issuer: unknown, audience: unknown): object | false =>
    audience === platform.clientId && adapt(platform, { platformKey: key });
  try {
    return await Validator.validateToken(token, false, expected, find, null, nonce);
  } catch (error) {
    throw refusalOf(messageOf(error));
  }
}

export function signDeepLinkingResponse(
  platform: Platform,
  key: SigningKey,
  request: { deploymentId: string; settings: PickerSettings },
  item: object,
): Promise<string> {
  const launch = {
    iss: platform.issuer,
    deploymentId: request.deploymentId,
    platformContext: { deepLinkingSettings: request.settings },
  };
  const signer = new DeepLinking(() => adapt(platform, { toolKey: key }));
  return signer.createDeepLinkingMessage(launch, [item]);
}
