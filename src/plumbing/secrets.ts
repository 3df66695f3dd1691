import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import { settings } from './settings.js';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const keys = new LRUCache<string, Buffer, { secret: string; purpose: string }>({
  max: 1000,
  memoMethod: (_name, _stale, { context: { secret, purpose } }) =>
    createHmac('sha256', secret).update(purpose).digest(),
});

/** A key of its own for each purpose, so that nothing sealed for one use passes for another. */
export function keyFor(purpose: string): Buffer {
  const secret = settings().ITEMWISE_SECRET;
  return keys.memo(`${secret}\0${purpose}`, { context: { secret, purpose } });
}

/** Encrypts and authenticates a JSON value as URL-safe text. */
export function seal(purpose: string, value: unknown): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', keyFor(purpose), nonce);
  const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url');
}

/** The value that `seal` was given, or null for any other text. */
export function unseal<T>(purpose: string, sealed: string, schema: z.ZodType<T>): T | null {
  const bytes = Buffer.from(sealed, 'base64url');
  const key = keyFor(purpose);
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    }).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const body = decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES));
    return schema.parse(JSON.parse(Buffer.concat([body, decipher.final()]).toString()));
  } catch {
    return null;
  }
}
