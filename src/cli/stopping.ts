import { loadMathjs } from '../domain/kinds/formula.js';
import { Problem } from '../domain/problem.js';
import { log } from '../plumbing/log.js';
import { settings } from '../plumbing/settings.js';
import { checkFormat } from '../store/migrations/run.js';
import { checkPause, PAUSED } from '../store/restoring.js';
import { setReady } from '../web/operations/health.js';
import { startMonitor } from '../web/operations/monitor.js';
import { withServices, type Services } from './services.js';

/** Time to close the database, once work under way has had its own. */
const CLOSING_SECONDS = 5;
/** How often a process looks whether a later release has begun to migrate the data. */
const FORMAT_CHECK_MS = 1000;

/**
 * Resolves when this process is told to stop. The handlers stay, so that a second signal, as when
 * both the terminal and npm pass on Ctrl-C, does not cut the shutdown short.
 */
function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    // A worker whose parent was killed sees only its channel close.
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect'])
      process.on(event, () => resolve());
  });
}

/** Node would print the error whole, with whatever request or document it carries. */
function crash(err: unknown): never {
  log.fatal({ err }, 'Itemwise met a fault and is stopping');
  process.exit(1);
}

function limitShutdown(): void {
  const { DRAIN_SECONDS, SHUTDOWN_SECONDS } = settings();
  const giveUp = (): void => {
    log.error('Stopping took too long, so what is left passes to the next process');
    process.exit(1);
  };
  setTimeout(giveUp, (DRAIN_SECONDS + SHUTDOWN_SECONDS + CLOSING_SECONDS) * 1000);
}

/** The life of a web or worker process: it starts, is monitored, and stops in a bounded time. */
export async function runUntilStopped(
  start: (services: Services, stop: Promise<void>) => Promise<void>,
): Promise<never> {
  let outdated: Problem | undefined;
  let stopNow = (): void => undefined;
  const stop = Promise.race([stopRequested(), new Promise<void>((resolve) => (stopNow = resolve))]);
  // Ten frames do not reach from the database driver back to our own code.
  Error.stackTraceLimit = 25;
  process.on('uncaughtException', crash);
  await withServices(async (services) => {
    services.onClose(await startMonitor());
    if (await checkPause()) log.warn(PAUSED);
    // Now, or the first calculated question of an exam would hold up everybody.
    loadMathjs();
    await start(services, stop);
    log.info('Started');
    const watch = setInterval(() => {
      checkFormat().catch((error: unknown) => {
        // Any other error is the database being away, which passes.
        if (!(error instanceof Problem)) return;
        outdated = error;
        stopNow();
      });
    }, FORMAT_CHECK_MS);
    await stop;
    clearInterval(watch);
    setReady(false);
    log.info('Stopping');
    limitShutdown();
  }, 'server').catch((error: unknown) => {
    if (error instanceof Problem) throw error;
    crash(error);
  });
  if (outdated) log.fatal(outdated.message);
  // A job cut short may still hold timers and threads. Another worker takes it up.
  process.exit(outdated ? 1 : undefined);
}
