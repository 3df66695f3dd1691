import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Problem } from '../domain/problem.js';
import { makeDataFolder } from './data-folder.js';
import { findMongod } from './find-mongod.js';
import { administer, prepare, replicaSetArguments, uriOf, type Address } from './mongod-setup.js';
import { isRunning, joinUsers } from './mongod-users.js';
import { freePort } from './ports.js';

export interface Mongod {
  uriOf(database: string): string;
  /** Stops it, unless another process is using it. */
  stop(): Promise<void>;
}

/** How long another process may take to start or stop the server on a folder. */
const PATIENCE_MS = 60_000;
const POLL_MS = 100;

const numberIn = async (file: string): Promise<number> =>
  existsSync(file) ? Number(await readFile(file, 'utf8')) : 0;

/** Made at the first run. Every user of the machine reaches loopback, but not this file. */
async function passwordIn(file: string): Promise<string> {
  if (!existsSync(file)) await writeFile(file, randomBytes(32).toString('hex'), { mode: 0o600 });
  return readFile(file, 'utf8');
}

/** Resolves once it listens, or to null if another server has the folder. */
async function launch(folder: string, port: number, more: string[]): Promise<ChildProcess | null> {
  const server = spawn(
    await findMongod(),
    [
      '--dbpath',
      folder,
      '--port',
      String(port),
      '--bind_ip',
      '127.0.0.1',
      '--auth',
      '--quiet',
      ...more,
    ],
    // Its own process group keeps Ctrl-C from stopping it before the work that needs it.
    { stdio: ['ignore', 'pipe', 'pipe'], detached: true },
  );
  const abandon = (): boolean => server.kill();
  process.once('exit', abandon);
  let fault = '';
  server.stderr.on('data', (text) => (fault += String(text)));
  try {
    for await (const line of createInterface(server.stdout)) {
      if (/"s":"[EF]"/.test(line)) fault ||= line;
      if (!line.includes('Waiting for connections')) continue;
      await writeFile(join(folder, 'pid'), String(server.pid));
      await writeFile(join(folder, 'port'), String(port));
      setImmediate(() => server.stdout.resume());
      // It may have to outlive this process.
      for (const handle of [server, server.stdout, server.stderr]) (handle as Socket).unref();
      return server;
    }
  } finally {
    process.off('exit', abandon);
  }
  if (fault.includes('DBPathInUse')) return null;
  throw new Problem('upstream', `MongoDB did not start on ${folder}. ${fault}`);
}

async function stopOwn(server: ChildProcess): Promise<void> {
  server.ref();
  if (server.kill()) await once(server, 'exit');
}

/** Stops a server that another process started, as when that one was killed. */
async function stopAdopted(folder: string, address: Address): Promise<void> {
  const pid = Number((await administer(address, { serverStatus: 1 })).pid);
  // Whatever started it without noting that has not counted itself among its users either.
  if (pid !== (await numberIn(join(folder, 'pid')))) return;
  // It closes the connection in place of an answer.
  await administer(address, { shutdown: 1, force: true, timeoutSecs: 0 }).catch(() => null);
  // A process that has ended still counts as running until its parent collects it.
  const lingers = async (): Promise<boolean> =>
    isRunning(pid) &&
    (statSync(join(folder, 'mongod.lock')).size > 0 ||
      (await freePort(address.port)) !== address.port);
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS && (await lingers());)
    await sleep(POLL_MS);
}

/**
 * Runs MongoDB on a data folder, on loopback and with a password, or uses the one that runs there.
 * With `snapshots` it is a replica set of one, which can be backed up while it is written to.
 */
export async function startMongod(folder: string, { snapshots = false } = {}): Promise<Mongod> {
  await makeDataFolder(folder);
  const passwordFile = join(folder, 'password');
  const password = await passwordIn(passwordFile);
  const leave = joinUsers(folder);
  let own: ChildProcess | null = null;
  const atExit = (): unknown => leave() && own?.kill();
  process.once('exit', atExit);

  for (const began = Date.now(); ; await sleep(POLL_MS)) {
    const lastPort = await numberIn(join(folder, 'port'));
    const port = await freePort(lastPort);
    own = await launch(folder, port, snapshots ? replicaSetArguments(passwordFile) : []);
    const address = { port: own ? port : lastPort, password };
    try {
      await prepare(address);
    } catch (error) {
      // The server that has the folder may be starting or stopping.
      if (own === null && Date.now() - began < PATIENCE_MS) continue;
      throw new Problem('upstream', `MongoDB on ${folder} cannot be used: ${messageOf(error)}`);
    }
    return {
      uriOf: (database) => uriOf(address, database),
      async stop() {
        process.off('exit', atExit);
        if (leave()) await (own ? stopOwn(own) : stopAdopted(folder, address));
      },
    };
  }
}
