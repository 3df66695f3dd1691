import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { findCourseNamed, findInstitution, findPerson } from '#itemwise/workflows/privacy/find';
import { itemwise, scratchFolder } from '../support/cli.js';
import { publishedQuiz, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { collectionsHolding, everything } from './search.js';
import { unzip } from './unzip.js';
import { memberOf, newPerson } from './used-course.js';

// With no worker, no grade is delivered.
const stack = await useStack({ worker: false });
const run = (...args) => itemwise(args, stack.env);
const folder = scratchFolder();
let lms, course, student, twins, personId;

before(async () => {
  lms = await stack.addLms('canvas');
  ({ course } = lms.sample);
  const quiz = await publishedQuiz(lms);
  student = newPerson(lms, course, 'student', { name: 'Renée Okafor' });
  twins = [1, 2].map(() => newPerson(lms, course, 'student', { name: 'Sam Twin' }));
  for (const person of [student, ...twins]) await takeQuiz(lms, quiz, person, 3);
  ({ personId } = await memberOf(lms, student));
});

test('a person or course is found by any of its names, and never guessed', async () => {
  const { id } = await findInstitution(' sample university');
  for (const text of [' renee  OKAFOR ', student.id, student.sub, personId])
    assert.equal((await findPerson(id, text)).id, personId);
  await assert.rejects(findPerson(id, 'Renée'), /holds no person "Renée"/);
  await assert.rejects(
    findPerson(id, 'Sam Twin'),
    new RegExp(`2 matches(?=[^]*${twins[0].id})(?=[^]*${twins[1].id})`),
  );
  await assert.rejects(findInstitution('Elsewhere'), /no institution "Elsewhere"/);

  const { courseId } = await memberOf(lms, student);
  for (const text of [course.title.toUpperCase(), course.id, courseId])
    assert.equal((await findCourseNamed(id, text)).id, courseId);
  const namesake = lms.addCourse({ title: course.title });
  await lms.launch({ person: newPerson(lms, namesake, 'teacher'), course: namesake });
  await assert.rejects(findCourseNamed(id, course.title), /2 matches/);
});

test('export writes a private file, and never over another', async () => {
  const out = join(folder, 'person.zip');
  const args = ['export', 'person', 'Sample University', student.id, '--out', out];
  assert.equal((await run(...args)).status, 0);
  assert.match(unzip(readFileSync(out))['data.html'], /Renée Okafor/);
  assert.equal(statSync(out).mode & 0o077, 0);
  assert.match((await run(...args)).stderr, /Name a new file/);
});

test('erase shows what would go and waits to be confirmed; its receipt repeats it after a restore', async () => {
  const before = await everything();
  const backup = await Promise.all(
    (await database().collections()).map(async (one) => [one, await one.find().toArray()]),
  );
  const named = ['erase', 'person', 'Sample University', 'Renée Okafor'];
  const [preview, mistaken] = await Promise.all([run(...named), run(...named, '--confirm', 'yes')]);
  assert.match(preview.stdout, /1 {2}Attempts: deleted[^]*Warning: 1 grade has not reached/);
  assert.match(mistaken.stderr, /nothing was deleted/);
  assert.deepEqual(await everything(), before);

  const confirmed = /itemwise (erase .*)/.exec(preview.stdout)[1].split(' ');
  const traces = [student.name, student.sub, personId];
  const { stdout: receipt } = await run(...confirmed);
  assert.deepEqual(await collectionsHolding(traces), []);
  assert.match((await run(...confirmed)).stdout, /It was erased on [^]*Nothing is stored/);

  for (const [collection, records] of backup) {
    await collection.deleteMany();
    if (records.length > 0) await collection.insertMany(records);
  }
  assert.deepEqual(await collectionsHolding(traces), ['attempts', 'members']);
  const file = join(folder, 'receipts.txt');
  writeFileSync(file, receipt);
  assert.match((await run('receipts', '--apply', file)).stdout, /Erased again: 1/);
  assert.deepEqual(await collectionsHolding(traces), []);
  assert.ok(await memberOf(lms, twins[0]));
});
