// The data folder's default is relative, but the data must not depend on where a command is given.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Problem } from '../domain/problem.js';
import { USER_FOLDERS } from '../plumbing/data-folder.js';
import { derivedId } from '../plumbing/ids.js';
import { parseVariables, variables } from '../plumbing/settings.js';

/** A server or a restore may begin an install. Any other command is meant for one that exists. */
export type Use = 'server' | 'restore' | 'command';

const whereabouts = variables
  .pick({ ITEMWISE_DATA: true, PUBLIC_URL: true })
  .partial({ PUBLIC_URL: true });

export async function findDataFolder(use: Use): Promise<string> {
  const { ITEMWISE_DATA, PUBLIC_URL } = parseVariables(whereabouts, process.env);
  const isDefault = !process.env.ITEMWISE_DATA;
  const holdsData = (folder: string): boolean =>
    existsSync(join(folder, PUBLIC_URL ? 'mongodb' : 'local.json'));
  // Names the folder from which this address was last served.
  const note = join(USER_FOLDERS.data, 'folders', derivedId(PUBLIC_URL ?? 'local mode'));
  const here = resolve(ITEMWISE_DATA);

  if (!holdsData(here)) {
    const last = isDefault && (await readFile(note, 'utf8').catch(() => null));
    if (last && holdsData(last)) {
      console.error(`Using the data in ${last}.`);
      return last;
    }
    if (use === 'command' && !isAbsolute(ITEMWISE_DATA)) {
      throw new Problem(
        'not-found',
        `There is no data in ${here}. Give this command the server's settings, with the full path of its data folder in ITEMWISE_DATA. For a new install, run "itemwise start" first.`,
      );
    }
  }
  if (isDefault && use === 'server') {
    await mkdir(dirname(note), { recursive: true, mode: 0o700 })
      .then(() => writeFile(note, here))
      .catch(() =>
        console.error(`To give commands from another folder, set ITEMWISE_DATA=${here}`),
      );
  }
  return here;
}
