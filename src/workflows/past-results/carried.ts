// A file names students and is never stored, so the page that shows its roles carries it.
import { gunzipSync, gzipSync } from 'node:zlib';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import type { ResponseFiles } from '../../formats/past-results/read.js';

export const MOST_UPLOAD_MEGABYTES = 25;
/** Leaves room for the roles in a form of 1 MB. */
const MOST_CHARACTERS = 900_000;

type Files = Pick<ResponseFiles, 'responses' | 'key'>;

/** The contents are packed as text. The key's fields are empty if there is none. */
export type Carried = Record<'name' | 'file' | 'keyName' | 'key', string>;

/** Null if the files are too large for a form. */
export function carry({ responses, key }: Files): Carried | null {
  const packed = (bytes?: Uint8Array): string =>
    bytes ? gzipSync(bytes).toString('base64url') : '';
  const carried = {
    name: responses.name,
    file: packed(responses.bytes),
    keyName: key?.name ?? '',
    key: packed(key?.bytes),
  };
  return carried.file.length + carried.key.length > MOST_CHARACTERS ? null : carried;
}

export function unpack({ name, file, keyName, key }: Carried): Files {
  const bytesOf = (text: string): Buffer =>
    gunzipSync(Buffer.from(text, 'base64url'), {
      maxOutputLength: (MOST_UPLOAD_MEGABYTES + 1) * MEGABYTE,
    });
  try {
    return {
      responses: { name, bytes: bytesOf(file) },
      key: key ? { name: keyName, bytes: bytesOf(key) } : undefined,
    };
  } catch {
    throw new Problem('invalid', 'The file did not come back whole. Upload it again.');
  }
}
