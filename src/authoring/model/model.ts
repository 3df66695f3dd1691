// Asks a model for JSON of a known shape, paying for each reply at most once.
import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import { MATHS } from '../../materials/words.js';
import type { ModelSettings, TokenUsage, WritingContext } from '../request.js';
import { Allowance, AllowanceSpent } from './allowance.js';
import { UnusableReply } from './failures.js';
import type { Task } from './prompt.js';
import { addUsage, NO_USAGE, tokensIn } from './tokens.js';
import { type ChatRequest, type Reply, Transport } from './transport.js';

export type Ask = <Shape>(task: Task<Shape>, prompt: string) => Promise<Shape>;

/** Formulas and code take more tokens than `tokensIn` says, and an allowance must hold anyway. */
const INPUT_MARGIN = 1.5;

/** Providers cache no shorter prefix. */
const LEAST_CACHED_TOKENS = 1024;

const sha256 = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** One job's calls to a model. */
export class Model {
  usage: TokenUsage = NO_USAGE;
  private readonly transport: Transport;
  private readonly allowance: Allowance;
  private readonly inTurn: LimitFunction;
  private readonly signal: AbortSignal;
  private readonly firstCalls = new Map<string, Promise<unknown>>();
  private failure: Error | null = null;

  constructor(
    readonly settings: ModelSettings,
    private readonly context: Omit<WritingContext, 'model'>,
  ) {
    this.transport = new Transport(settings);
    this.allowance = new Allowance(context.tokenAllowance ?? Infinity, settings.outputTokens);
    this.inTurn = pLimit(settings.concurrency);
    this.signal = AbortSignal.any(context.signal ? [context.signal] : []);
    setMaxListeners(settings.concurrency, this.signal);
  }

  /**
   * The way to ask for one piece of work, such as one draft and its judging. Its number keeps equal
   * prompts apart in the journal, and lets older work finish first when the allowance runs short.
   */
  askerFor(work: number): Ask {
    // A revision that changes nothing gets the same verdict, not a second throw of the dice.
    const replies = new Map<string, Reply>();
    return async (task, prompt) => {
      let reply = replies.get(task.name + prompt);
      if (!reply) {
        reply = await this.reply(work, task, prompt);
        replies.set(task.name + prompt, reply);
        this.usage = addUsage(this.usage, reply.usage);
      }
      if (reply.unusable) throw new UnusableReply(reply.unusable);
      const parsed = task.reply.safeParse(jsonIn(reply.content));
      if (!parsed.success) throw new UnusableReply('malformed');
      return parsed.data;
    };
  }

  private async reply<Shape>(work: number, task: Task<Shape>, prompt: string): Promise<Reply> {
    this.signal.throwIfAborted();
    const { name, reasoningEffort, outputTokens } = this.settings;
    const request: ChatRequest = {
      model: name,
      messages: [
        { role: 'system', content: task.instructions },
        { role: 'user', content: prompt },
      ],
      response_format: {
        type: 'json_schema',
        json_schema: { name: task.name, strict: true, schema: strictSchema(task.reply) },
      },
      ...(reasoningEffort && { reasoning_effort: reasoningEffort }),
    };
    const key = sha256([work, request, outputTokens]);
    const recorded = await this.context.journal?.get(key);
    if (recorded) return JSON.parse(recorded) as Reply;

    if (tokensIn(task.instructions) < LEAST_CACHED_TOKENS)
      return this.buy(work, task.name, request, key);
    // The first call goes alone, so that the rest find its instructions in the provider's cache.
    const first = this.firstCalls.get(task.name);
    if (first) await first;
    const bought = this.buy(work, task.name, request, key);
    if (!first) this.firstCalls.set(task.name, Promise.allSettled([bought]));
    return bought;
  }

  private buy(work: number, task: string, request: ChatRequest, key: string): Promise<Reply> {
    const input = Math.ceil(tokensIn(JSON.stringify(request)) * INPUT_MARGIN);
    return this.allowance.spend(input, -work, (output) =>
      this.inTurn(async () => {
        // After one call has failed for good, those under way are kept, and no more are bought.
        if (this.failure) throw this.failure;
        if (await this.context.isBudgetSpent?.()) throw new AllowanceSpent();
        try {
          const limited = { ...request, [this.settings.outputTokensField]: output };
          const reply = await this.transport.send(limited, `itemwise-${task}`, this.signal);
          await this.context.journal?.put(key, JSON.stringify(reply), reply.usage);
          return { ...reply, cost: reply.usage.input + reply.usage.output };
        } catch (error) {
          this.failure ??= error as Error;
          throw error;
        }
      }),
    );
  }
}

const PORTABLE_KEYWORDS = ['type', 'enum', 'items', 'properties', 'required'];

/** Only the keywords that OpenAI, Azure and llama.cpp all take. The rest is checked on arrival. */
function strictSchema(shape: z.ZodType): Record<string, unknown> {
  const schema = z.toJSONSchema(shape, {
    override: ({ jsonSchema }) => {
      for (const keyword of Object.keys(jsonSchema)) {
        if (!PORTABLE_KEYWORDS.includes(keyword)) delete jsonSchema[keyword];
      }
      if (jsonSchema.type === 'object') jsonSchema.additionalProperties = false;
    },
  });
  delete schema.$schema;
  return schema;
}

/** A server that does not enforce the schema may put reasoning or a code fence around the JSON. */
function jsonIn(content: string): unknown {
  const said = content.replace(/^\s*<think>[^]*?<\/think>/, '');
  try {
    return JSON.parse(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1), (_, value) =>
      typeof value === 'string' ? restoreTex(value) : (value as unknown),
    );
  } catch {
    return null;
  }
}

/** With one backslash too few, JSON reads \frac, \beta, \theta and \rho as control characters. */
function restoreTex(text: string): string {
  return text.replace(MATHS, (formula) =>
    formula.replace(/[\b\f\t\r](?=[a-z])/g, (control) => JSON.stringify(control).slice(1, -1)),
  );
}
