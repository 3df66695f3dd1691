// Asks a model for JSON of a known shape, paying for each reply at most once.
import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type {
  ChatCompletionContentPartImage,
  ChatCompletionUserMessageParam,
} from 'openai/resources';
import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import type { ModelSettings, TokenUsage, WritingContext } from '../request.js';
import { Allowance, AllowanceSpent } from './allowance.js';
import { UnusableReply } from './failures.js';
import type { Task } from './prompt.js';
import { addUsage, NO_USAGE, REASONING_TOKENS, tokensInRequest } from './tokens.js';
import { type ChatRequest, type Reply, Transport } from './transport.js';
import { restoreTex } from './tex.js';

/** `pictures` are JPEGs. */
export type Ask = <Shape>(
  task: Task<Shape>,
  prompt: string,
  pictures?: Uint8Array[],
) => Promise<Shape>;

/** Formulas and code take more tokens than are counted, and an allowance must hold anyway. */
const INPUT_MARGIN = 1.5;

/** How much higher the cap is for a task once a reply to it has been cut off. */
const ROOMIER = 4;

const sha256 = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex');

type Content = ChatCompletionUserMessageParam['content'];

const asPart = (jpeg: Uint8Array): ChatCompletionContentPartImage => ({
  type: 'image_url',
  image_url: { url: `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}` },
});

/** One job's calls to a model. */
export class Model {
  usage: TokenUsage = NO_USAGE;
  private readonly transport: Transport;
  private readonly allowance: Allowance;
  private readonly inTurn: LimitFunction;
  readonly signal: AbortSignal;
  private readonly cramped = new Set<string>();
  private failure: Error | null = null;

  constructor(
    readonly settings: ModelSettings,
    private readonly context: Omit<WritingContext, 'model'>,
  ) {
    this.transport = new Transport(settings);
    this.allowance = new Allowance(context.tokenAllowance ?? Infinity);
    this.inTurn = pLimit(settings.concurrency);
    this.signal = AbortSignal.any(context.signal ? [context.signal] : []);
    setMaxListeners(settings.concurrency, this.signal);
  }

  /**
   * The way to ask for one piece of work, such as one call's drafts and their judging. Its number keeps equal
   * prompts apart in the journal, and lets older work finish first when the allowance runs short.
   */
  askerFor(work: number): Ask {
    return async (task, text, pictures = []) => {
      const prompt =
        pictures.length > 0 ? [{ type: 'text' as const, text }, ...pictures.map(asPart)] : text;
      let reply = await this.reply([work, 1], task, prompt);
      if (reply.unusable === 'cut-off' && this.capFor(task, 1) < this.settings.outputTokens) {
        this.cramped.add(task.name);
        reply = await this.reply([work, 2], task, prompt);
      }
      if (reply.unusable) throw new UnusableReply(reply.unusable);
      const parsed = task.reply.safeParse(jsonIn(reply.content));
      if (!parsed.success) throw new UnusableReply('malformed');
      return parsed.data;
    };
  }

  /** Providers count the cap against their quota on arrival, so it is no more than the task needs. */
  private capFor(task: Task<unknown>, times: number): number {
    const { reasoningEffort, outputTokens } = this.settings;
    const reasoning = 2 * REASONING_TOKENS[reasoningEffort ?? 'medium'];
    return Math.min(outputTokens, times * Math.ceil(1.5 * task.replyTokens + reasoning));
  }

  private async reply(
    turn: [number, number],
    task: Task<unknown>,
    prompt: Content,
  ): Promise<Reply> {
    this.signal.throwIfAborted();
    const { name, reasoningEffort } = this.settings;
    const schema = strictSchema(task.schema ?? task.reply);
    const request: ChatRequest = {
      model: name,
      messages: [
        { role: 'system', content: task.instructions },
        { role: 'user', content: prompt },
      ],
      response_format: {
        type: 'json_schema',
        json_schema: { name: task.name, strict: true, schema },
      },
      ...(reasoningEffort && { reasoning_effort: reasoningEffort }),
    };
    const key = sha256([turn, request]);
    const recorded = await this.context.journal?.get(key);
    const reply = recorded
      ? (JSON.parse(recorded) as Reply)
      : await this.buy(turn[0], task, request, key);
    this.usage = addUsage(this.usage, reply.usage);
    return reply;
  }

  private buy(
    work: number,
    task: Task<unknown>,
    request: ChatRequest,
    key: string,
  ): Promise<Reply> {
    const asked = tokensInRequest(request);
    const cap = Math.min(
      this.capFor(task, this.cramped.has(task.name) ? ROOMIER : 1),
      Math.max(task.replyTokens, this.settings.contextTokens - asked),
    );
    const input = Math.ceil(asked * INPUT_MARGIN);
    return this.allowance.spend(input, cap, -work, (output) =>
      this.inTurn(async () => {
        // After one call has failed for good, those under way are kept, and no more are bought.
        if (this.failure) throw this.failure;
        if (await this.context.isBudgetSpent?.()) throw new AllowanceSpent();
        try {
          const limited = { ...request, [this.settings.outputTokensField]: output };
          const reply = await this.transport.send(limited, `itemwise-${task.name}`, this.signal);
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

const PORTABLE_KEYWORDS = ['type', 'enum', 'items', 'properties', 'required', 'anyOf'];

/** Only the keywords that OpenAI, Azure and llama.cpp all take. The rest is checked on arrival. */
function strictSchema(shape: z.ZodType): Record<string, unknown> {
  const schema = z.toJSONSchema(shape, {
    override: ({ jsonSchema }) => {
      jsonSchema.anyOf ??= jsonSchema.oneOf;
      if (jsonSchema.const !== undefined) jsonSchema.enum = [jsonSchema.const];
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
