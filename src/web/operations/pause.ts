import type { ServerResponse } from 'node:http';
import { checkPause } from '../../store/restoring.js';
import { sharingReads } from '../../store/shared-reads.js';
import { sendText } from './health.js';

type Gate = (response: ServerResponse, answer: () => void) => void;

const MESSAGE =
  'Itemwise has been restored from a backup, and is paused until whoever runs it has finished. Try again later.';

/** Keeps every page shut while a restored install is paused. Once open, it asks the database no more. */
export async function pauseGate(): Promise<Gate> {
  let paused = await checkPause();
  const look = sharingReads<void, boolean>(() => checkPause().catch(() => true));
  return (response, answer) => {
    if (!paused) return answer();
    void look().then((still) => {
      paused &&= still;
      if (paused) sendText(response, 503, MESSAGE);
      else answer();
    });
  };
}
