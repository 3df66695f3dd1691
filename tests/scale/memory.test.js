import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Transport } from '#itemwise/authoring/model/transport';
import { eventually } from '../support/eventually.js';
import { startModelServer } from '../support/model-server.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test('a finished model call leaves no abort signal in memory', async (t) => {
  const model = await startModelServer();
  t.after(() => model.close());
  const signals = [];
  const { any } = AbortSignal;
  t.after(() => (AbortSignal.any = any));
  AbortSignal.any = (sources) => {
    const signal = any.call(AbortSignal, sources);
    signals.push(new WeakRef(signal));
    return signal;
  };

  const request = {
    messages: [{ role: 'user', content: 'A question' }],
    response_format: { json_schema: { name: 'judge' } },
  };
  await new Transport(model.settings).send(request, 'key', new AbortController().signal);
  assert.ok(signals.length > 0);
  await eventually(() => {
    collectGarbage();
    assert.ok(signals.every((signal) => signal.deref() === undefined));
  }, 20_000);
});
