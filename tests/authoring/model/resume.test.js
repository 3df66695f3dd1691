import assert from 'node:assert/strict';
import test from 'node:test';
import { asChoiceDraft } from '#itemwise/domain/choice-question';
import { chanceOf } from '../../support/model-server.js';
import { judging, memoryJournal, scripted } from './fixtures.js';

const judge = judging((stem) => (chanceOf(stem) < 0.3 ? 'unclear' : 'keep'));
/** Options get new ids each time. */
const worded = ({ items, spares, ...rest }) => ({
  ...rest,
  all: [...items, ...spares].map(asChoiceDraft),
});
const anyOrder = { latency: () => 15 * Math.random(), script: { judge } };
const REQUEST = { count: 6 };

test('a job stopped at any point resumes to the same quiz, and buys no reply twice', async (t) => {
  const { write, calls } = await scripted(t, anyOrder);
  const whole = memoryJournal();
  const expected = worded(await write(REQUEST, { journal: whole }));
  for (const stopAfter of [1, 4, 8, whole.replies.size - 1]) {
    const journal = memoryJournal();
    const stop = new AbortController();
    const stopping = {
      get: journal.get,
      async put(...entry) {
        await journal.put(...entry);
        if (journal.replies.size >= stopAfter) stop.abort(new Error('stopped'));
      },
    };
    await assert.rejects(write(REQUEST, { journal: stopping, signal: stop.signal }), /stopped/);
    assert.deepEqual(worded(await write(REQUEST, { journal })), expected);
    assert.equal(journal.spent, whole.spent);
  }
  const before = calls.length;
  assert.deepEqual(worded(await write(REQUEST, { journal: whole, tokenAllowance: 0 })), expected);
  assert.equal(calls.length, before);
});

test('cancelling does not wait for a silent server', async (t) => {
  const stop = new AbortController();
  const { write } = await scripted(t, {
    intercept: () => new Promise(() => stop.abort(new Error('cancelled'))),
  });
  await assert.rejects(write({}, { signal: stop.signal }), /cancelled/);
});

test('when one call fails for good, replies under way still reach the journal', async (t) => {
  let writes = 0;
  const { write, calls } = await scripted(t, {
    latency: ({ task, usage }) => (usage && task === 'write' ? 100 : 0),
    intercept: ({ task }) => (task === 'write' && ++writes === 3 ? { status: 401 } : undefined),
  });
  const journal = memoryJournal();
  assert.match((await write({ count: 10 }, { journal })).shortfall, /refused the key/);
  assert.ok(writes > 3);
  assert.equal(journal.replies.size, calls.length - 1);
});

test('the allowance is never passed, and buys finished questions before new drafts', async (t) => {
  const { write } = await scripted(t, anyOrder);
  const written = [];
  for (const tokenAllowance of [0, 3000, 30_000, 50_000]) {
    const journal = memoryJournal();
    const { items, shortfall } = await write({ count: 10 }, { journal, tokenAllowance });
    assert.ok(journal.spent <= tokenAllowance);
    assert.match(shortfall, /token budget ran out/);
    written.push(items.length);
  }
  assert.ok(written[2] >= 1 && written[3] > written[2], `wrote ${written}`);
});

test('questions that were approved outlast a provider that then fails', async (t) => {
  let solved = 0;
  const { write } = await scripted(t, {
    intercept: ({ task }) => (task === 'solve' && ++solved > 1 ? { status: 401 } : undefined),
  });
  const { items, shortfall } = await write(REQUEST, {}, { concurrency: 1 });
  assert.equal(items.length, 3);
  assert.match(shortfall, /Wrote 3 of 6 questions. Then the model failed.*refused the key/);
});

test('a job stops buying once others have spent the budget', async (t) => {
  const { write, calls } = await scripted(t, {});
  const isBudgetSpent = async () => calls.length >= 6;
  const { shortfall } = await write(REQUEST, { isBudgetSpent }, { concurrency: 1 });
  assert.equal(calls.length, 6);
  assert.match(shortfall, /token budget ran out/);
});
