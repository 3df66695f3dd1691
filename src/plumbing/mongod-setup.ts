// What the built-in MongoDB needs once it listens. Every step is safe to repeat.
import { setTimeout as sleep } from 'node:timers/promises';
import mongoose, { type mongo } from 'mongoose';

export interface Address {
  port: number;
  password: string;
}

const USER = 'itemwise';
const SET = 'itemwise';
const UNAUTHORIZED = 13;
/** At a new port, it first waits up to 30 seconds for whatever has the old one to answer. */
const ELECTION_MS = 90_000;

export const replicaSetArguments = (keyFile: string): string[] => [
  ...['--replSet', SET, '--keyFile', keyFile],
  // In megabytes. No other member reads this log, and erased records stay in it until overwritten.
  ...['--oplogSize', '16'],
  ...['--setParameter', 'shutdownTimeoutMillisForSignaledShutdown=0'],
];

export const uriOf = ({ port, password }: Address, database: string): string =>
  `mongodb://${USER}:${password}@127.0.0.1:${port}/${database}?authSource=admin&directConnection=true`;

async function run(uri: string, command: mongo.Document): Promise<mongo.Document> {
  const client = new mongoose.mongo.MongoClient(uri, { serverSelectionTimeoutMS: 5000 });
  return client
    .db('admin')
    .command(command)
    .finally(() => client.close());
}

export const administer = (address: Address, command: mongo.Document): Promise<mongo.Document> =>
  run(uriOf(address, 'admin'), command);

/** Until it has a user, MongoDB lets a local client set it up. Null once it has one. */
async function asStranger(
  { port }: Address,
  command: mongo.Document,
): Promise<mongo.Document | null> {
  try {
    return await run(`mongodb://127.0.0.1:${port}/?directConnection=true`, command);
  } catch (error) {
    if (error instanceof mongoose.mongo.MongoServerError && error.code === UNAUTHORIZED)
      return null;
    throw error;
  }
}

/** Makes the server the only member of its set, at whatever port it has now. */
async function becomePrimary(address: Address): Promise<void> {
  const host = `127.0.0.1:${address.port}`;
  const config = { _id: SET, members: [{ _id: 0, host }] };
  const setUp = async (command: mongo.Document): Promise<unknown> =>
    (await asStranger(address, command)) ?? administer(address, command);
  let refusal: unknown;
  for (const began = Date.now(); Date.now() - began < ELECTION_MS; await sleep(50)) {
    const hello = await asStranger(address, { hello: 1 });
    if (hello?.isWritablePrimary) return;
    if (hello?.me === host) continue;
    // It has no set yet, has one at another port, or is still reading its own.
    await setUp({ replSetInitiate: config })
      .catch(() => setUp({ replSetReconfig: { ...config, version: 1 }, force: true }))
      .catch((error: unknown) => (refusal = error));
  }
  throw refusal instanceof Error ? refusal : new Error('It does not accept writes.');
}

export async function prepare(address: Address): Promise<void> {
  await becomePrimary(address);
  await asStranger(address, {
    ...{ createUser: USER, pwd: address.password, roles: ['root'] },
    mechanisms: ['SCRAM-SHA-256'],
    writeConcern: { j: true },
  });
}
