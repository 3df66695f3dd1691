import { createWriteStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf, Problem } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';

const CAUSES = new Map([
  ['ENOENT', 'there is no such file or folder'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
]);

/** "Cannot read notes.csv: it is a folder." */
export function cannot(action: string, error: unknown): Problem {
  const cause = CAUSES.get((error as NodeJS.ErrnoException).code ?? '') ?? messageOf(error);
  return new Problem('invalid', `Cannot ${action}: ${cause}.`);
}

export async function readInput(path: string, mostMegabytes: number): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= mostMegabytes * MEGABYTE) return await readFile(path);
  } catch (error) {
    throw cannot(`read ${path}`, error);
  }
  throw new Problem('too-large', `Cannot read ${path}: it is over ${mostMegabytes} MB. Split it.`);
}

export async function writeOutput(
  path: string,
  pieces: Iterable<string | Uint8Array>,
): Promise<void> {
  await pipeline(pieces, createWriteStream(path)).catch((error: unknown) => {
    throw cannot(`write ${path}`, error);
  });
}
