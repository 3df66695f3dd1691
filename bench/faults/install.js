// Itemwise as a university runs it: separate processes behind a balancer, on a replica set.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { SMTPServer } from 'smtp-server';
import { startLocalSandbox } from '#itemwise/cli/local-sandbox';
import { connectDatabase, disconnectDatabase } from '#itemwise/plumbing/database';
import { freePort } from '#itemwise/plumbing/ports';
import { configure } from '#itemwise/plumbing/settings';
import { migrate } from '#itemwise/store/migrations/run';
import { spawnItemwise } from '../../tests/support/command-process.js';
import { eventually } from '../../tests/support/eventually.js';
import { startModelServer } from '../../tests/support/model-server.js';
import { startBalancer } from './balancer.js';
import { PATIENCE_MS } from '../../tests/support/replica-set.js';

export const INSTITUTION = 'bench';
const PROBE = `--expose-gc --import ${new URL('probe.js', import.meta.url)}`;
const RESTART_MS = 3000;

/** A web or worker process, which is started again whenever it ends, as a service manager would. */
class Service {
  /** Ends that nobody asked for. */
  crashes = 0;

  constructor(command, env) {
    Object.assign(this, { command, env });
    this.start();
  }

  start() {
    if (this.closed) return;
    this.running = spawnItemwise([this.command], { ...this.env, NODE_OPTIONS: PROBE });
    this.lines = createInterface(this.running.child.stdout);
    this.running.child.once('exit', (_, signal) => {
      if (signal !== 'SIGKILL') this.crashes++;
      void sleep(RESTART_MS).then(() => this.start());
    });
  }

  get pid() {
    return this.running.child.pid;
  }

  /** CPU time so far, and memory after a full garbage collection. */
  async usage() {
    const lines = on(this.lines, 'line', { signal: AbortSignal.timeout(PATIENCE_MS) });
    this.running.child.kill('SIGUSR2');
    for await (const [line] of lines) if (line.startsWith('{')) return JSON.parse(line);
  }

  kill() {
    return this.running.stop('SIGKILL');
  }

  close() {
    this.closed = true;
    return this.kill();
  }
}

async function startMailServer() {
  const mails = [];
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    onData: (stream, _, done) => void stream.toArray().then((mail) => done(void mails.push(mail))),
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { mails, url: `smtp://127.0.0.1:${server.server.address().port}`, server };
}

/**
 * Starts `size` web processes and as many workers, all at once on an empty database, with a
 * sandbox Canvas, a scripted model and a mail server. Everything is closed after `use`.
 */
export async function withInstall(mongodb, size, use) {
  const ports = [];
  while (ports.length < size) ports.push(await freePort());
  const balancer = await startBalancer(ports);
  const model = await startModelServer();
  const smtp = await startMailServer();
  const env = {
    PUBLIC_URL: balancer.url,
    ITEMWISE_SECRET: 'a secret for the faults benchmark',
    MONGODB_URI: mongodb.uri,
    ALLOW_PRIVATE_ADDRESSES: 'true',
    TIME_ZONE: 'UTC',
    // Half a day away, so that only the benchmark makes a night fall due.
    NIGHTLY_HOUR: String((new Date().getUTCHours() + 12) % 24),
    SMTP_URL: smtp.url,
    LOG_LEVEL: process.env.LOG_LEVEL ?? 'silent',
    ...model.env,
  };
  const webs = ports.map((port) => new Service('serve', { ...env, PORT: String(port) }));
  const workers = ports.map(() => new Service('worker', env));
  const services = [...webs, ...workers];
  const closeServices = () => Promise.all(services.map((service) => service.close()));
  // After an interruption their database is gone, and a gentler stop would wait for it.
  process.prependOnceListener('exit', closeServices);
  let lms;
  try {
    const answers = async (port) => assert.ok((await fetch(`http://127.0.0.1:${port}/`)).ok);
    await eventually(() => Promise.all(ports.map(answers)), PATIENCE_MS);
    configure(env);
    await connectDatabase(env.MONGODB_URI);
    await migrate();
    lms = await startLocalSandbox({ lms: 'canvas', institutionId: INSTITUTION });
    const crashes = () => services.reduce((sum, service) => sum + service.crashes, 0);
    await use({ lms, model, mails: smtp.mails, webs, workers, crashes });
  } finally {
    await closeServices();
    balancer.close();
    smtp.server.close();
    await Promise.all([lms?.close(), model.close(), disconnectDatabase()]);
    await mongodb.close();
  }
}
