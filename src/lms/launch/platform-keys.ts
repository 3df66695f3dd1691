import { createPublicKey, type KeyObject } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { send } from '../../plumbing/http.js';
import { rateLimit } from '../../plumbing/rate-limit.js';
import { jsonIn } from '../reply.js';

const rsaKey = z.object({ kty: z.literal('RSA'), kid: z.string(), n: z.string(), e: z.string() });
const keySet = z.object({ keys: z.array(rsaKey.nullable().catch(null)) });

type Keys = Map<string, KeyObject>;

/** The RSA keys that are published at an address, by key id. */
export async function downloadKeys(jwksUrl: string): Promise<Keys> {
  const reply = await send(jwksUrl, {
    headers: { accept: 'application/json' },
    maxBytes: MEGABYTE,
  });
  const keys = jsonIn(reply, keySet)?.keys.filter((key) => key !== null) ?? [];
  if (keys.length === 0) {
    throw new Problem('upstream', `${jwksUrl} gave no signing keys (status ${reply.status}).`);
  }
  return new Map(keys.map((key) => [key.kid, createPublicKey({ key, format: 'jwk' })]));
}

/** A failed download is not remembered, so anyone could have us ask a failing LMS without end. */
const downloads = rateLimit(30, "tries at downloading one LMS's keys");

const keySets = new LRUCache<string, Keys>({
  max: 1000,
  ttl: 10 * 60_000,
  noDeleteOnFetchRejection: true,
  fetchMethod: (jwksUrl) => {
    downloads.spend(jwksUrl);
    return downloadKeys(jwksUrl);
  },
});

/** Downloads for an unknown key id. Tokens with made-up ids share one every few seconds. */
const reloads = new LRUCache<string, Keys>({
  max: 1000,
  ttl: 5000,
  fetchMethod: (jwksUrl) => keySets.fetch(jwksUrl, { forceRefresh: true }),
});

export async function platformKey(jwksUrl: string, kid: string): Promise<KeyObject | undefined> {
  const known = await keySets.forceFetch(jwksUrl);
  return known.get(kid) ?? (await reloads.forceFetch(jwksUrl)).get(kid);
}
