import { z } from 'zod';
import { Problem } from '../domain/problem.js';
import { parseVariables } from './settings.js';

function wholeNumber(least: number, most: number): z.ZodCoercedNumber {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int({ error }).min(least, { error }).max(most, { error });
}

function oneOf<const Value extends string>(...values: Value[]): z.ZodEnum<{ [V in Value]: V }> {
  return z.enum(values, { error: `must be one of ${values.join(', ')}` });
}

export const modelVariables = z.object({
  OPENAI_MODEL: z
    .string()
    .trim()
    .optional()
    .describe('The model that writes and judges questions. On Azure, the deployment name.'),
  OPENAI_API_KEY: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, { error: 'must be the key alone, with no spaces or line breaks' })
    .optional()
    .describe("The provider's key. A local server may need none."),
  OPENAI_BASE_URL: z
    .url({ protocol: /^https?$/, error: 'must be an address such as http://127.0.0.1:8080/v1' })
    .refine((address) => !/^https?:\/\/[^/]*@/i.test(address), {
      error: 'must hold no user name or password; put the key in OPENAI_API_KEY',
    })
    .optional()
    .describe('The address of an OpenAI-compatible server, usually ending in /v1. Unset: OpenAI.'),
  ITEMWISE_MODEL_CONCURRENCY: wholeNumber(1, 64)
    .default(20)
    .describe('How many model calls one quiz makes at once. Use 1 for a small local server.'),
  ITEMWISE_MODEL_CONTEXT_TOKENS: wholeNumber(8192, 2_000_000)
    .default(30_000)
    .describe(
      "The most tokens in one call and its reply. At most the model's context, and a minute's quota.",
    ),
  ITEMWISE_MODEL_IMAGES: oneOf('true', 'false')
    .default('false')
    .describe(
      'Whether the model takes images. It then reads PDF pages with formulas, tables or figures, and scans.',
    ),
  ITEMWISE_MODEL_TIMEOUT_SECONDS: wholeNumber(1, 3600)
    .default(240)
    .describe('How long to wait for one reply from the model.'),
  ITEMWISE_MODEL_OUTPUT_TOKENS: wholeNumber(256, 200_000)
    .default(16_000)
    .describe('The most tokens in any reply, hidden reasoning included. Most calls ask for fewer.'),
  ITEMWISE_MODEL_OUTPUT_TOKENS_FIELD: oneOf('max_completion_tokens', 'max_tokens')
    .default('max_completion_tokens')
    .describe('The name under which that limit is sent. Ollama needs max_tokens.'),
  ITEMWISE_MODEL_REASONING_EFFORT: oneOf('none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max')
    .optional()
    .describe("How hard a reasoning model thinks. Unset: the model's own default."),
});

const configured = modelVariables.transform((set) =>
  set.OPENAI_MODEL === undefined
    ? null
    : {
        name: set.OPENAI_MODEL,
        baseUrl: set.OPENAI_BASE_URL ?? 'https://api.openai.com/v1',
        apiKey: set.OPENAI_API_KEY ?? null,
        concurrency: set.ITEMWISE_MODEL_CONCURRENCY,
        contextTokens: set.ITEMWISE_MODEL_CONTEXT_TOKENS,
        takesImages: set.ITEMWISE_MODEL_IMAGES === 'true',
        timeoutSeconds: set.ITEMWISE_MODEL_TIMEOUT_SECONDS,
        outputTokens: set.ITEMWISE_MODEL_OUTPUT_TOKENS,
        outputTokensField: set.ITEMWISE_MODEL_OUTPUT_TOKENS_FIELD,
        reasoningEffort: set.ITEMWISE_MODEL_REASONING_EFFORT ?? null,
      },
);

/** The configured model, or null when there is none. */
export function modelSettings(env: NodeJS.ProcessEnv = process.env): z.output<typeof configured> {
  const model = parseVariables(configured, env);
  const reachable = Boolean(env.OPENAI_API_KEY || env.OPENAI_BASE_URL);
  if (reachable === (model !== null)) return model;
  throw new Problem(
    'invalid',
    model
      ? 'OPENAI_MODEL is set, but not where to reach it. Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for another server.'
      : 'OPENAI_API_KEY or OPENAI_BASE_URL is set, but OPENAI_MODEL is not. Set it to the model to use, or unset the other two to write questions without a model.',
  );
}
