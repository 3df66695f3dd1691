// One chat completion over HTTP, with retries that always end.
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { type ClientOptions } from 'openai';
import { Agent, fetch } from 'undici';
import { z } from 'zod';
import type { ModelSettings, TokenUsage } from '../request.js';
import {
  callFailed,
  isApiError,
  isOutOfCredit,
  notAModelServer,
  timedOut,
  type Unusable,
} from './failures.js';
import { NO_USAGE, tokensIn } from './tokens.js';

const MOST_TRIES = 6;
const MOST_TIMEOUTS = 2;
const LONGEST_WAIT_MS = 60_000;

export type ChatRequest = OpenAI.ChatCompletionCreateParamsNonStreaming;

export interface Reply {
  content: string;
  unusable: Unusable | null;
  usage: TokenUsage;
}

const count = z.int().nonnegative();
const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
});
const completion = z.object({
  choices: z.tuple([choice], choice),
  usage: z
    .object({
      prompt_tokens: count.positive(),
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
    })
    .nullable()
    .catch(null),
});

// Node's own fetch gives up after five minutes, which a local model can need.
const patientFetch = {
  fetch,
  fetchOptions: { dispatcher: new Agent({ headersTimeout: 0, bodyTimeout: 0 }) },
} as unknown as Pick<ClientOptions, 'fetch' | 'fetchOptions'>;

export class Transport {
  private readonly client: OpenAI;
  private takesCacheKey = true;

  constructor(private readonly settings: ModelSettings) {
    this.client = new OpenAI({
      baseURL: settings.baseUrl,
      apiKey: settings.apiKey ?? 'none',
      // The SDK would retry an empty account, and obey a Retry-After of any length.
      maxRetries: 0,
      timeout: (settings.timeoutSeconds + 1) * 1000,
      ...patientFetch,
    });
  }

  async send(request: ChatRequest, cacheKey: string, signal: AbortSignal): Promise<Reply> {
    let timeouts = 0;
    for (let tries = 1; ; tries += 1) {
      const body = this.takesCacheKey ? { ...request, prompt_cache_key: cacheKey } : request;
      // Unlike the SDK's timeout, this one also covers a body that stalls.
      const deadline = AbortSignal.timeout(this.settings.timeoutSeconds * 1000);
      // The SDK leaves a listener on its signal, which Node then keeps until it is aborted.
      const ended = new AbortController();
      let answer: unknown;
      try {
        answer = await this.client.chat.completions.create(body, {
          signal: AbortSignal.any([signal, deadline, ended.signal]),
        });
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof SyntaxError) throw notAModelServer(this.settings);
        if (isFiltered(error)) return { content: '', unusable: 'refused', usage: NO_USAGE };
        if (body !== request && refusesCacheKey(error)) {
          this.takesCacheKey = false;
          continue;
        }
        if (deadline.aborted && ++timeouts >= MOST_TIMEOUTS) throw timedOut(this.settings);
        const wait = waitBeforeRetry(error, tries);
        if (tries >= MOST_TRIES || wait > LONGEST_WAIT_MS) throw callFailed(error, this.settings);
        await sleep(wait, null, { signal }).catch(() => signal.throwIfAborted());
        continue;
      } finally {
        ended.abort();
      }
      return this.read(answer, request);
    }
  }

  private read(answer: unknown, request: ChatRequest): Reply {
    const parsed = completion.safeParse(answer);
    if (!parsed.success) throw notAModelServer(this.settings);
    const { choices, usage } = parsed.data;
    const [{ message, finish_reason: ending }] = choices;
    const content = message.content ?? '';
    const refused = Boolean(message.refusal) || ending === 'content_filter';
    return {
      content,
      unusable: refused ? 'refused' : ending === 'length' ? 'cut-off' : null,
      // A server that reports no usage is still held to the budget, by estimate.
      usage: {
        input: usage?.prompt_tokens ?? tokensIn(JSON.stringify(request.messages)),
        cachedInput: usage?.prompt_tokens_details?.cached_tokens ?? 0,
        output: usage?.completion_tokens ?? tokensIn(content),
      },
    };
  }
}

function isFiltered(error: unknown): boolean {
  return isApiError(error) && (error.code === 'content_filter' || error.code === 'invalid_prompt');
}

/** Some compatible servers refuse every field they do not know. */
function refusesCacheKey(error: unknown): boolean {
  return isApiError(error) && (error.status === 400 || error.status === 422);
}

/** In milliseconds; infinite when trying again cannot help. */
function waitBeforeRetry(error: unknown, tries: number): number {
  const backoff = 500 * 2 ** (tries - 1) * (0.75 + Math.random() / 2);
  if (!isApiError(error) || error.status === undefined) return backoff / 2;
  const header = (name: string): string => error.headers?.get(name) ?? '';
  const passing = error.status >= 500 || [408, 409, 429].includes(error.status);
  const advice = header('x-should-retry');
  if (isOutOfCredit(error) || advice === 'false' || !(passing || advice === 'true')) {
    return Infinity;
  }
  const asked = [
    parseFloat(header('retry-after-ms')),
    Number(header('retry-after') || NaN) * 1000,
    Date.parse(header('retry-after')) - Date.now(),
  ].find((wait) => wait >= 0);
  return asked === undefined ? backoff : asked * (1 + Math.random() / 4);
}
