import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import mongoose from 'mongoose';
import { startMongod } from '#itemwise/plumbing/mongod';
import { scratchFolder } from '../support/cli.js';

async function command(uri, body, database = 'itemwise') {
  const client = new mongoose.mongo.MongoClient(uri);
  return client
    .db(database)
    .command(body)
    .finally(() => client.close());
}

test('the MongoDB that Itemwise starts answers only to the owner of the data folder', async (t) => {
  const folder = join(scratchFolder(), 'mongodb');
  const first = await startMongod(folder);
  await command(first.uriOf('itemwise'), { insert: 'grades', documents: [{ share: 1 }] });
  await first.stop();
  const again = await startMongod(folder);
  t.after(() => again.stop());

  const beside = (await startMongod(folder)).uriOf('itemwise');
  assert.equal((await command(beside, { count: 'grades' })).n, 1);
  const stranger = `mongodb://${new URL(beside).host}`;
  const refused = { codeName: 'Unauthorized' };
  await assert.rejects(command(stranger, { find: 'grades' }), refused);
  const user = { createUser: 'other', pwd: 'other', roles: ['root'] };
  await assert.rejects(command(stranger, user, 'admin'), refused);
  for (const path of [folder, join(folder, 'password')]) {
    assert.equal(statSync(path).mode & 0o077, 0);
  }
});
