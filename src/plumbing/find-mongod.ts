import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { messageOf, Problem } from '../domain/problem.js';
import { USER_FOLDERS } from './data-folder.js';

const CACHE = USER_FOLDERS.cache;

/** A `mongod` from PATH, else from conda-forge, else from MongoDB's own downloads. */
export async function findMongod(): Promise<string> {
  const onPath = await which('mongod', { nothrow: true });
  if (onPath !== null) return onPath;
  try {
    const micromamba = await which('micromamba', { nothrow: true });
    if (micromamba !== null) return await fromCondaForge(micromamba);
    const { MongoBinary } = await import('mongodb-memory-server-core');
    return await MongoBinary.getPath({ downloadDir: CACHE });
  } catch (error) {
    throw new Problem(
      'upstream',
      `Could not install MongoDB: ${messageOf(error)}\nPut mongod on your PATH, or set MONGODB_URI.`,
    );
  }
}

async function fromCondaForge(micromamba: string): Promise<string> {
  const prefix = join(CACHE, 'mongodb');
  // Written last, so that an install cut short is done again.
  const finished = join(prefix, 'installed');
  if (!existsSync(finished)) {
    console.error('Installing MongoDB from conda-forge, once...');
    await rm(prefix, { recursive: true, force: true });
    const create = ['create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge'];
    await promisify(execFile)(micromamba, [...create, '--prefix', prefix, 'mongodb=8']);
    await writeFile(finished, '');
  }
  return join(prefix, 'bin', 'mongod');
}
