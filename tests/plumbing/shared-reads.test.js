import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { sharingReads } from '#itemwise/store/shared-reads';

test('a crowd shares reads, and nobody gets one that began before they asked', async () => {
  let [stored, reads] = [0, 0];
  const read = sharingReads(async () => {
    const seen = stored;
    reads++;
    for (let wait = 0; wait < 5; wait++) await turn();
    return seen;
  });
  const asked = [];
  while (stored < 100) {
    const written = ++stored;
    asked.push(read('quiz').then((seen) => assert.ok(seen >= written)));
    await turn();
  }
  await Promise.all(asked);
  assert.ok(reads < 30, `${reads} reads`);
});

test('a failed read fails only those who shared it', async () => {
  let [calls, later] = [0, null];
  const read = sharingReads(async (key) => {
    if (calls++ > 0) return key;
    later = read('a');
    assert.fail('down');
  });
  const failing = Promise.allSettled([read('a'), read('a'), read('b')]);
  assert.deepEqual(
    (await failing).map(({ status, value }) => value ?? status),
    ['rejected', 'rejected', 'b'],
  );
  assert.equal(await later, 'a');
});
