// Real MongoDB servers on loopback, with MongoDB's default election settings.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import mongoose from 'mongoose';
import { findMongod } from '#itemwise/plumbing/find-mongod';
import { freePort } from '#itemwise/plumbing/ports';
import { scratchFolder } from './cli.js';
import { eventually } from './eventually.js';

/** Long enough for a machine that is busy with other work. */
export const PATIENCE_MS = 600_000;

/** Runs mongod or mongos until `kill`. Resolves once it answers. */
export async function startServer(program, args) {
  const port = await freePort();
  const child = spawn(program, [...args, '--port', String(port), '--bind_ip', '127.0.0.1'], {
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  process.prependOnceListener('exit', () => child.kill('SIGKILL'));
  const host = `127.0.0.1:${port}`;
  const client = await new mongoose.mongo.MongoClient(`mongodb://${host}`, {
    directConnection: true,
    serverSelectionTimeoutMS: 120_000,
  }).connect();
  return {
    host,
    client,
    command: (command) => client.db('admin').command(command),
    async kill() {
      child.kill('SIGKILL');
      await Promise.all([exited, client.close()]);
    },
  };
}

export async function startReplicaSet(name, size, args = []) {
  const mongod = await findMongod();
  const members = new Set();
  while (members.size < size) {
    const own = ['--replSet', name, '--dbpath', scratchFolder(), '--oplogSize', '1024'];
    const small = ['--wiredTigerCacheSizeGB', '0.5', '--setParameter', 'enableTestCommands=1'];
    members.add(await startServer(mongod, [...own, ...small, ...args]));
  }
  const hosts = [...members].map(({ host }) => host);
  await [...members][0].command({
    replSetInitiate: { _id: name, members: hosts.map((host, _id) => ({ _id, host })) },
  });

  const primary = () =>
    eventually(async () => {
      for (const member of members) {
        if ((await member.command({ hello: 1 })).isWritablePrimary) return member;
      }
      assert.fail('There is no primary.');
    }, PATIENCE_MS);
  const replicate = (on, followers) =>
    Promise.all(
      followers.map((follower) =>
        follower.command({ configureFailPoint: 'stopReplProducer', mode: on ? 'off' : 'alwaysOn' }),
      ),
    );
  await primary();
  return {
    hosts,
    primary,
    uri: `mongodb://${hosts}/itemwise?replicaSet=${name}`,
    /** Runs `work` while the primary fails one kind of call on one collection. */
    async failing(command, collection, how, work) {
      const server = await primary();
      const data = { failCommands: [command], namespace: `itemwise.${collection}`, ...how };
      const turn = (mode) => server.command({ configureFailPoint: 'failCommand', mode, data });
      await turn('alwaysOn');
      await work().finally(() => turn('off'));
    },
    /**
     * On loopback a write is copied at once, so even a careless one would survive. The others
     * therefore stop copying first, and the primary dies with writes that only it holds.
     */
    async killPrimary(aloneMs) {
      const victim = await primary();
      members.delete(victim);
      await replicate(false, [...members]);
      await sleep(aloneMs);
      await victim.kill();
      await replicate(true, [...members]);
    },
    close: () => Promise.all([...members].map((member) => member.kill())),
  };
}
