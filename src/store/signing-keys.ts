import { createPrivateKey, generateKeyPair } from 'node:crypto';
import { promisify } from 'node:util';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { SigningKey } from '../domain/platform.js';
import { Problem } from '../domain/problem.js';
import { newId } from '../plumbing/ids.js';
import { seal, unseal } from '../plumbing/secrets.js';
import { defineModel, isDuplicateKey, text } from './model.js';

/** A new key is published this long before it signs, and the old one for as long after. */
const OVERLAP_MS = 3600_000;

interface StoredKey {
  generation: number;
  kid: string;
  sealedKey: string;
  signsFrom: Date;
}

const SigningKeys = defineModel<StoredKey>(
  'signing_keys',
  { generation: Number, kid: text, sealedKey: text, signsFrom: Date },
  [[{ generation: 1 }, { unique: true }]],
);

async function addKey(generation: number, signsFrom: Date): Promise<void> {
  const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  const sealedKey = seal('signing key', privateKey.export({ type: 'pkcs8', format: 'pem' }));
  try {
    await SigningKeys.create({ generation, kid: newId(), sealedKey, signsFrom });
  } catch (error) {
    // Another process made this generation first.
    if (!isDuplicateKey(error)) throw error;
  }
}

/** Newest first. The first key is made on first use. */
async function storedKeys(): Promise<StoredKey[]> {
  const keys = await SigningKeys.find().sort({ generation: -1 }).lean();
  if (keys.length > 0) return keys;
  await addKey(1, new Date(0));
  return storedKeys();
}

const opened = new LRUCache<string, SigningKey, StoredKey>({
  max: 10,
  memoMethod: (kid, _stale, { context: { sealedKey } }) => {
    const pem = unseal('signing key', sealedKey, z.string());
    if (pem !== null) return { kid, privateKey: createPrivateKey(pem) };
    throw new Problem(
      'conflict',
      "ITEMWISE_SECRET is not the one that this database's keys were sealed with. Put the earlier value back.",
    );
  },
});

/** The keys from the newest back to the one that was signing at a time. */
async function keysSince(time: number): Promise<SigningKey[]> {
  const keys = await storedKeys();
  const signing = keys.findIndex(({ signsFrom }) => signsFrom.getTime() <= time);
  return keys
    .slice(0, signing + 1 || undefined)
    .map((key) => opened.memo(key.kid, { context: key }));
}

export async function signingKey(): Promise<SigningKey> {
  const key = (await keysSince(Date.now())).at(-1);
  if (key === undefined) throw new Error('There is no signing key.');
  return key;
}

/** Every key that an LMS may meet soon, or may have met lately. */
export const publishedKeys = (): Promise<SigningKey[]> => keysSince(Date.now() - OVERLAP_MS);

/** Adds a key and gives the time from which it signs. `atOnce` also withdraws all older ones. */
export async function rotateSigningKey(atOnce: boolean): Promise<Date> {
  // Opening them first also keeps a process with the wrong secret from adding a key.
  const published = (await publishedKeys()).map(({ kid }) => kid);
  const generation = ((await storedKeys())[0]?.generation ?? 0) + 1;
  const signsFrom = new Date(Date.now() + (atOnce ? 0 : OVERLAP_MS));
  await addKey(generation, signsFrom);
  const kept = atOnce ? [] : published;
  await SigningKeys.deleteMany({ generation: { $lt: generation }, kid: { $nin: kept } });
  return signsFrom;
}
