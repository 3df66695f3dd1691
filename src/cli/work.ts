import { startWorker } from '../jobs/worker.js';
import { modelSettings } from '../plumbing/model-settings.js';
import { withServices } from './services.js';
import { stopRequested } from './stopping.js';

export async function work(): Promise<void> {
  const stop = stopRequested();
  modelSettings();
  await withServices(async (services) => {
    services.onClose(await startWorker());
    await stop;
  });
  // A job cut short may still hold timers and threads. Another worker takes it up.
  process.exit();
}
