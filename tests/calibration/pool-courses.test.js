import assert from 'node:assert/strict';
import { test } from 'node:test';
import { enoughForScale } from '#itemwise/workflows/calibration/pool-courses';

test('the joint fit samples the courses that share nothing, and keeps all that share', () => {
  const items = ['a', 'shared', 'b', 'c', 'd', 'shared', 'e'];
  const courses = items.map((item) => ({ identities: [item], correct: new Uint8Array(100_000) }));
  const kept = enoughForScale(courses).flatMap(({ identities }) => identities);
  assert.deepEqual(kept, ['a', 'shared', 'b', 'c', 'shared']);
});
