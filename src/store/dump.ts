// The whole database as a stream of BSON documents. One without an `_id` names the collection
// of those that follow. Indexes are left out, since start-up builds them.
import { createHash, type Hash } from 'node:crypto';
import mongoose from 'mongoose';
import { Problem } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';
import { database } from '../plumbing/database.js';

const { BSON, MongoServerError } = mongoose.mongo;
const BATCH_BYTES = MEGABYTE;
const SNAPSHOT_TOO_OLD = 239;
const MOST_TRIES = 5;

type Session = mongoose.mongo.ClientSession;
type Write = (bytes: AsyncIterable<Uint8Array>) => Promise<void>;

export async function collectionNames(): Promise<string[]> {
  const found = await database().listCollections({}, { nameOnly: true }).toArray();
  const names = found.map(({ name }) => name);
  return names.filter((name) => !name.startsWith('system.')).sort();
}

async function* dump(session?: Session): AsyncIterable<Uint8Array> {
  for (const collection of await collectionNames()) {
    yield BSON.serialize({ collection });
    const cursor = database()
      .collection(collection)
      .find<Uint8Array>({}, { session, raw: true, batchSize: 2000 });
    while (await cursor.hasNext()) yield Buffer.concat(cursor.readBufferedDocuments());
  }
}

async function writeSnapshot(write: Write): Promise<void> {
  const client = mongoose.connection.getClient();
  try {
    await client.withSession({ snapshot: true }, (session) => write(dump(session)));
  } catch (error) {
    if (!(error instanceof MongoServerError && error.code === SNAPSHOT_TOO_OLD)) throw error;
    throw new Problem(
      'upstream',
      "The backup took longer than MongoDB keeps a snapshot. Raise the servers' minSnapshotHistoryWindowInSeconds.",
    );
  }
}

async function* hashing(hash: Hash): AsyncIterable<Uint8Array> {
  for await (const bytes of dump()) {
    hash.update(bytes);
    yield bytes;
  }
}

/** A lone server has no snapshots. A copy is of one moment if a second reading finds the same. */
async function writeWhileStill(write: Write): Promise<void> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const [written, reread] = [createHash('sha256'), createHash('sha256')];
    await write(hashing(written));
    for await (const bytes of dump()) reread.update(bytes);
    if (written.digest().equals(reread.digest())) return;
  }
  throw new Problem(
    'conflict',
    'The data kept changing during the backup. Try at a quiet hour, or with Itemwise stopped. A replica set can be backed up at any time.',
  );
}

/** Has `write` store the database as it was at one moment. It may be asked to start again. */
export async function writeDump(write: Write): Promise<void> {
  const hello = await database().command({ hello: 1 });
  const hasSnapshots = 'setName' in hello || hello.msg === 'isdbgrid';
  await (hasSnapshots ? writeSnapshot(write) : writeWhileStill(write));
}

async function* documentsIn(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    // A document starts with its own length.
    while (rest.length >= 4 && rest.length >= rest.readInt32LE()) {
      const length = rest.readInt32LE();
      yield rest.subarray(0, length);
      rest = rest.subarray(length);
    }
  }
}

export async function loadDump(chunks: AsyncIterable<Buffer>): Promise<void> {
  let collection = '';
  let batch: mongoose.mongo.Document[] = [];
  let batchBytes = 0;
  const insert = async (): Promise<void> => {
    if (batch.length > 0) await database().collection(collection).insertMany(batch);
    [batch, batchBytes] = [[], 0];
  };
  for await (const bytes of documentsIn(chunks)) {
    // Unpromoted, so that each number keeps its type.
    const document = BSON.deserialize(bytes, { promoteValues: false, bsonRegExp: true });
    if ('_id' in document) {
      batch.push(document);
      if ((batchBytes += bytes.length) >= BATCH_BYTES) await insert();
    } else {
      await insert();
      collection = String(document.collection);
    }
  }
  await insert();
}
