import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import mongoose from 'mongoose';
import which from 'which';
import { messageOf, Problem } from '../domain/problem.js';
import { makeDataFolder } from './data-folder.js';
import { freePort } from './ports.js';

export interface Mongod {
  uriOf(database: string): string;
  stop(): Promise<void>;
}

const CACHE = envPaths('itemwise', { suffix: '' }).cache;
const USER = 'itemwise';
const UNAUTHORIZED = 13;

/** A `mongod` from PATH, else from conda-forge, else from MongoDB's own downloads. */
export async function findMongod(): Promise<string> {
  const onPath = await which('mongod', { nothrow: true });
  if (onPath !== null) return onPath;
  try {
    const micromamba = await which('micromamba', { nothrow: true });
    if (micromamba !== null) return await fromCondaForge(micromamba);
    const { MongoBinary } = await import('mongodb-memory-server-core');
    return await MongoBinary.getPath({ downloadDir: CACHE });
  } catch (error) {
    throw new Problem(
      'upstream',
      `Could not install MongoDB: ${messageOf(error)}\nPut mongod on your PATH, or set MONGODB_URI.`,
    );
  }
}

async function fromCondaForge(micromamba: string): Promise<string> {
  const prefix = join(CACHE, 'mongodb');
  // Written last, so that an install cut short is done again.
  const finished = join(prefix, 'installed');
  if (!existsSync(finished)) {
    console.error('Installing MongoDB from conda-forge, once...');
    await rm(prefix, { recursive: true, force: true });
    const create = ['create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge'];
    await promisify(execFile)(micromamba, [...create, '--prefix', prefix, 'mongodb=8']);
    await writeFile(finished, '');
  }
  return join(prefix, 'bin', 'mongod');
}

/** Made at the first run. Every user of the machine reaches loopback, but not this file. */
async function passwordIn(folder: string): Promise<string> {
  const file = join(folder, 'password');
  if (!existsSync(file)) await writeFile(file, randomBytes(32).toString('hex'), { mode: 0o600 });
  return readFile(file, 'utf8');
}

/** MongoDB lets a local client add the first user, and do nothing else. */
async function addFirstUser(port: number, password: string): Promise<void> {
  const client = new mongoose.mongo.MongoClient(`mongodb://127.0.0.1:${port}`);
  const user = { createUser: USER, pwd: password, roles: ['root'], mechanisms: ['SCRAM-SHA-256'] };
  try {
    await client.db('admin').command({ ...user, writeConcern: { j: true } });
  } catch (error) {
    const hasOne = error instanceof mongoose.mongo.MongoServerError && error.code === UNAUTHORIZED;
    if (!hasOne) throw error;
  } finally {
    await client.close();
  }
}

/**
 * Runs MongoDB on a data folder, on loopback and with a password. If one already runs there, as
 * when an admin command is given beside a running server, that one is used and left running.
 */
export async function startMongod(folder: string): Promise<Mongod> {
  await makeDataFolder(folder);
  const password = await passwordIn(folder);
  const on = (port: number, stop: Mongod['stop']): Mongod => ({
    uriOf: (name) => `mongodb://${USER}:${password}@127.0.0.1:${port}/${name}?authSource=admin`,
    stop,
  });
  const portFile = join(folder, 'port');
  const lastPort = existsSync(portFile) ? Number(await readFile(portFile, 'utf8')) : 0;
  const port = await freePort(lastPort);
  const server = spawn(
    await findMongod(),
    ['--dbpath', folder, '--port', String(port), '--bind_ip', '127.0.0.1', '--auth', '--quiet'],
    // Its own process group keeps Ctrl-C from stopping it before the work that needs it.
    { stdio: ['ignore', 'pipe', 'inherit'], detached: true },
  );
  process.once('exit', () => server.kill());
  const exited = once(server, 'exit');

  let fault = '';
  for await (const line of createInterface(server.stdout)) {
    if (/"s":"[EF]"/.test(line)) fault ||= line;
    if (!line.includes('Waiting for connections')) continue;
    await addFirstUser(port, password);
    await writeFile(portFile, String(port));
    setImmediate(() => server.stdout.resume());
    return on(port, async () => {
      server.kill();
      await exited;
    });
  }
  if (fault.includes('DBPathInUse')) return on(lastPort, () => Promise.resolve());
  throw new Problem('upstream', `MongoDB did not start on ${folder}. ${fault}`);
}
