import { randomUUID } from 'node:crypto';
import { SignJWT } from 'jose';
import { z } from 'zod';
import { LMS_NAMES } from '../domain/launch.js';
import type { Platform, SigningKey } from '../domain/platform.js';
import { Problem } from '../domain/problem.js';
import { send, type HttpReply } from '../plumbing/http.js';
import { profileOf } from './profiles/index.js';
import { jsonIn } from './reply.js';
import { PATHS, publicUrl } from './tool.js';

const grant = z.object({
  access_token: z.string(),
  expires_in: z.coerce.number().positive().catch(3600),
  scope: z.string().optional(),
});

const refusal = z.object({ error: z.string(), error_description: z.string().optional() });

export interface ServiceToken {
  value: string;
  seconds: number;
}

/** The LMS gives tokens, but not for this service. */
export class ScopeRefused extends Problem {
  constructor({ lms }: Platform, scope: string) {
    const place = profileOf(lms).advice.services;
    super(
      'upstream',
      `${LMS_NAMES[lms]} does not allow Itemwise "${scope.split('/').at(-1)}". An administrator must switch that on in ${place}.`,
    );
  }
}

function causeOf(platform: Platform, reply: HttpReply): string {
  const { error, error_description = error } = jsonIn(reply, refusal) ?? {};
  if (reply.status === 429 || reply.status >= 500) return 'It is busy or down; try again later.';
  if (error_description !== undefined) {
    return `It said "${error_description.slice(0, 200)}". An administrator should check that the tool with client id ${platform.clientId} is switched on, and that its key set is ${publicUrl(PATHS.keys)}.`;
  }
  return profileOf(platform.lms).advice.noToken(platform);
}

/** Asks for a token to one LTI service. One scope a token, since an admin can withdraw each. */
export async function requestServiceToken(
  platform: Platform,
  { kid, privateKey }: SigningKey,
  scope: string,
): Promise<ServiceToken> {
  const { clientId, tokenUrl } = platform;
  const assertion = await new SignJWT({ iss: clientId, sub: clientId, aud: tokenUrl })
    .setProtectedHeader({ alg: 'RS256', typ: 'JWT', kid })
    .setJti(randomUUID())
    // Moodle allows no leeway for a clock that is ahead of its own.
    .setIssuedAt('30 seconds ago')
    .setExpirationTime('4 minutes')
    .sign(privateKey);
  const reply = await send(tokenUrl, {
    method: 'POST',
    headers: { accept: 'application/json' },
    body: new URLSearchParams({
      grant_type: 'client_credentials',
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: assertion,
      scope,
    }),
  });
  const granted = jsonIn(reply, grant);
  if (granted && (granted.scope ?? scope).split(' ').includes(scope)) {
    return { value: granted.access_token, seconds: granted.expires_in };
  }
  if (granted || jsonIn(reply, refusal)?.error === 'invalid_scope') {
    throw new ScopeRefused(platform, scope);
  }
  throw new Problem(
    'upstream',
    `${LMS_NAMES[platform.lms]} gave Itemwise no service token (status ${reply.status}). ${causeOf(platform, reply)}`,
  );
}
