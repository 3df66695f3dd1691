import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { naturalOrder } from '../domain/natural-order.js';
import { messageOf, Problem } from '../domain/problem.js';
import { isClutter } from './file-types.js';

/** A file whose bytes are read only when needed. */
export interface Source {
  path: string;
  size: number;
  read: () => Promise<Uint8Array>;
}

const MAX_FOLDER_FILES = 20_000;

/**
 * The files in a folder, or the one file named, in natural order ("week 2" before "week 10").
 * `neighbours` reaches the files that they name, such as a TeX preamble one folder up.
 */
export async function listFiles(
  fileOrFolder: string,
): Promise<{ sources: Source[]; neighbours: (path: string) => Promise<Source | undefined> }> {
  const stats = await stat(fileOrFolder).catch(() => {
    throw new Problem('not-found', `${fileOrFolder}: there is no such file or folder.`);
  });
  const root = stats.isDirectory() ? fileOrFolder : dirname(fileOrFolder);
  const sources: Source[] = [];

  async function fileAt(path: string): Promise<Source | undefined> {
    const place = join(root, path);
    const found = await stat(place).catch(() => undefined);
    if (!found?.isFile()) return undefined;
    return { path, size: found.size, read: () => readFile(place).catch(cannotOpen) };
  }

  async function add(path: string): Promise<void> {
    const source = await fileAt(path);
    if (source && sources.push(source) > MAX_FOLDER_FILES) {
      const limit = MAX_FOLDER_FILES.toLocaleString('en');
      throw new Problem('too-large', `${root} holds over ${limit} files. Name a smaller folder.`);
    }
  }

  // Links to folders are not followed, as they can loop.
  async function walk(folder: string): Promise<void> {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(cannotOpen);
    for (const entry of entries.sort((left, right) =>
      naturalOrder.compare(left.name, right.name),
    )) {
      if (isClutter(entry.name)) continue;
      await (entry.isDirectory() ? walk : add)(posix.join(folder, entry.name));
    }
  }

  await (stats.isDirectory() ? walk('') : add(basename(fileOrFolder)));
  return { sources, neighbours: fileAt };
}

function cannotOpen(error: unknown): never {
  throw new Problem('invalid', `Cannot be opened (${messageOf(error)}). Check its permissions.`);
}
