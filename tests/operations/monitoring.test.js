// A real web process and worker at the most verbose level, through a day on which things fail.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { Members } from '#itemwise/store/members';
import { enqueue } from '#itemwise/store/queue';
import { collectJob } from '#itemwise/workflows/grades/collect';
import { eventually } from '../support/eventually.js';
import { baseOf, publishedQuiz, startQuiz, takeQuiz } from '../support/quiz.js';
import { startStack } from '../support/stack.js';
import { startMonitored, statusOf } from './processes.js';

const stack = await startStack({ pages: false, worker: false, env: { LOG_LEVEL: 'debug' } });
const web = await startMonitored('serve', stack.env);
const lms = await stack.addLms('canvas');
const [ada, ben, cleo] = lms.sample.students;
const quiz = await publishedQuiz(lms);
const result = await takeQuiz(lms, quiz, ada, 3);
const { institutionId } = lms;
const members = () => Members.find({ institutionId });
let worker;
after(async () => {
  await Promise.all([web.stop(), worker?.stop()]);
  await stack.close();
});

async function metric(process, name) {
  const line = (await process.metrics()).split('\n').find((one) => one.startsWith(`${name} `));
  return line && Number(line.slice(name.length));
}
const collect = async () =>
  enqueue(collectJob, { institutionId, courseId: (await members())[0].courseId });
const logged = (process, matches) => eventually(() => assert.ok(process.logs().some(matches)));

test('the public port answers health checks, and has no metrics', async () => {
  assert.equal(await statusOf(`${stack.url}/healthz`), 200);
  assert.equal(await statusOf(`${stack.url}/readyz`), 200);
  assert.equal(await statusOf(`${stack.url}/metrics`), 404);
  assert.equal(await statusOf(`${web.monitor}/lti/keys`), 404);
});

test('requests are counted by the pattern of their route', async () => {
  await fetch(`${stack.url}/no/such/${ada.sub}`);
  const count = (labels) => metric(web, `itemwise_http_request_duration_seconds_count{${labels}}`);
  const typed = 'method="POST",route="/s/:token/quizzes/:quizId/items/new",status="303"';
  assert.equal(await count(typed), 4);
  assert.equal(await count('method="GET",route="other",status="404"'), 2);
  assert.ok((await metric(web, 'process_resident_memory_bytes')) > 10e6);
});

test('with no worker, the metrics show what waits for one', async () => {
  await collect();
  assert.equal(await metric(web, 'itemwise_grades_owed'), 1);
  assert.ok((await metric(web, 'itemwise_jobs{kind="collect grades",state="waiting"}')) >= 1);
  assert.ok((await metric(web, 'itemwise_job_wait_seconds{kind="collect grades"}')) > 0);
});

test('a failing LMS shows as a failing grade, until it is back', async () => {
  lms.injectFaults({ share: 1, kinds: ['500', 'lost'] });
  worker = await startMonitored('worker', stack.env);
  await eventually(async () => assert.equal(await metric(worker, 'itemwise_grades_failing'), 1));
  await logged(worker, ({ err }) => err?.kind === 'upstream');
  lms.injectFaults(null);
  await eventually(async () => assert.equal(await metric(worker, 'itemwise_grades_owed'), 0));
  const night = await metric(worker, 'itemwise_last_nightly_run_timestamp_seconds');
  assert.ok(Date.now() / 1000 - night < 25 * 3600);
});

test('the suggested alerts name only metrics that exist', async () => {
  const rules = readFileSync(new URL('../../deploy/alerts.yaml', import.meta.url), 'utf8');
  const metrics = await web.metrics();
  for (const name of rules.match(/itemwise_\w+/g)) assert.ok(metrics.includes(name), name);
});

test("database errors are logged by code and place, though MongoDB's own text quotes a student", async () => {
  await startQuiz(lms, quiz, ben);
  await Members.deleteMany({ institutionId, name: cleo.name });
  const validator = { name: { $type: 'number' } };
  await database().command({ collMod: 'members', validator });
  const refused = await database()
    .collection('members')
    .insertOne({ name: cleo.name })
    .catch((error) => error);
  assert.ok(JSON.stringify(refused).includes(cleo.name));

  assert.equal(
    (await lms.launch({ course: quiz.course, activity: quiz.activity, person: cleo })).status,
    500,
  );
  await collect();
  const isRefusal = ({ err }) => err?.code === 121 && err.stack.length > 0;
  await logged(web, isRefusal);
  await logged(worker, isRefusal);
});

test('neither logs nor metrics hold a token, a secret, or anything of a student', async () => {
  await fetch(`${baseOf(result)}x/%E0${ada.sub}?name=${ada.sub}`);
  const metrics = (await web.metrics()) + (await worker.metrics());
  assert.deepEqual(await Promise.all([web.stop(), worker.stop()]), [0, 0]);
  assert.ok(web.logs().filter(({ route }) => route).length > 20);

  const bearers = lms.requests.map(({ headers }) => headers.authorization?.split(' ')[1]);
  const hidden = [
    stack.env.ITEMWISE_SECRET,
    new URL(stack.env.MONGODB_URI).password,
    ...[quiz.base, baseOf(result)].map((base) => base.slice(-30)),
    ...bearers,
    'eyJ', // how every signed token starts
    ...lms.sample.students.flatMap(({ name, email, sub }) => [name, email, sub]),
    ...(await members()).map(({ personId }) => personId),
    'Question number',
  ].filter(Boolean);
  const output = [web.stdout, web.stderr, worker.stdout, worker.stderr, metrics].join('\n');
  assert.deepEqual(
    hidden.filter((text) => output.includes(text)),
    [],
  );
});
