import { startWorker } from '../jobs/worker.js';
import { modelSettings } from '../plumbing/model-settings.js';
import { setReady } from '../web/operations/health.js';
import { runUntilStopped } from './stopping.js';

export async function work(): Promise<void> {
  modelSettings();
  await runUntilStopped(async (services) => {
    services.onClose(await startWorker());
    setReady(true);
  });
}
