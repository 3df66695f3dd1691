import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import mongoose from 'mongoose';
import { database } from '#itemwise/plumbing/database';
import { freePort } from '#itemwise/plumbing/ports';
import { writeSealed } from '#itemwise/plumbing/sealed-file';
import { FORMAT } from '#itemwise/store/migrations/run';
import { forgetCachedRegistrations } from '#itemwise/store/registrations';
import { observe } from '../fixture/observe.js';
import { folderOf, readFixture } from '../fixture/stored-data.js';
import { memberOf } from '../privacy/used-course.js';
import { itemwise, scratchFolder } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { publishedQuiz, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { startMonitored } from './processes.js';

// With no worker here, every call to the LMS comes from a restored copy.
const stack = await useStack({ worker: false, ownServer: true });
const folder = scratchFolder();
const recordsIn = (name, collection) =>
  mongoose.connection.getClient().db(name).collection(collection).find().toArray();

/** The default settings, for a user whose own folders are empty. */
const envOf = (name, home) => ({
  ...stack.env,
  MONGODB_URI: Object.assign(new URL(stack.env.MONGODB_URI), { pathname: `/${name}` }).href,
  ...{ HOME: home, XDG_DATA_HOME: home, ITEMWISE_RECEIPTS: '' },
});

async function succeeds(env, ...args) {
  const { status, stdout, stderr } = await itemwise(args, env);
  assert.equal(status, 0, stderr);
  return stdout;
}

test('a restored install is paused until what was erased or revoked since is gone again', async (t) => {
  const [lms, dropped] = [await stack.addLms('canvas'), await stack.addLms('moodle')];
  const quiz = await publishedQuiz(lms);
  const [erased, kept] = lms.sample.students;
  for (const student of [erased, kept]) await takeQuiz(lms, quiz, student, 3);
  const { personId } = await memberOf(lms, erased);
  const ofSchool = async (name, collection, { institutionId: id }) =>
    (await recordsIn(name, collection)).filter((one) => [one.id, one.institutionId].includes(id));
  const [{ reportViewers }] = await ofSchool('itemwise', 'institutions', lms);
  const [registration] = await ofSchool('itemwise', 'registrations', dropped);

  const home = scratchFolder();
  const [live, copy] = [envOf('itemwise', home), envOf('copy', home)];
  const file = join(folder, 'before.backup');
  await succeeds(live, 'backup', file);
  const [leaked] = await recordsIn('itemwise', 'signing_keys');
  const [printed] = await Promise.all([
    succeeds(live, 'erase', 'person', lms.institutionId, personId, '--confirm', personId),
    succeeds(live, 'revoke', lms.institutionId, reportViewers[0]),
    succeeds(live, 'unregister', registration.id),
    succeeds(live, 'rotate-key', '--now'),
  ]);
  const receipts = /Receipts go in (.*);/.exec(printed)[1];
  assert.ok(receipts.startsWith(home));

  await succeeds(copy, 'restore', file);
  const calls = lms.requests.length;
  const PORT = String(await freePort());
  lms.tools[0].jwksUrl = `http://localhost:${PORT}/lti/keys`;
  const running = await Promise.all([
    startMonitored('serve', { ...copy, PORT }),
    startMonitored('worker', copy),
  ]);
  t.after(() => Promise.all(running.map((one) => one.stop())));
  const [doctor, elsewhere] = await Promise.all([
    itemwise(['doctor'], copy),
    // On a new machine, having no receipts does not show that there were none.
    itemwise(['receipts', '--apply'], envOf('copy', scratchFolder())),
    sleep(1500),
  ]);
  assert.match(doctor.stdout, /fails +Restore: .*paused/);
  assert.match(elsewhere.stderr, /Name your copy of the receipts/);
  const page = await fetch(`http://localhost:${PORT}/lti/keys`);
  assert.deepEqual([page.status, /paused/.test(await page.text())], [503, true]);
  assert.equal(lms.requests.length, calls);

  const applied = await succeeds(copy, 'receipts', '--apply');
  assert.match(applied, /Erased again: 1\. Revoked again: 3\.\nItemwise is no longer paused/);
  await eventually(() => assert.equal(lms.grade(quiz.activity, kept)?.score, 7.5));
  assert.equal(lms.grade(quiz.activity, erased)?.score ?? null, null);
  assert.equal((await recordsIn('copy', 'attempts')).length, 1);
  assert.deepEqual((await ofSchool('copy', 'institutions', lms))[0].reportViewers, []);
  assert.deepEqual(await ofSchool('copy', 'registrations', dropped), []);
  const { keys } = await (await fetch(`http://localhost:${PORT}/lti/keys`)).json();
  assert.deepEqual(
    keys.map(({ kid }) => kid === leaked.kid),
    [false],
  );

  // Applying them made no newer receipt, which would undo what has been granted since.
  assert.equal(readdirSync(receipts).length, 4);
  await succeeds(live, 'grant', lms.institutionId, reportViewers[0]);
  assert.match(await succeeds(live, 'receipts', '--apply', receipts), /Revoked again: 0/);
});

test('a backup of format 1 restores whole, in the current format', async () => {
  const { collections, ids, observed } = readFixture(folderOf(1));
  const { BSON } = mongoose.mongo;
  const documents = [...collections].flatMap(([collection, records]) => [
    { collection },
    ...records,
  ]);
  const [file, none] = ['format-1.backup', 'no receipts'].map((name) => join(folder, name));
  await writeSealed(
    file,
    { madeAt: new Date(), format: 1 },
    documents.map((one) => BSON.serialize(one)),
  );
  writeFileSync(none, '');

  // Into this process's database, which is where the recorded values are looked for.
  await database().admin().command({ setParameter: 1, ttlMonitorEnabled: false });
  for (const one of await database().collections()) await one.deleteMany();
  const env = envOf('itemwise', scratchFolder());
  await succeeds(env, 'restore', file);
  await succeeds(env, 'receipts', '--apply', none);
  forgetCachedRegistrations();
  assert.equal((await recordsIn('itemwise', 'format'))[0].version, FORMAT);
  assert.deepEqual(await observe(stack.url, ids), observed);
});
