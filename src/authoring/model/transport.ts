// One chat completion over HTTP, with retries that always end.
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIError, type ClientOptions } from 'openai';
import { Agent, fetch } from 'undici';
import { z } from 'zod';
import { letOthersRun } from '../../domain/turns.js';
import type { ModelSettings, TokenUsage } from '../request.js';
import {
  callFailed,
  isApiError,
  isOutOfCredit,
  isTooLarge,
  notAModelServer,
  timedOut,
  type Unusable,
} from './failures.js';
import { type Quota, quotaOf } from './quota.js';
import { NO_USAGE, tokensIn, tokensInRequest } from './tokens.js';

const MOST_TRIES = 6;
const MOST_TIMEOUTS = 2;
/** While other calls are being answered, a refused one is only waiting for its turn. */
const MOST_TURNS_MISSED = 50;
const LONGEST_WAIT_MS = 300_000;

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
  private readonly quota: Quota;
  private takesCacheKey = true;

  constructor(private readonly settings: ModelSettings) {
    this.quota = quotaOf(settings);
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
    let [timeouts, turnsMissed, answered] = [0, 0, this.quota.answered];
    for (let tries = 1; ; tries += 1) {
      // A job starts many calls at once, and each takes some milliseconds to send.
      await letOthersRun();
      await this.quota.turn(signal);
      const body = this.takesCacheKey ? { ...request, prompt_cache_key: cacheKey } : request;
      // Unlike the SDK's timeout, this one also covers a body that stalls.
      const deadline = AbortSignal.timeout(this.settings.timeoutSeconds * 1000);
      // The SDK leaves a listener on its signal, which Node then keeps until it is aborted.
      const ended = new AbortController();
      try {
        const answer = await this.client.chat.completions.create(body, {
          signal: AbortSignal.any([signal, deadline, ended.signal]),
        });
        const reply = this.read(answer, request);
        this.quota.answered += 1;
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof SyntaxError) throw notAModelServer(this.settings);
        if (isFiltered(error)) return { content: '', unusable: 'refused', usage: NO_USAGE };
        if (body !== request && refusesCacheKey(error)) {
          this.takesCacheKey = false;
          continue;
        }
        if (deadline.aborted && ++timeouts >= MOST_TIMEOUTS) throw timedOut(this.settings);
        const isLimited = isApiError(error) && error.status === 429;
        if (isLimited && answered < this.quota.answered && ++turnsMissed <= MOST_TURNS_MISSED)
          [tries, answered] = [1, this.quota.answered];
        const wait = waitBeforeRetry(error, tries);
        if (tries >= MOST_TRIES || wait > LONGEST_WAIT_MS) throw callFailed(error, this.settings);
        if (isLimited) this.quota.pause(wait);
        else await sleep(wait, null, { signal }).catch(() => signal.throwIfAborted());
      } finally {
        ended.abort();
      }
    }
  }

  private read(answer: unknown, request: ChatRequest): Reply {
    const parsed = completion.safeParse(answer);
    if (!parsed.success) throw faultInside(answer);
    const { choices, usage } = parsed.data;
    const [{ message, finish_reason: ending }] = choices;
    const content = message.content ?? '';
    const refused = Boolean(message.refusal) || ending === 'content_filter';
    return {
      content,
      unusable: refused ? 'refused' : ending === 'length' ? 'cut-off' : null,
      // A server that reports no usage is still held to the budget, by estimate.
      usage: {
        input: usage?.prompt_tokens ?? tokensInRequest(request.messages),
        cachedInput: usage?.prompt_tokens_details?.cached_tokens ?? 0,
        output: usage?.completion_tokens ?? tokensIn(content),
      },
    };
  }
}

const failure = z.object({ message: z.string(), code: z.unknown().optional() }).or(z.string());
const failed = z.union([
  z.object({ error: failure }).transform(({ error }) => error),
  z
    .object({ choices: z.array(z.object({ error: failure.optional() })) })
    .transform(({ choices }) => choices[0]?.error ?? 'The reply held no message'),
]);

/** Gateways report a provider's failure in a reply whose status is 200. */
function faultInside(answer: unknown): Error {
  const { data } = failed.safeParse(answer);
  if (data === undefined) return new SyntaxError();
  const error = typeof data === 'string' ? { message: data, code: null } : data;
  return new APIError(Number(error.code) === 429 ? 429 : 502, error, undefined, new Headers());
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
  if (
    isOutOfCredit(error) ||
    isTooLarge(error) ||
    advice === 'false' ||
    !(passing || advice === 'true')
  ) {
    return Infinity;
  }
  const asked = [
    parseFloat(header('retry-after-ms')),
    Number(header('retry-after') || NaN) * 1000,
    Date.parse(header('retry-after')) - Date.now(),
  ].find((wait) => wait >= 0);
  // A quota counts by the minute, so its six tries must span one.
  return asked ?? (error.status === 429 ? 5 * backoff : backoff);
}
