import { after, before } from 'node:test';
import mongoose from 'mongoose';
import { newId } from '#itemwise/plumbing/ids';
import { connectDatabase, database, disconnectDatabase } from '#itemwise/plumbing/database';
import { startMongod } from '#itemwise/plumbing/mongod';
import { configure } from '#itemwise/plumbing/settings';
import { migrate } from '#itemwise/store/migrations/run';
import { stopWorking } from '#itemwise/store/queue';
import { scratchFolder } from './cli.js';
import { sharing } from './together.js';

/** A new database in the server that `npm test` shares, or else in a server of its own. */
async function newDatabase(ownServer) {
  const shared = process.env.TEST_MONGODB_URI;
  if (shared && !ownServer)
    return { uri: Object.assign(new URL(shared), { pathname: `/test-${newId()}` }).href };
  const mongod = await startMongod(scratchFolder());
  return { uri: mongod.uriOf('itemwise'), mongod };
}

let kept;

/** As when the process started. They would otherwise make their indexes through the closed client. */
function letModelsAwaitNextConnection() {
  mongoose.connection.config.bufferCommands = true;
  for (const model of Object.values(mongoose.models)) model.init();
}

async function emptyDatabase() {
  const collections = await database().collections();
  const own = collections.filter(({ collectionName }) => !collectionName.startsWith('system.'));
  await Promise.all(own.map((collection) => collection.deleteMany({})));
}

/**
 * Connects this process to an empty, real database. `env` is the settings in force, ready to be
 * passed to a command that should share the database.
 */
export async function openDatabase(overrides = {}, { ownServer = false } = {}) {
  const { uri, mongod } = kept ?? (await newDatabase(ownServer));
  const env = {
    PUBLIC_URL: 'http://localhost:4100',
    ITEMWISE_SECRET: 'a secret for tests, 32 characters',
    MONGODB_URI: uri,
    ALLOW_PRIVATE_ADDRESSES: 'true',
    TIME_ZONE: 'UTC',
    NIGHTLY_HOUR: String((new Date().getUTCHours() + 12) % 24),
    ...overrides,
  };
  if (sharing.isOn && ownServer)
    throw new Error('List this file under ALONE in tests/support/run.js.');
  configure(env);
  await connectDatabase(env.MONGODB_URI);
  await migrate();
  const disconnect = async () => {
    if (!mongod && env.MONGODB_URI === uri) await database().dropDatabase();
    await disconnectDatabase();
    letModelsAwaitNextConnection();
    await mongod?.stop();
  };
  if (sharing.isOn) [kept, sharing.close] = [{ uri, mongod }, disconnect];
  const close = () => stopWorking().then(sharing.isOn ? emptyDatabase : disconnect);
  return { env, close };
}

/** `openDatabase` around the tests of one file. */
export function useDatabase(overrides) {
  let opened;
  before(async () => (opened = await openDatabase(overrides)));
  after(() => opened.close());
}
