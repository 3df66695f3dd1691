// A compressed, encrypted stream of any length. The file is a signature, one sealed line with the
// key and a label, the body, and the tag that vouches for the whole body.
import { createCipheriv, createDecipheriv, randomBytes, type DecipherGCM } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, stat, writeFile } from 'node:fs/promises';
import { Writable, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { Problem } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';
import { seal, unseal } from './secrets.js';

const SIGNATURE = 'Itemwise backup\n';
const CIPHER = 'aes-256-gcm';
/** Each file has a key of its own, so the nonce need not vary. */
const NONCE = Buffer.alloc(12);
const TAG_BYTES = 16;
const MOST_HEAD_BYTES = 1024;
const chunkSize = MEGABYTE;

/** Writes a file that only its owner can read, and waits until it is on the disk. */
export async function writeSealed(
  path: string,
  label: unknown,
  body: AsyncIterable<Uint8Array>,
): Promise<void> {
  const key = randomBytes(32);
  const head = `${SIGNATURE}${seal('backup', { key: key.toString('hex'), label })}\n`;
  await writeFile(path, head, { flag: 'wx', mode: 0o600 });
  const cipher = createCipheriv(CIPHER, key, NONCE);
  const compress = createGzip({ level: constants.Z_BEST_SPEED, chunkSize });
  await pipeline(body, compress, cipher, createWriteStream(path, { flags: 'a' }));
  await writeFile(path, cipher.getAuthTag(), { flag: 'a', flush: true });
}

export interface SealedFile<Label> {
  label: Label;
  read(consume: (body: AsyncIterable<Buffer>) => Promise<void>): Promise<void>;
}

async function bytesAt(path: string, position: number, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** Reads the file through once, and refuses it unless every byte is as it was written. */
export async function openSealed<Label>(
  path: string,
  label: z.ZodType<Label>,
): Promise<SealedFile<Label>> {
  const refusal = (why: string): Problem => new Problem('invalid', `${path} ${why}`);
  const damaged = refusal('is damaged or incomplete. Copy it again, or use another backup.');
  const head = (await bytesAt(path, 0, MOST_HEAD_BYTES)).toString('latin1');
  if (!head.startsWith(SIGNATURE)) throw refusal('is not a file made by "itemwise backup".');
  const start = head.indexOf('\n', SIGNATURE.length) + 1;
  const end = (await stat(path)).size - TAG_BYTES;
  if (start === 0 || end <= start) throw damaged;
  const sealed = head.slice(SIGNATURE.length, start - 1);
  const opened = unseal('backup', sealed, z.object({ key: z.hex(), label }));
  if (opened === null) {
    throw refusal(
      'does not open with this ITEMWISE_SECRET. Set the one that it was made with; if this is it, the file is damaged.',
    );
  }

  const tag = await bytesAt(path, end, TAG_BYTES);
  const body = (): Readable =>
    createReadStream(path, { start, end: end - 1, highWaterMark: chunkSize });
  const decipher = (): DecipherGCM =>
    createDecipheriv(CIPHER, Buffer.from(opened.key, 'hex'), NONCE).setAuthTag(tag);
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  await pipeline(body(), decipher(), nowhere).catch(() => Promise.reject(damaged));
  return {
    label: opened.label,
    read: (consume) => pipeline(body(), decipher(), createGunzip({ chunkSize }), consume),
  };
}
