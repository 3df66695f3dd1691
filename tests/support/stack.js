import { after } from 'node:test';
import { startLocalSandbox } from '#itemwise/cli/local-sandbox';
import { startWorker } from '#itemwise/jobs/worker';
import { freePort } from '#itemwise/plumbing/ports';
import { Institutions } from '#itemwise/store/institutions';
import { listen } from '#itemwise/web/listen';
import { openDatabase } from './database.js';
import './same-browser.js';

// No id comes twice in a process, whose caches outlast a database.
let institutions = 0;

/**
 * The whole product in this process: MongoDB and, unless turned off, the pages and a worker.
 * `addLms(kind)` starts a sandbox with the tool installed, as an
 * institution of its own, whose id is the sandbox's `institutionId`.
 */
export async function startStack({
  pages = true,
  worker = true,
  env = {},
  ownServer = false,
} = {}) {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const database = await openDatabase(
    { PUBLIC_URL: url, PORT: String(port), ...env },
    { ownServer },
  );
  const closers = [database.close];
  if (pages) closers.push(await listen());
  if (worker) closers.push(await startWorker());
  return {
    url,
    env: database.env,
    async addLms(lms, options = {}) {
      const institutionId = `${lms}-${++institutions}`;
      const sandbox = await startLocalSandbox({ lms, institutionId, ...options });
      // Or a slow test would meet the institution's first nightly run halfway through.
      await Institutions.updateOne({ id: institutionId }, { lastNightAt: new Date() });
      closers.splice(1, 0, () => sandbox.close());
      return Object.assign(sandbox, { institutionId });
    },
    async close() {
      for (const close of closers.toReversed()) await close();
    },
  };
}

/** `startStack` for the tests of one file, closed after them. */
export async function useStack(options) {
  const stack = await startStack(options);
  after(() => stack.close());
  return stack;
}
