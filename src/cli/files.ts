import { readFile, stat } from 'node:fs/promises';
import { messageOf, Problem } from '../domain/problem.js';

const CAUSES = new Map([
  ['ENOENT', 'there is no such file or folder'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
]);

export const causeOf = (error: unknown): string =>
  CAUSES.get((error as NodeJS.ErrnoException).code ?? '') ?? messageOf(error);

export async function readInput(path: string, mostMegabytes: number): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= mostMegabytes * 2 ** 20) return await readFile(path);
  } catch (error) {
    throw new Problem('invalid', `Cannot read ${path}: ${causeOf(error)}.`);
  }
  throw new Problem('too-large', `Cannot read ${path}: it is over ${mostMegabytes} MB. Split it.`);
}
