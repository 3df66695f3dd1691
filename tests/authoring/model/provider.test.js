import assert from 'node:assert/strict';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { KIND_NAMES } from '#itemwise/domain/kinds/index';
import { eventually } from '../../support/eventually.js';
import { tokenQuota } from '../../support/model-server.js';
import { eachDraft, madeUpCourse, memoryJournal, scripted } from './fixtures.js';

const ONE = { count: 1 };
const refusal = (status, error, headers) => ({ status, headers, body: { error } });
const saying = (message, ending = 'stop') => ({
  body: {
    choices: [{ finish_reason: ending, message }],
    usage: { prompt_tokens: 10, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 4 } },
  },
});
const AT_ONCE = { 'retry-after-ms': '1' };

test('requests hold only what every provider takes, with one schema and prefix a task', async (t) => {
  const { write, calls } = await scripted(t);
  await write({ kinds: KIND_NAMES });
  const prefixes = new Set();
  for (const { body, headers } of calls) {
    assert.deepEqual(Object.keys(body).sort(), [
      'max_completion_tokens',
      'messages',
      'model',
      'prompt_cache_key',
      'response_format',
    ]);
    assert.equal(headers.authorization, 'Bearer scripted-key');
    const schema = JSON.stringify(body.response_format.json_schema, (_, part) => {
      if (part.type === 'object') {
        assert.deepEqual(part.required, Object.keys(part.properties));
        assert.equal(part.additionalProperties, false);
      }
      return part;
    });
    assert.doesNotMatch(
      schema,
      /"(\$\w+|m(in|ax)(imum|Items|Length)|pattern|format|oneOf|const|default)"/,
    );
    prefixes.add(schema + body.messages[0].content + body.prompt_cache_key);
  }
  assert.equal(prefixes.size, 4);
});

test('the effort and the name of the token limit are sent as set', async (t) => {
  const { write, calls } = await scripted(t);
  await write(
    ONE,
    {},
    { reasoningEffort: 'low', outputTokensField: 'max_tokens', outputTokens: 900 },
  );
  const { reasoning_effort, max_tokens, max_completion_tokens } = calls[0].body;
  assert.deepEqual([reasoning_effort, max_tokens, max_completion_tokens], ['low', 900, undefined]);
});

test('a server that refuses the cache key is not sent it again', async (t) => {
  const { write, calls } = await scripted(t, {
    intercept: ({ body }) => body.prompt_cache_key && refusal(422, { message: 'Extra input' }),
  });
  assert.equal((await write(ONE)).items.length, 1);
  assert.equal(calls.filter(({ body }) => body.prompt_cache_key).length, 1);
});

test('passing failures and dropped connections are retried', async (t) => {
  const failures = [429, 503, 408, 'drop'];
  const { write } = await scripted(t, {
    intercept(_, response) {
      const failure = failures.shift();
      if (failure === 'drop') response.destroy();
      else if (failure) return refusal(failure, {}, AT_ONCE);
    },
  });
  assert.equal((await write(ONE)).items.length, 1);
});

const FAILURES = {
  'a wrong key': [refusal(401, { message: 'Bad key scripted-key' }), 1, /Check OPENAI_API_KEY/],
  'an unknown model': [
    refusal(404, { message: 'Retired' }),
    1,
    /no model “scripted-model”.*Retired/,
  ],
  'an empty account': [refusal(429, { type: 'insufficient_quota' }, AT_ONCE), 1, /out of credit/],
  'a wait of an hour': [refusal(429, {}, { 'retry-after': '3600' }), 1, /limiting the rate/],
  'a call over the quota': [refusal(429, { message: 'Request too large' }), 1, /CONTEXT_TOKENS/],
  'a shut quota': [refusal(429, { message: 'Over 30000' }, AT_ONCE), 6, /Over 30000/],
  'a lasting outage': [refusal(500, { message: 'scripted-key' }, AT_ONCE), 6, /keeps failing/],
  'advice not to retry': [refusal(500, {}, { 'x-should-retry': 'false' }), 1, /keeps failing/],
  'a small context': [refusal(400, { message: 'exceeds the context size' }), 2, /at least 8,192/],
  'a refused limit': [refusal(400, { message: 'max_tokens is too large' }), 2, /TOKENS_FIELD/],
  'a web page': [{ headers: { 'content-type': 'text/html' }, body: '<p>Hello' }, 1, /ends in \/v1/],
  'broken JSON': [{ body: '{"choices' }, 1, /ends in \/v1/],
  'a filtered prompt': [refusal(400, { code: 'content_filter' }), 2, /content filter/],
  prose: [saying({ content: 'Certainly!' }), 2, /supports structured outputs/],
};
for (const [name, [answer, tries, fix]] of Object.entries(FAILURES)) {
  test(`${name} is a problem that names the fix`, async (t) => {
    const { write, calls } = await scripted(t, { intercept: () => answer });
    await assert.rejects(write(ONE), (error) => {
      assert.equal(error.kind, 'upstream');
      assert.match(error.message, fix);
      assert.doesNotMatch(error.message, /scripted-key/);
      return true;
    });
    assert.equal(calls.length, tries);
  });
}

test('a reply that starts and then stalls times out', async (t) => {
  const { write, calls } = await scripted(t, {
    intercept: (_, response) =>
      new Promise(() => response.writeHead(200, { 'content-type': 'application/json' }).write('{')),
  });
  await assert.rejects(write(ONE, {}, { timeoutSeconds: 1 }), /ITEMWISE_MODEL_TIMEOUT_SECONDS/);
  assert.equal(calls.length, 2);
});

test('an error inside a 200, or a choice with no message, costs one try', async (t) => {
  const answers = [{ error: { message: 'Upstream fell over' } }, { choices: [{ index: 0 }] }];
  const { write } = await scripted(t, { intercept: () => answers[0] && { body: answers.shift() } });
  assert.equal((await write(ONE)).items.length, 1);
});

test('a wait of a minute holds back every job, and is waited out', async (t) => {
  const answers = [refusal(429, {}, { 'retry-after': '60' })];
  const { write, calls } = await scripted(t, { intercept: () => answers.shift() });
  const stop = new AbortController();
  const first = write(ONE, { signal: stop.signal });
  await eventually(() => assert.ok(calls[0].ended));
  await sleep(200);
  const second = write(ONE, { signal: stop.signal });
  await sleep(300);
  assert.equal(calls.length, 1);
  stop.abort(new Error('still waiting'));
  await Promise.all([first, second].map((job) => assert.rejects(job, /still waiting/)));
});

for (const limit of [30_000, 200_000]) {
  test(`ten questions arrive under a quota of ${limit} tokens a minute`, async (t) => {
    const { write } = await scripted(t, { intercept: tokenQuota(limit, 250) });
    const documents = madeUpCourse({ files: 1, passages: 95 });
    assert.equal((await write({ documents, count: 10 })).items.length, 10);
  });
}

test('a reply that is cut off is asked for once more, with a higher cap', async (t) => {
  const answers = [saying({ content: '{"plan": [' }, 'length')];
  const { write, calls } = await scripted(t, { intercept: () => answers.shift() });
  assert.equal((await write(ONE)).items.length, 1);
  const [first, second] = calls.map(({ body }) => body.max_completion_tokens);
  assert.ok(first < 8000 && second > 2 * first);
});

test('one refusal costs one call, and its tokens are counted', async (t) => {
  const answers = [saying({ content: null, refusal: 'No.' })];
  const { write } = await scripted(t, { intercept: () => answers.shift() });
  const { items, usage } = await write();
  assert.equal(items.length, 3);
  assert.equal(usage.cachedInput, 4);
});

test('drafts that are always cut off fail early, and are still recorded as paid', async (t) => {
  const { write, calls } = await scripted(t, {
    intercept: () => saying({ content: '' }, 'length'),
  });
  const journal = memoryJournal();
  await assert.rejects(write({ count: 10 }, { journal }), /Raise ITEMWISE_MODEL_OUTPUT/);
  assert.equal(calls.length, 4);
  assert.equal(journal.replies.size, calls.length);
});

test('JSON is read from behind reasoning and fences, and its TeX is mended', async (t) => {
  const { write } = await scripted(t, {
    script: {
      write(reply) {
        const explained = eachDraft((draft) => ({
          ...draft,
          explanation: 'It is \\(\frac{\beta}{\theta}\\).',
        }));
        return `<think>{so}</think>\`\`\`json\n${JSON.stringify(explained(reply))}\n\`\`\``;
      },
    },
  });
  const [item] = (await write(ONE)).items;
  assert.equal(item.feedback.explanation, String.raw`It is \(\frac{\beta}{\theta}\).`);
});

test('a server that reports no usage is charged by estimate', async (t) => {
  const nothing = JSON.stringify({ plan: [], questions: [] });
  const { write } = await scripted(t, {
    intercept: () => ({ body: { choices: [{ message: { content: nothing } }] } }),
  });
  const { usage, shortfall } = await write(ONE);
  assert.ok(usage.input > 1000 && usage.output > 0);
  assert.match(shortfall, /found nothing to ask/);
});
