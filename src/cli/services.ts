import { join } from 'node:path';
import { connectDatabase, database, disconnectDatabase } from '../plumbing/database.js';
import { log } from '../plumbing/log.js';
import { startMongod } from '../plumbing/mongod.js';
import { configure, settings } from '../plumbing/settings.js';
import { migrate } from '../store/migrations/run.js';
import { checkPause, refuseIfHalfRestored } from '../store/restoring.js';
import { findDataFolder, type Use } from './find-data.js';
import { localMode, type LocalMode } from './local-mode.js';

export interface Services {
  /** Null when PUBLIC_URL is set. */
  local: LocalMode | null;
  databaseUri: string;
  /** Adds to what is closed at the end, the latest addition first. */
  onClose(close: () => Promise<unknown>): void;
}

export async function loadSettings(use: Use): Promise<LocalMode | null> {
  const { PUBLIC_URL, MONGODB_URI } = process.env;
  const folder = PUBLIC_URL && MONGODB_URI ? null : await findDataFolder(use);
  const local = folder && !PUBLIC_URL ? await localMode(folder) : null;
  const env = { ...process.env, ...(folder && { ITEMWISE_DATA: folder }), ...local?.env };
  log.level = configure(env).LOG_LEVEL;
  return local;
}

/** Runs a command with its settings checked and the database open, and closes all afterwards. */
export async function withDatabase<T>(
  run: (services: Services) => Promise<T>,
  use: Use = 'command',
): Promise<T> {
  const closers: (() => Promise<unknown>)[] = [];
  try {
    const local = await loadSettings(use);
    const { MONGODB_URI, ITEMWISE_DATA } = settings();
    let databaseUri = MONGODB_URI;
    if (databaseUri === undefined) {
      const mongod = await startMongod(join(ITEMWISE_DATA, 'mongodb'), { snapshots: true });
      closers.unshift(() => mongod.stop());
      databaseUri = mongod.uriOf('itemwise');
    }
    // Sample people and grades never mix with real ones.
    await connectDatabase(databaseUri, local ? 'itemwise-local' : undefined);
    closers.unshift(disconnectDatabase);
    await refuseIfHalfRestored();
    await checkPause();
    return await run({ local, databaseUri, onClose: (close) => closers.unshift(close) });
  } finally {
    for (const close of closers) {
      await close().catch((err: unknown) => log.error({ err }, 'Something did not close'));
    }
  }
}

/** `withDatabase`, with the stored data first brought up to this release's format. */
export function withServices<T>(run: (services: Services) => Promise<T>, use?: Use): Promise<T> {
  return withDatabase(async (services) => {
    const { MONGODB_URI, ITEMWISE_DATA } = settings();
    if (MONGODB_URI === undefined && (await database().collection('format').findOne()) === null) {
      console.error(
        `Starting a new, empty database in ${ITEMWISE_DATA}. If you have data already, stop and set ITEMWISE_DATA to its folder.`,
      );
    }
    await migrate();
    return run(services);
  }, use);
}
