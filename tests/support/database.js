import { after, before } from 'node:test';
import { connectDatabase, disconnectDatabase } from '#itemwise/plumbing/database';
import { startMongod } from '#itemwise/plumbing/mongod';
import { configure } from '#itemwise/plumbing/settings';
import { migrate } from '#itemwise/store/migrations';
import { stopWorking } from '#itemwise/store/queue';
import { scratchFolder } from './cli.js';

/**
 * Connects this process to a new, real MongoDB. `env` is the settings in force, ready to be
 * passed to a command that should share the database.
 */
export async function openDatabase(overrides = {}) {
  const mongod = await startMongod(scratchFolder());
  const env = {
    PUBLIC_URL: 'http://localhost:4100',
    ITEMWISE_SECRET: 'a secret for tests, 32 characters',
    MONGODB_URI: mongod.uriOf('itemwise'),
    ALLOW_PRIVATE_ADDRESSES: 'true',
    TIME_ZONE: 'UTC',
    ...overrides,
  };
  configure(env);
  await connectDatabase(env.MONGODB_URI);
  await migrate();
  const close = async () => {
    await stopWorking();
    await disconnectDatabase();
    await mongod.stop();
  };
  return { env, close };
}

/** `openDatabase` around the tests of one file. */
export function useDatabase(overrides) {
  let opened;
  before(async () => (opened = await openDatabase(overrides)));
  after(() => opened.close());
}
