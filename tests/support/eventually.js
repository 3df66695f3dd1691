import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats an assertion until it holds, for work that goes on in the background. */
export async function eventually(check, timeoutMs = 60_000) {
  for (const end = Date.now() + timeoutMs; ; await sleep(150)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
