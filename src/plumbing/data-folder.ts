import { access, constants, mkdir } from 'node:fs/promises';
import envPaths from 'env-paths';
import { messageOf, Problem } from '../domain/problem.js';

/** Where the system keeps a user's files for Itemwise, whatever the current folder. */
export const USER_FOLDERS = envPaths('itemwise', { suffix: '' });

/** Makes a folder that only its owner can enter, or says why Itemwise cannot keep data there. */
export async function makeDataFolder(path: string): Promise<void> {
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    await access(path, constants.W_OK);
  } catch (error) {
    throw new Problem(
      'invalid',
      `Cannot write to the data folder (${messageOf(error)}). Set ITEMWISE_DATA to another, or set both PUBLIC_URL and MONGODB_URI, which need none.`,
    );
  }
}
