// What went wrong with a model, in words that name the fix.
import { APIError } from 'openai/error';
import { messageOf, Problem } from '../../domain/problem.js';
import type { ModelSettings } from '../request.js';

const UNUSABLE = {
  'cut-off':
    'were cut off before they ended. Raise ITEMWISE_MODEL_OUTPUT_TOKENS and ITEMWISE_MODEL_CONTEXT_TOKENS, lower ITEMWISE_MODEL_REASONING_EFFORT, or give a local server a larger context',
  refused:
    "were refusals, or were stopped by the provider's content filter. Choose other files, or have the filter's settings changed",
  malformed:
    'were not the JSON that was asked for. Set OPENAI_MODEL to a model that supports structured outputs',
};

export type Unusable = keyof typeof UNUSABLE;

/** One reply that cannot be used. It costs one call's drafts; only many of them fail the job. */
export class UnusableReply extends Problem {
  constructor(override readonly cause: Unusable) {
    super('upstream', `The model's replies ${UNUSABLE[cause]}.`);
  }
}

export function isOutOfCredit({ type, code }: APIError): boolean {
  return type === 'insufficient_quota' || code === 'insufficient_quota';
}

/** More than a minute's whole quota, so waiting cannot help. */
export const isTooLarge = ({ status, message }: APIError): boolean =>
  status === 429 && /request too large/i.test(message);

/** `instanceof` alone would lose the class's type arguments. */
export const isApiError = (error: unknown): error is APIError => error instanceof APIError;

export function timedOut({ timeoutSeconds }: ModelSettings): Problem {
  return new Problem(
    'upstream',
    `The model did not answer within ${timeoutSeconds} s. Raise ITEMWISE_MODEL_TIMEOUT_SECONDS or, for a local server, lower ITEMWISE_MODEL_CONCURRENCY.`,
  );
}

export function notAModelServer({ baseUrl }: ModelSettings): Problem {
  return new Problem(
    'upstream',
    `${new URL(baseUrl).host} answered, but not as an OpenAI-compatible server does. Check OPENAI_BASE_URL, which usually ends in /v1.`,
  );
}

const REQUEST_FIXES: [RegExp, string][] = [
  [
    /context|too long/i,
    "Set ITEMWISE_MODEL_CONTEXT_TOKENS to the model's context, which must be at least 8,192 tokens.",
  ],
  [
    /max_(completion_)?tokens/,
    'Check ITEMWISE_MODEL_OUTPUT_TOKENS and ITEMWISE_MODEL_OUTPUT_TOKENS_FIELD against what this model accepts.',
  ],
  [/image|vision|multimodal/i, 'Unset ITEMWISE_MODEL_IMAGES, unless this model takes images.'],
  [/reasoning/i, 'Change or unset ITEMWISE_MODEL_REASONING_EFFORT.'],
  [/response_format|schema/, 'Set OPENAI_MODEL to a model that supports structured outputs.'],
];

export function callFailed(error: unknown, settings: ModelSettings): Problem {
  return new Problem('upstream', explain(error, settings));
}

/** Instructors read these messages, and servers repeat all or part of a key that they refuse. */
function withoutKey(said: string, key: string | null): string {
  if (!key) return said;
  const shows = (word: string): boolean =>
    word.includes(key.slice(0, 6)) || word.includes(key.slice(-4)) || word.includes('***');
  return said.replace(/\S+/g, (word) => (shows(word) ? '…' : word));
}

function explain(error: unknown, { name, baseUrl, apiKey }: ModelSettings): string {
  const { host } = new URL(baseUrl);
  if (!isApiError(error) || error.status === undefined) {
    return `The model server at ${host} could not be reached. Check that it is running, and that OPENAI_BASE_URL is its address.`;
  }
  const { status } = error;
  const said = withoutKey(messageOf(error), apiKey).slice(0, 300);
  if (status === 401 || status === 403) {
    return `${host} refused the key (${said}). Check OPENAI_API_KEY, and that it may use the model “${name}”.`;
  }
  if (isOutOfCredit(error) || status === 402) {
    return `The account at ${host} has run out of credit (${said}). Add credit or raise its spending limit, then try again.`;
  }
  if (isTooLarge(error)) {
    return `One request is more than the quota at ${host} allows in a minute (${said}). Set ITEMWISE_MODEL_CONTEXT_TOKENS below that quota.`;
  }
  if (status === 429) {
    return `${host} is limiting the rate of requests (${said}). Try again later, or have the quota raised.`;
  }
  if (status === 404) {
    return `${host} has no model “${name}” at that address (${said}). Check OPENAI_MODEL (on Azure, the deployment name) and OPENAI_BASE_URL, which usually ends in /v1.`;
  }
  const fix = REQUEST_FIXES.find(([pattern]) => pattern.test(said))?.[1];
  if (status >= 500) return `${host} keeps failing (${said}). ${fix ?? 'Try again later.'}`;
  return `${host} refused the request (${said}). ${fix ?? 'Check OPENAI_MODEL and OPENAI_BASE_URL.'}`;
}
