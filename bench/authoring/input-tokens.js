// What a run's calls would cost under a provider's prefix cache.
import { createHash } from 'node:crypto';
import { tokensIn } from '#itemwise/authoring/model/tokens';

const LEAST_CACHED = 1024;
const BLOCK = 128;

/**
 * OpenAI's rule: an identical prefix of 1,024 tokens or more is reused, in steps of 128. It counts
 * here only once the call that sent it has ended, so calls made at the same time each pay in full.
 */
export function inputTokens(calls) {
  const cachedSince = new Map();
  const totals = { all: 0, uncached: 0 };
  for (const { body, began, ended } of calls) {
    // The schema counts as the start of the prefix.
    const text =
      JSON.stringify(body.response_format) + body.messages.map(({ content }) => content).join('');
    const bytes = Buffer.from(text);
    const hash = createHash('sha1');
    let cached = 0;
    for (let tokens = BLOCK; tokens * 4 <= bytes.length; tokens += BLOCK) {
      const prefix = hash
        .update(bytes.subarray((tokens - BLOCK) * 4, tokens * 4))
        .copy()
        .digest('hex');
      const since = cachedSince.get(prefix) ?? Infinity;
      if (since <= began && tokens >= LEAST_CACHED) cached = tokens;
      cachedSince.set(prefix, Math.min(since, ended));
    }
    totals.all += tokensIn(text);
    totals.uncached += tokensIn(text) - cached;
  }
  return totals;
}
