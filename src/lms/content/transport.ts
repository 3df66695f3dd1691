import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { send, type HttpReply, type HttpRequest } from '../../plumbing/http.js';
import { jsonIn } from '../reply.js';

export type Sender = (url: URL, request?: HttpRequest) => Promise<HttpReply>;

const FIRST_PAUSE_MS = 200;

/** Canvas used to throttle with a 403. */
const isPassing = ({ status, body }: HttpReply): boolean =>
  status >= 500 || status === 429 || (status === 403 && body.includes('Rate Limit Exceeded'));

/** Sends calls that are safe to repeat, again and again while the LMS is busy or out of reach. */
function retrying(tries: number, giveUpMs: number): Sender {
  return async (url, request) => {
    const deadline = Date.now() + giveUpMs;
    for (let attempt = 1; ; attempt++) {
      try {
        const reply = await send(url, request);
        if (!isPassing(reply)) return reply;
        throw new Problem(
          'upstream',
          `${url.host} is busy or failing (status ${reply.status}). Try again in a few minutes.`,
        );
      } catch (error) {
        const passing = error instanceof Problem && error.kind === 'upstream';
        if (!passing || attempt === tries || Date.now() > deadline) throw error;
      }
      await sleep(FIRST_PAUSE_MS * 2 ** (attempt - 1) * (0.5 + Math.random()));
    }
  };
}

/** For a person who is waiting on a page. */
export const briefly = retrying(4, 10_000);
/** For a background job. */
export const patiently = retrying(7, 90_000);

export function expectJson<T>(reply: HttpReply, schema: z.ZodType<T>, lmsName: string): T {
  const value = reply.status === 200 ? jsonIn(reply, schema) : undefined;
  if (value !== undefined) return value;
  throw new Problem(
    'upstream',
    `${lmsName} did not answer as its API should (status ${reply.status}). If that goes on, ask an administrator to check its address on Itemwise's set-up page.`,
  );
}
