import assert from 'node:assert/strict';
import { test } from 'node:test';
import mongoose from 'mongoose';
import { database } from '#itemwise/plumbing/database';
import { enqueue } from '#itemwise/store/queue';
import { HOLDINGS } from '#itemwise/workflows/privacy/holdings';
import { selectionsOf, studentsOf } from '#itemwise/workflows/privacy/selections';
import { useDatabase } from '../support/database.js';
import './every-model.js';

useDatabase();

test('export and erasure account for every collection', async () => {
  await enqueue({ name: 'any job' }, {});
  const stored = (await database().collections()).map(({ collectionName }) => collectionName);
  assert.deepEqual(
    Object.keys(HOLDINGS).sort(),
    stored.sort(),
    'Say what each holds in src/workflows/privacy/holdings.ts.',
  );
});

test('they account for every field that names an institution, course or person', () => {
  for (const [name, { schema }] of Object.entries(mongoose.models)) {
    const { owner, keys, people = [], courses = [] } = HOLDINGS[name];
    const fields = Object.keys(schema.paths);
    if (fields.includes('institutionId')) assert.notEqual(owner, 'install', name);
    if (fields.includes('courseId')) assert.equal(owner, 'course', name);
    if (owner === 'course' && !keys) assert.ok(fields.includes('courseId'), name);
    const known = ['courseId', ...[...people, ...courses].map(({ field }) => field)];
    const naming = fields.filter((field) => /(person|student|user|course)Ids?$|By$/i.test(field));
    for (const field of naming) assert.ok(known.includes(field), `${name}.${field}`);
  }
});

test('an index finds the records of one person or course, without reading the rest', async () => {
  const [institutionId, id] = ['an institution', 'the subject'];
  const selections = [
    ...['person', 'course'].flatMap((kind) => selectionsOf({ kind, institutionId, id })),
    ...studentsOf({ institutionId, courseId: id }),
  ];
  // One record an institution, and a queue that holds only what is waiting.
  const small = ['institutions', 'jobs'];
  const unindexed = [];
  for (const { collection, filter } of selections) {
    const { queryPlanner } = await database().collection(collection).find(filter).explain();
    const plans = JSON.stringify([queryPlanner.winningPlan, queryPlanner.rejectedPlans]);
    const bounded = plans.includes(JSON.stringify(`["${id}", "${id}"]`));
    if (!bounded && !small.includes(collection)) unindexed.push([collection, Object.keys(filter)]);
  }
  assert.deepEqual(unindexed, []);
});
