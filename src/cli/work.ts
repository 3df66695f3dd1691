import { setTimeout as sleep } from 'node:timers/promises';
import { startWorker } from '../jobs/worker.js';
import { modelSettings } from '../plumbing/model-settings.js';
import { checkPause } from '../store/restoring.js';
import { setReady } from '../web/operations/health.js';
import { runUntilStopped } from './stopping.js';

const PAUSE_CHECK_MS = 1000;

export async function work(): Promise<void> {
  modelSettings();
  await runUntilStopped(async (services, stop) => {
    const stopped = stop.then(() => true);
    // If the database is away, the pause may still be there when it is back.
    while (await checkPause().catch(() => true)) {
      setReady(true);
      if (await Promise.race([stopped, sleep(PAUSE_CHECK_MS, false)])) return;
    }
    services.onClose(await startWorker());
    setReady(true);
  });
}
