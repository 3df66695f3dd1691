import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { startMongod } from '#itemwise/plumbing/mongod';
import { Courses } from '#itemwise/store/courses';
import { enqueue } from '#itemwise/store/queue';
import { collectJob } from '#itemwise/workflows/grades/collect';
import { scratchFolder } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { publishedQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { startMonitored, statusOf } from './processes.js';

const stack = await useStack({ pages: false, worker: false });
const lms = await stack.addLms('canvas');

/** A form that the server has begun to read, and that the caller ends. */
async function halfSent(url, cookie = '') {
  const headers = {
    'Content-Type': 'application/x-www-form-urlencoded',
    Expect: '100-continue',
    cookie,
  };
  const form = request(url, { method: 'POST', headers });
  await once(form, 'continue');
  return form;
}

test('told to stop, a web process is not ready, and finishes the request under way', async () => {
  const web = await startMonitored('serve', { ...stack.env, SHUTDOWN_SECONDS: '60' });
  const quiz = await publishedQuiz(lms);
  const cookie = await (await quiz.open()).browser.jar.getCookieString(quiz.base);
  const unused = connect(stack.env.PORT, '127.0.0.1');
  await once(unused, 'connect');
  const form = await halfSent(`${quiz.base}/quizzes/new/empty`, cookie);
  const stopped = web.stop();
  await eventually(async () => assert.equal(await statusOf(`${web.monitor}/readyz`), 503));
  assert.equal(await statusOf(`${web.monitor}/healthz`), 200);
  const [response] = await once(form.end('title=Sent+while+stopping'), 'response');
  assert.equal(response.resume().statusCode, 303);
  assert.equal(await stopped, 0);
  assert.doesNotMatch(web.stderr, /cut off/);
  const saved = { title: 'Sent while stopping' };
  assert.equal(await database().collection('quizzes').countDocuments(saved), 1);
});

test('it takes new requests while it drains, and cuts off one that never ends', async () => {
  const limits = { DRAIN_SECONDS: '3', SHUTDOWN_SECONDS: '1' };
  const web = await startMonitored('serve', { ...stack.env, ...limits });
  const cut = once(await halfSent(`${stack.url}/lti/login`), 'error');
  const stopped = web.stop();
  await eventually(async () => assert.equal(await statusOf(`${stack.url}/readyz`), 503));
  assert.equal(await statusOf(stack.url), 200);
  assert.equal((await cut)[0].code, 'ECONNRESET');
  assert.equal(await stopped, 0);
});

test('a worker hands back the job that it cannot finish', async () => {
  const { institutionId, courseId } = await Courses.findOne({ institutionId: lms.institutionId });
  lms.injectFaults({ share: 1, kinds: ['timeout'] });
  await enqueue(collectJob, { institutionId, courseId });
  const worker = await startMonitored('worker', { ...stack.env, LMS_TIMEOUT_SECONDS: '120' });
  await eventually(() => assert.ok(lms.requests.some(({ fault }) => fault)));
  assert.equal(await worker.stop(), 0);
  const jobs = await database().collection('jobs').find({ name: collectJob.name }).toArray();
  assert.ok(jobs.length > 0);
  for (const { lockedAt, nextRunAt } of jobs) assert.ok(!lockedAt && nextRunAt);
});

test('without its database a process is alive, not ready, and ready again when it is back', async () => {
  const folder = scratchFolder();
  let mongod = await startMongod(folder);
  const web = await startMonitored('serve', { ...stack.env, MONGODB_URI: mongod.uriOf('other') });
  await mongod.stop();
  assert.equal(await statusOf(`${stack.url}/readyz`), 503);
  assert.equal(await statusOf(`${stack.url}/healthz`), 200);
  assert.match(await web.metrics(), /^itemwise_database_up 0$/m);
  mongod = await startMongod(folder);
  await eventually(async () => assert.equal(await statusOf(`${stack.url}/readyz`), 200));
  await web.stop();
  await mongod.stop();
});
