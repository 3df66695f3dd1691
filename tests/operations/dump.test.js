import assert from 'node:assert/strict';
import { test } from 'node:test';
import mongoose from 'mongoose';
import { connectDatabase, database, disconnectDatabase } from '#itemwise/plumbing/database';
import { startMongod } from '#itemwise/plumbing/mongod';
import { loadDump, writeDump } from '#itemwise/store/dump';
import { scratchFolder } from '../support/cli.js';
import { startReplicaSet } from '../support/replica-set.js';

const { Binary, Double, Long } = mongoose.mongo;
const KINDS = {
  long: Long.fromInt(1),
  double: new Double(1),
  at: new Date(5),
  bytes: new Binary(Buffer.of(1)),
};

/** Adds a record to the first and the last collection of a dump, in that order. */
async function addPair() {
  for (const name of ['a', 'z'])
    await database()
      .collection(name)
      .insertOne({ ...KINDS });
}

/** Dumps the database, calling `disturb` halfway through each try, and restores it in small pieces. */
async function copyWhile(disturb) {
  let pieces;
  await writeDump(async (bytes) => {
    pieces = [];
    for await (const piece of bytes) if (pieces.push(piece) === 3) await disturb();
  });
  await database().dropDatabase();
  await loadDump([...Buffer.concat(pieces)].map((byte) => Buffer.of(byte)));
  const read = (name) =>
    database()
      .collection(name)
      .find({}, { promoteValues: false, projection: { _id: 0 } })
      .toArray();
  return [await read('a'), await read('z')];
}

async function connectTo(t, uri, stop) {
  await connectDatabase(uri);
  t.after(() => disconnectDatabase().then(stop));
  await addPair();
}

test('a replica set is copied as it was at the start, with every type kept', async (t) => {
  const set = await startReplicaSet('backup', 1);
  await connectTo(t, set.uri, set.close);
  const copy = await copyWhile(addPair);
  const json = (value) => mongoose.mongo.BSON.EJSON.stringify(value, { relaxed: false });
  assert.equal(json(copy), json([[KINDS], [KINDS]]));
});

test('a lone server is copied again if it changed, and refused if it never rests', async (t) => {
  const mongod = await startMongod(scratchFolder());
  await connectTo(t, mongod.uriOf('itemwise'), mongod.stop);
  let writes = 2;
  const [first, last] = await copyWhile(() => writes-- > 0 && addPair());
  assert.deepEqual([first.length, last.length], [3, 3]);
  await assert.rejects(copyWhile(addPair), /kept changing/);
});
