import assert from 'node:assert/strict';
import { test } from 'node:test';
import { letOthersRun } from '#itemwise/domain/turns';

test('others run between any two turns, however many are waiting', async () => {
  let rounds = 0;
  let counting = setImmediate(function count() {
    rounds++;
    counting = setImmediate(count);
  });
  const seen = await Promise.all(
    Array.from({ length: 5 }, () => letOthersRun().then(() => rounds)),
  );
  clearImmediate(counting);
  assert.equal(new Set(seen).size, 5);
});
