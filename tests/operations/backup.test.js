import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import mongoose from 'mongoose';
import { SCOPES } from '#itemwise/lms/scopes';
import { freePort } from '#itemwise/plumbing/ports';
import { writeSealed } from '#itemwise/plumbing/sealed-file';
import { FORMAT } from '#itemwise/store/migrations/run';
import { backUp, openBackup } from '#itemwise/workflows/operations/backup';
import { itemwise, scratchFolder } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { gradeRow, publishedQuiz, regrade, takeQuiz } from '../support/quiz.js';
import { practiseFrom } from '../support/practice.js';
import { useStack } from '../support/stack.js';
import { startMonitored } from './processes.js';

const stack = await useStack({ ownServer: true });
const lms = await stack.addLms('canvas');
const folder = scratchFolder();
const file = join(folder, 'first.backup');
const named = (name) => mongoose.connection.getClient().db(name);
const envOf = (name) => ({
  ...stack.env,
  MONGODB_URI: Object.assign(new URL(stack.env.MONGODB_URI), { pathname: `/${name}` }).href,
});
const countOf = (name, state) => named(name).collection('grades').countDocuments({ state });

async function succeeds(args, env) {
  const { status, stdout, stderr } = await itemwise(args, env);
  assert.equal(status, 0, stderr);
  return stdout;
}

const resume = (name) => succeeds(['receipts', '--apply'], envOf(name));

async function isRefused(args, env, message) {
  const { status, stderr } = await itemwise(args, env);
  assert.match(stderr, message);
  assert.equal(status, 1);
}

test('after backup and restore, reports and grades are identical', async (t) => {
  const quiz = await publishedQuiz(lms);
  for (const [n, student] of lms.sample.students.slice(0, 20).entries()) {
    const result = await takeQuiz(lms, quiz, student, n % 5);
    if (n === 0) await practiseFrom(result);
  }
  await regrade(quiz, 2, { accept: ['right', 'wrong'] });
  await quiz.post('/report/recalibrate');
  await eventually(async () => {
    assert.equal(await countOf('itemwise', 'delivered'), 20);
    assert.equal(await named('itemwise').collection('jobs').countDocuments(), 0);
    assert.ok((await quiz.open('/report')).document.querySelector('#information svg'));
  });

  await succeeds(['backup', file], stack.env);
  assert.match(await succeeds(['restore', file], envOf('copy')), /itemwise receipts --apply/);
  await resume('copy');
  const PORT = String(await freePort());
  const copy = await startMonitored('serve', { ...envOf('copy'), PORT });
  t.after(() => copy.stop());

  const { browser } = await quiz.open();
  for (const path of ['/report', '/report.csv', '/grades', '/grades/export']) {
    const original = await quiz.open(path);
    const restored = await browser.open(Object.assign(new URL(original.url), { port: PORT }).href);
    assert.equal(original.status, 200);
    assert.ok(original.text.length > 300);
    assert.equal(restored.text, original.text);
  }
  for (const name of [
    'attempts',
    'practiceSteps',
    'grades',
    'quizzes',
    'members',
    'signing_keys',
  ]) {
    const [original, restored] = ['itemwise', 'copy'].map((db) => named(db).collection(name));
    const bytesOf = (collection) => collection.find({}, { promoteValues: false }).toArray();
    assert.deepEqual(await bytesOf(restored), await bytesOf(original));
    const keysOf = async (collection) => Object.keys(await collection.indexInformation()).sort();
    assert.deepEqual(await keysOf(restored), await keysOf(original));
  }
});

test('only its owner can read the file, and nothing is left beside it', () => {
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.deepEqual(readdirSync(folder), ['first.backup']);
});

test('a file cut short or changed anywhere is refused', async () => {
  const whole = readFileSync(file);
  const broken = join(folder, 'broken');
  const refuses = (bytes) => {
    writeFileSync(broken, bytes);
    return assert.rejects(openBackup(broken), { name: 'Problem', message: /damaged|not a file/ });
  };
  for (const at of [0, 5, 16, 40, 300, whole.length >> 1, whole.length - 16, whole.length - 1]) {
    await refuses(whole.subarray(0, at));
    await refuses(whole.map((byte, n) => (n === at ? byte ^ 16 : byte)));
  }
  await refuses(Buffer.concat([whole, whole]));
  await isRefused(['restore', broken], envOf('untouched'), /broken is damaged or incomplete/);
  assert.deepEqual(await named('untouched').collections(), []);
});

test('a wrong secret, a later release and a database with data are refused', async () => {
  const ITEMWISE_SECRET = 'another secret, also 32 characters';
  const other = join(folder, 'other');
  await isRefused(['restore', file], { ...envOf('untouched'), ITEMWISE_SECRET }, /ITEMWISE_SECRET/);
  await isRefused(['backup', other], { ...stack.env, ITEMWISE_SECRET }, /ITEMWISE_SECRET/);
  await isRefused(['backup', other], envOf('mistyped'), /"mistyped" holds no institution/);
  await assert.rejects(backUp(file), /exists/);
  await writeSealed(other, { madeAt: new Date(), format: FORMAT + 1 }, []);
  await assert.rejects(openBackup(other), /later release/);
  assert.match(await succeeds(['restore', '--check', file], envOf('untouched')), /is a whole/);
  assert.deepEqual(await named('untouched').collections(), []);

  await named('used').collection('notes').insertOne({});
  await isRefused(['restore', file], envOf('used'), /"used" holds data/);
  assert.equal(await named('used').collection('attempts').countDocuments(), 0);
});

test('nothing starts on a restore that was cut short', async () => {
  await named('half').createCollection('quizzes', { validator: { never: { $exists: true } } });
  await isRefused(['restore', file], envOf('half'), /^itemwise: MongoDB failed part of the way/);
  await isRefused(['worker'], envOf('half'), /restore into this database has not finished/);
});

test('a restored copy leaves newer grades in the gradebook', async (t) => {
  const [student] = lms.sample.students;
  const quiz = await publishedQuiz(lms);
  const score = () => lms.grade(quiz.activity, student)?.score;
  const reaches = (state) =>
    eventually(async () => assert.equal((await gradeRow(quiz, student)).state, state));
  await takeQuiz(lms, quiz, student, 2);
  await reaches('delivered');

  // The backup owes 7.5. The regrade is then undone, and 5 is a value that Itemwise once sent.
  lms.injectFaults({ share: 1, kinds: ['500'] });
  const preview = await regrade(quiz, 3, { rule: 'credit' });
  const stale = join(folder, 'stale.backup');
  await eventually(() => backUp(stale));
  await (await preview.browser.open(preview.url)).submit('form[action$=undo]');
  lms.injectFaults(null);
  await reaches('delivered');

  async function leavesIt(name, state, prepare) {
    await succeeds(['restore', stale], envOf(name));
    await resume(name);
    await prepare?.(named(name).collection('courses'));
    const worker = await startMonitored('worker', envOf(name));
    t.after(() => worker.stop());
    await eventually(async () => assert.ok((await countOf(name, state)) || score() !== 5));
    assert.equal(score(), 5);
  }
  await Promise.all([
    leavesIt('stale', 'edited'),
    leavesIt('unreadable', 'refused', (courses) =>
      courses.updateMany({}, { $pull: { scopes: SCOPES.results } }),
    ),
  ]);
});
