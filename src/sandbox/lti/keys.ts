import {
  createLocalJWKSet,
  exportJWK,
  generateKeyPair,
  jwtVerify,
  SignJWT,
  type JSONWebKeySet,
  type JWK,
  type JWTPayload,
  type JWTVerifyOptions,
} from 'jose';
import { found, randomHex, type Site } from '../site.js';
import type { Tool } from '../world/records.js';

const alg = 'RS256';

async function newKey(): Promise<JWK> {
  const { privateKey } = await generateKeyPair(alg, { extractable: true });
  return { ...(await exportJWK(privateKey)), kid: randomHex(20), alg };
}

/** Signs with a new key from now on. The one before stays in the key set. */
export async function rotateKey(site: Site): Promise<void> {
  site.state.keys = [await newKey(), ...site.state.keys.slice(0, 1)];
}

export const publicKeys = (site: Site): JSONWebKeySet => ({
  keys: site.state.keys.map(({ kty, kid, e, n }) => ({ kty, alg, kid, e, n, use: 'sig' })),
});

/** A forged token names the real key and is signed with another. */
export async function sign(site: Site, claims: JWTPayload, forged = false): Promise<string> {
  const key = found(site.state.keys[0], 'The sandbox has no key.');
  return new SignJWT(claims)
    .setProtectedHeader({ typ: 'JWT', alg, kid: key.kid })
    .sign(forged ? await newKey() : key);
}

export class KeysetUnreachable extends Error {}

async function keysOf(site: Site, { jwk, jwksUrl = '' }: Tool): Promise<JSONWebKeySet> {
  if (jwk) return { keys: [jwk] };
  try {
    if (!site.settings.keysetReachable) throw new Error('The host is blocked.');
    const response = await fetch(jwksUrl, { signal: AbortSignal.timeout(10_000) });
    return (await response.json()) as JSONWebKeySet;
  } catch (cause) {
    throw new KeysetUnreachable(`The key set at ${jwksUrl} could not be read.`, { cause });
  }
}

/** Checks a tool's message against the keys it serves at this moment. */
export async function verifyFromTool(
  site: Site,
  tool: Tool,
  token: string,
  options: JWTVerifyOptions,
): Promise<JWTPayload> {
  const keys = createLocalJWKSet(await keysOf(site, tool));
  return (await jwtVerify(token, keys, { algorithms: [alg], ...options })).payload;
}
