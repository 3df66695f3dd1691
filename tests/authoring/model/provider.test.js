import assert from 'node:assert/strict';
import test from 'node:test';
import { memoryJournal, scripted } from './fixtures.js';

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
  await write();
  const prefixes = new Set();
  for (const { task, body, headers } of calls) {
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
    assert.doesNotMatch(schema, /"(\$\w+|m(in|ax)(imum|Items|Length)|pattern|format|anyOf)"/);
    if (task !== 'plan') prefixes.add(schema + body.messages[0].content + body.prompt_cache_key);
  }
  assert.equal(prefixes.size, 3);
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
  'an unknown model': [refusal(404, {}), 1, /no model “scripted-model”/],
  'an empty account': [refusal(429, { type: 'insufficient_quota' }, AT_ONCE), 1, /out of credit/],
  'a wait of an hour': [refusal(429, {}, { 'retry-after': '3600' }), 1, /limiting the rate/],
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

test('a plan that is cut off is asked for once more', async (t) => {
  const answers = [saying({ content: '{"excerpt1": [' }, 'length')];
  const { write } = await scripted(t, { intercept: () => answers.shift() });
  assert.equal((await write(ONE)).items.length, 1);
});

test('one refusal costs one draft, and its tokens are counted', async (t) => {
  let refused = false;
  const { write } = await scripted(t, {
    intercept({ task }) {
      if (task !== 'write' || refused) return;
      refused = true;
      return saying({ content: null, refusal: 'No.' });
    },
  });
  const { items, usage } = await write();
  assert.equal(items.length, 3);
  assert.equal(usage.cachedInput, 4);
});

test('drafts that are always cut off fail early, and are still recorded as paid', async (t) => {
  const { write, calls, callsTo } = await scripted(t, {
    intercept: ({ task }) => (task === 'write' ? saying({ content: '' }, 'length') : undefined),
  });
  const journal = memoryJournal();
  await assert.rejects(
    write({ count: 10 }, { journal }, { concurrency: 1 }),
    /Raise ITEMWISE_MODEL_OUTPUT/,
  );
  assert.equal(callsTo('write').length, 6);
  assert.equal(journal.replies.size, calls.length);
});

test('JSON is read from behind reasoning and fences, and its TeX is mended', async (t) => {
  const { write } = await scripted(t, {
    script: {
      write: (draft) =>
        `<think>{so}</think>\`\`\`json\n${JSON.stringify({ ...draft, whyRight: 'It is \\(\frac{\beta}{\theta}\\).' })}\n\`\`\``,
    },
  });
  const [item] = (await write(ONE)).items;
  assert.equal(item.explanation, String.raw`It is \(\frac{\beta}{\theta}\).`);
});

test('a server that reports no usage is charged by estimate', async (t) => {
  const nothing = JSON.stringify({ excerpt1: [], excerpt2: [], excerpt3: [], excerpt4: [] });
  const { write } = await scripted(t, {
    intercept: () => ({ body: { choices: [{ message: { content: nothing } }] } }),
  });
  const { usage, shortfall } = await write(ONE);
  assert.ok(usage.input > 1000 && usage.output > 0);
  assert.match(shortfall, /found nothing to ask/);
});
