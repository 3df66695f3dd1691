import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Platform } from '../../domain/platform.js';
import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { seal, unseal } from '../../plumbing/secrets.js';

/** How long a login may take, and how old its token may be. */
export const LOGIN_SECONDS = 600;

export const OPEN_AGAIN = 'Reload the course page to open Itemwise again.';

const optional = z.string().optional();

export const loginRequest = z.object({
  /** Short, because even an unknown one is remembered for a while. */
  iss: z.string().min(1).max(500),
  login_hint: z.string().min(1),
  client_id: optional,
  lti_message_hint: optional,
  lti_deployment_id: optional,
  /** Canvas has also sent it under this name. */
  deployment_id: optional,
  lti_storage_target: optional,
});
export type LoginRequest = z.infer<typeof loginRequest>;

const stateSchema = z.object({
  issuer: z.string(),
  platformId: z.string(),
  nonce: z.string(),
  /** A secret of the browser that began the login. It must come back with the launch. */
  proof: z.string(),
  /** Set if a script keeps the proof, for want of cookies: where the LMS offers to store it. */
  storage: z.object({ target: z.string().nullable(), origin: z.string() }).nullable(),
  frameOrigins: z.array(z.string()),
  expiresAt: z.number(),
});

/** A login under way. It travels sealed in `state`, so that starting one stores nothing. */
export type Login = z.infer<typeof stateSchema> & { state: string };

/** The same for all institutions that share one key on one LMS, and for no others. */
export function platformIdOf({ issuer, clientId, authUrl, jwksUrl }: Platform): string {
  return derivedId('platform', issuer, clientId, authUrl, jwksUrl);
}

const randomText = (): string => randomBytes(16).toString('hex');

export function beginLogin(
  platform: Platform,
  frameOrigins: string[],
  storage: Login['storage'],
): Login {
  const login = {
    issuer: platform.issuer,
    platformId: platformIdOf(platform),
    nonce: randomText(),
    proof: randomText(),
    storage,
    frameOrigins,
    expiresAt: Date.now() + LOGIN_SECONDS * 1000,
  };
  return { ...login, state: seal('login', login) };
}

export function readLogin(state: string): Login {
  const login = unseal('login', state, stateSchema);
  if (login === null) {
    throw new Problem('expired', `This launch did not start at Itemwise. ${OPEN_AGAIN}`);
  }
  return { ...login, state };
}

const LMS_ERRORS = new Map([
  ['login_required', 'You are no longer logged in to it. Log in again, then open Itemwise.'],
  ['launch_no_longer_valid', `The launch was already used or has expired. ${OPEN_AGAIN}`],
  ['unauthorized_client', 'Itemwise is not switched on here. Ask your administrator to do that.'],
  ['invalid_request_object', `It could not read the request. ${OPEN_AGAIN}`],
]);

/** For an error posted in place of a token. Nobody signed it, so its own words are not shown. */
export function lmsRefusal(error: string): Problem {
  const code = /^[a-z_]{1,40}$/.test(error) ? ` (${error})` : '';
  const advice = LMS_ERRORS.get(error) ?? OPEN_AGAIN;
  return new Problem('expired', `Your LMS refused the launch${code}. ${advice}`);
}
