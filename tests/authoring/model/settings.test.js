import assert from 'node:assert/strict';
import test from 'node:test';
import { modelSettings } from '#itemwise/plumbing/model-settings';

const LOCAL = { OPENAI_MODEL: 'small', OPENAI_BASE_URL: 'http://127.0.0.1:8080/v1' };

test('no model is configured when its variables are unset or empty', () => {
  assert.equal(modelSettings({}), null);
  assert.equal(modelSettings({ OPENAI_MODEL: '', OPENAI_API_KEY: '', OPENAI_BASE_URL: '' }), null);
});

test('a local server needs no key, and OpenAI no address', () => {
  assert.equal(modelSettings(LOCAL).apiKey, null);
  const { baseUrl, apiKey } = modelSettings({ OPENAI_MODEL: 'large', OPENAI_API_KEY: 'key\n' });
  assert.deepEqual([baseUrl, apiKey], ['https://api.openai.com/v1', 'key']);
});

test('half or badly configured, it names the variable and repeats no secret', () => {
  for (const [env, message] of [
    [{ OPENAI_API_KEY: 'secret' }, /OPENAI_MODEL is not/],
    [{ OPENAI_MODEL: 'large' }, /Set OPENAI_API_KEY/],
    [{ ...LOCAL, OPENAI_BASE_URL: 'localhost:8080' }, /OPENAI_BASE_URL: must be an address/],
    [{ ...LOCAL, OPENAI_BASE_URL: 'http://me:secret@127.0.0.1/v1' }, /no user name or password/],
    [{ ...LOCAL, OPENAI_API_KEY: 'Bearer secret' }, /the key alone/],
    [{ ...LOCAL, ITEMWISE_MODEL_CONCURRENCY: 'lots' }, /CONCURRENCY: must be a whole number/],
    [{ ...LOCAL, ITEMWISE_MODEL_REASONING_EFFORT: 'huge' }, /EFFORT: must be one of none/],
  ]) {
    assert.throws(
      () => modelSettings(env),
      (error) => message.test(error.message) && !error.message.includes('secret'),
    );
  }
});
