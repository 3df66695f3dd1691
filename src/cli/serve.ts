import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LmsKind } from '../domain/launch.js';
import { messageOf, Problem } from '../domain/problem.js';
import { log } from '../plumbing/log.js';
import { modelSettings } from '../plumbing/model-settings.js';
import { settings } from '../plumbing/settings.js';
import { checkPause, PAUSED } from '../store/restoring.js';
import { listen } from '../web/listen.js';
import { warmUp } from '../web/warm-up.js';
import { runUntilStopped } from './stopping.js';

export interface ServeOptions {
  course?: string;
  lms?: LmsKind;
}

/** A worker in a process of its own, so that its work never delays a page. It is restarted if it dies. */
function superviseWorker(databaseUri: string, stop: Promise<void>): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  // Ctrl-C reaches the worker at once, and that exit is not a crash.
  void stop.then(() => stopping.abort());
  const { MONITOR_PORT, ITEMWISE_DATA } = settings();
  const env = {
    ...process.env,
    MONGODB_URI: databaseUri,
    ITEMWISE_DATA,
    MONITOR_PORT: MONITOR_PORT === undefined ? '' : String(MONITOR_PORT + 1),
  };
  const supervised = (async () => {
    while (!signal.aborted) {
      const worker = fork(new URL('main.js', import.meta.url), ['worker'], { env });
      const kill = (): boolean => worker.kill();
      signal.addEventListener('abort', kill);
      await once(worker, 'exit');
      signal.removeEventListener('abort', kill);
      await sleep(2000, null, { signal }).then(
        () => log.error('The worker stopped, and is being started again'),
        () => null,
      );
    }
  })();
  return () => {
    stopping.abort();
    return supervised;
  };
}

export async function serve(options: ServeOptions, withWorker: boolean): Promise<void> {
  if (process.env.PUBLIC_URL && (options.course ?? options.lms)) {
    throw new Problem(
      'invalid',
      '--course and --lms are for local mode. Unset PUBLIC_URL to use them.',
    );
  }
  const model = modelSettings();
  await runUntilStopped(async (services, stop) => {
    const { local, databaseUri } = services;
    if (withWorker) services.onClose(superviseWorker(databaseUri, stop));
    await warmUp();
    services.onClose(await listen());
    const isPaused = await checkPause();
    let address = settings().PUBLIC_URL;
    if (local) {
      const { startLocalSandbox } = await import('./local-sandbox.js');
      const sandbox = await startLocalSandbox({
        ...options,
        port: local.sandboxPort,
        sampleQuiz: !options.course,
        databaseUri,
      }).catch((error: unknown) => {
        throw new Problem('invalid', `The sandbox did not start: ${messageOf(error)}`);
      });
      services.onClose(() => sandbox.close());
      address = sandbox.url;
      if (!isPaused) {
        const { sitSampleTerm } = await import('./sample-term.js');
        const stopping = new AbortController();
        const sitting = sitSampleTerm(sandbox, stopping.signal);
        services.onClose(() => {
          stopping.abort();
          return sitting;
        });
      }
    }
    if (isPaused) return console.log(`\n${PAUSED}\nIt then goes on at ${address}`);
    const writer = model
      ? `the model ${model.name}`
      : 'the built-in definition writer (no model is set)';
    console.log(
      `\nItemwise is ready: ${address}\n\nQuestions come from ${writer}. Ctrl-C stops everything.`,
    );
  });
}
