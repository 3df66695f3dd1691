import assert from 'node:assert/strict';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import mongoose from 'mongoose';
import { findMongod } from '#itemwise/plumbing/find-mongod';
import { startMongod } from '#itemwise/plumbing/mongod';
import { freePort } from '#itemwise/plumbing/ports';
import { itemwise, scratchFolder } from '../support/cli.js';
import { startItemwise } from '../support/command-process.js';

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
  // As when an earlier release's lone server is opened.
  const again = await startMongod(folder, { snapshots: true });
  t.after(() => again.stop());

  const second = await startMongod(folder);
  t.after(() => second.stop());
  const beside = second.uriOf('itemwise');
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

test('it runs until the last process that uses it leaves, and finds itself at another port', async (t) => {
  const folder = scratchFolder();
  const start = () => startMongod(folder, { snapshots: true });
  const first = await start();
  const second = await start();
  await first.stop();
  await command(second.uriOf('itemwise'), { insert: 'grades', documents: [{}] });
  await second.stop();
  assert.equal(readFileSync(join(folder, 'mongod.lock'), 'utf8'), '');

  const squatter = createServer((socket) => socket.destroy()).listen(
    new URL(first.uriOf('itemwise')).port,
    '127.0.0.1',
  );
  t.after(() => squatter.close());
  const moved = await start();
  t.after(() => moved.stop());
  await command(moved.uriOf('itemwise'), { insert: 'grades', documents: [{}] });
  assert.equal((await command(moved.uriOf('itemwise'), { count: 'grades' })).n, 2);
});

test('an install with default settings', async (t) => {
  const [home, first, other] = [1, 2, 3].map(() => realpathSync(scratchFolder()));
  const env = { XDG_DATA_HOME: home, HOME: home, PORT: String(await freePort()) };
  // The program that is installed stays where it was found.
  env.PATH = dirname(await findMongod()) + delimiter + process.env.PATH;
  const data = join(first, '.itemwise', 'mongodb');
  const mongodPid = () => readFileSync(join(data, 'mongod.lock'), 'utf8');

  await t.test('is not made by a command, and is announced by whatever makes it', async () => {
    const { status, stderr } = await itemwise(['institutions'], env, other);
    assert.match(stderr, /There is no data in .*ITEMWISE_DATA/);
    assert.equal(status, 1);
    const made = await itemwise(['institutions'], { ...env, ITEMWISE_DATA: dirname(data) }, other);
    assert.match(made.stderr, /Starting a new, empty database in/);
  });

  let server = await startItemwise(['serve'], env, first);
  t.after(() => server.stop());

  await t.test('is backed up, from another folder, while it is written to', async () => {
    const mongod = await startMongod(data);
    const client = new mongoose.mongo.MongoClient(mongod.uriOf('itemwise-local'));
    let ended = false;
    const backup = itemwise(['backup', 'busy.backup'], env, other).finally(() => (ended = true));
    while (!ended) await client.db().collection('busy').insertOne({});
    await client.close().then(mongod.stop);
    assert.match((await backup).stdout, /Wrote busy.backup/, (await backup).stderr);
  });

  await t.test(
    'is found from another folder after kill -9, and Ctrl-C then stops MongoDB',
    async () => {
      const orphan = mongodPid();
      await server.stop('SIGKILL');
      server = await startItemwise(['serve'], env, other);
      assert.equal(existsSync(join(other, '.itemwise')), false);
      assert.equal(mongodPid(), orphan);
      assert.equal(await server.stop('SIGINT'), 0);
      assert.equal(mongodPid(), '');
    },
  );
});
