// What a run's calls would cost under a provider's prefix cache, in our layout and in the paper's.
import { createHash } from 'node:crypto';
import { tokensIn } from '#itemwise/authoring/model/tokens';
import { sectionsOf } from '../../tests/support/model-server.js';

const LEAST_CACHED = 1024;
const BLOCK = 128;

/**
 * OpenAI's rule: an identical prefix of 1,024 tokens or more is reused, in steps of 128. It counts
 * here only once the call that sent it has ended, so calls made at the same time each pay in full.
 */
export function inputTokens(calls) {
  const cachedSince = new Map();
  const totals = { all: 0, uncached: 0 };
  for (const { text, began, ended } of calls) {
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

const schemaOf = ({ body }) => JSON.stringify(body.response_format);
const instructionsOf = ({ body }) => body.messages[0].content;

export function ourLayout(calls) {
  return calls.map((call) => ({
    ...call,
    text: schemaOf(call) + instructionsOf(call) + call.prompt,
  }));
}

/** The serial run's calls that Algorithm 1 would make too: no planning, and no revising. */
export function algorithmCalls(calls) {
  const isRevision = ({ task, prompt }) => task === 'write' && prompt.includes('<notes>');
  let revising = false;
  return calls.filter((call) => {
    if (call.task === 'write') revising = isRevision(call);
    return !revising && (call.task === 'write' || call.task === 'judge');
  });
}

/**
 * The same drafts and verdicts with the parts in the order of the paper's templates. The writer has
 * materials, rules, examples; the judge has materials, examples, question, rules; and one final
 * call has the materials and every good question.
 */
export function paperLayout(calls, documents) {
  const materials = documents
    .flatMap(({ passages }) => passages.map(({ text }) => text))
    .join('\n\n');
  const parts = (call, ...tags) => tags.flatMap((tag) => sectionsOf(call.prompt, tag)).join('\n');
  let examples;
  const loop = algorithmCalls(calls).map((call) => {
    if (call.task === 'write') examples = parts(call, 'kept', 'dropped');
    const [question] = parts(call, 'question').split('\n\n');
    const rest =
      call.task === 'write'
        ? instructionsOf(call) + examples
        : examples + question + instructionsOf(call);
    return { ...call, text: schemaOf(call) + materials + rest };
  });
  const solved = calls.filter(({ task }) => task === 'solve');
  const last = solved.at(-1);
  const questions = solved.map((call) => parts(call, 'question')).join('\n');
  return [
    ...loop,
    { ...last, text: schemaOf(last) + materials + instructionsOf(last) + questions },
  ];
}
