import assert from 'node:assert/strict';
import { test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { inBatches } from '#itemwise/store/batches';
import { findMember, insertMember, Members } from '#itemwise/store/members';
import { spendNonce } from '#itemwise/store/nonces';
import { useDatabase } from '../support/database.js';

useDatabase();

test('a batch holds one group, is bounded, and gives each their own result', async () => {
  const batches = [];
  const shout = inBatches(
    ([letter]) => letter,
    async (words) => {
      batches.push(words.join());
      return words.map((word) => word.toUpperCase());
    },
    2,
  );
  const shouted = await Promise.all(['a1', 'b1', 'a2', 'a3'].map(shout));
  assert.deepEqual(shouted, ['A1', 'B1', 'A2', 'A3']);
  assert.deepEqual(batches, ['a1,a2', 'b1', 'a3']);
});

const spend = (nonce) => spendNonce(nonce, new Date(Date.now() + 60_000));

test('of nonces that are spent together, each counts once', async () => {
  assert.ok(await spend('old'));
  const spent = await Promise.all(['a', 'old', 'b', 'a', 'c'].map(spend));
  assert.deepEqual(spent, [true, false, true, false, true]);
});

test('a record that could not be stored is not taken for a duplicate, nor for stored', async () => {
  await spend('taken');
  await database().command({ collMod: 'spent_nonces', validator: { nonce: { $ne: 'refused' } } });
  const [, refused] = await Promise.allSettled(['taken', 'refused'].map(spend));
  assert.equal(refused.status, 'rejected');
});

test('members who come together get their defaults, and each reads only their own', async (t) => {
  const people = ['north', 'south'].flatMap((institutionId) =>
    ['p1', 'p2', 'p3'].map((personId) => ({ institutionId, courseId: 'c', personId })),
  );
  const nameOf = ({ institutionId, personId }) => `${personId} of ${institutionId}`;
  const add = (one) => insertMember({ ...one, lmsId: '1', role: 'student', name: nameOf(one) });
  await Promise.all(people.slice(1).map(add));

  const find = t.mock.method(Members, 'find');
  const [absent, ...found] = await Promise.all(people.map((one) => findMember(one, one.personId)));
  assert.equal(find.mock.callCount(), 2);
  assert.equal(absent, null);
  assert.deepEqual(
    found.map(({ name }) => name),
    people.slice(1).map(nameOf),
  );

  await Members.create({ ...people[0], lmsId: '1', role: 'student' });
  const { personId, name } = found[0];
  assert.deepEqual(found[0], { ...(await findMember(people[0], 'p1')), personId, name });
});
