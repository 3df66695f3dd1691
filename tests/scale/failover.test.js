// What jobs do when the database drops a call, or a worker stalls or stops.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { database, isDatabaseOutage } from '#itemwise/plumbing/database';
import { CourseCalibrations } from '#itemwise/store/calibrations';
import { enqueue, startWorking, stopWorking, work } from '#itemwise/store/queue';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { runWritingJob } from '#itemwise/workflows/authoring/run-writing';
import { calibrateCourse } from '#itemwise/workflows/calibration/calibrate';
import { eventually } from '../support/eventually.js';
import { startModelServer } from '../support/model-server.js';
import { all, publishedQuiz, takeQuiz } from '../support/quiz.js';
import { startReplicaSet } from '../support/replica-set.js';
import { useStack } from '../support/stack.js';

/** What the model server does with a call before answering it. */
let intercept = () => undefined;
const model = await startModelServer({ intercept: () => intercept() });
Object.assign(process.env, model.env);
const mongodb = await startReplicaSet('test', 1);
const stack = await useStack({ worker: false, env: { MONGODB_URI: mongodb.uri } });
after(() => Promise.all([model.close(), mongodb.close()]));
const lms = await stack.addLms('moodle');
const { institutionId } = lms;
const { failing } = mongodb;
const jobs = database().collection('jobs');

const KILLED = { closeConnection: true };
const STEPPED_DOWN = { errorCode: 11602 };

test('a lost primary is told from other faults, also inside a bulk write', async () => {
  const notes = database().collection('notes');
  const writes = [() => notes.insertOne({}), () => notes.bulkWrite([{ insertOne: {} }])];
  for (const write of writes) {
    for (const how of [KILLED, STEPPED_DOWN, { errorCode: 2 }]) {
      const expected = (error) => isDatabaseOutage(error) === (how.errorCode !== 2);
      await failing('insert', 'notes', how, () => assert.rejects(write, expected));
    }
  }
});

test('a calibration that loses the primary is left to be repeated, not marked as failed', async () => {
  const quiz = await publishedQuiz(lms);
  for (const [n, student] of lms.sample.students.slice(0, 6).entries())
    await takeQuiz(lms, quiz, student, n % 5);
  await quiz.post('/report/recalibrate');
  const { courseId } = await CourseCalibrations.findOne({ institutionId });
  const course = { institutionId, courseId };
  await failing('update', 'quizReports', KILLED, () =>
    assert.rejects(calibrateCourse(course), isDatabaseOutage),
  );
  await calibrateCourse(course);
  assert.equal((await CourseCalibrations.findOne(course)).state, 'idle');
});

async function requestQuiz() {
  const home = await lms.launch({ person: lms.sample.instructor, course: lms.sample.course });
  const page = await (await home.follow('#new-quiz')).submit('#write-questions', { count: '2' });
  const { id } = await WritingJobs.findOne({ institutionId }).sort('-createdAt');
  const questions = async () => all(await page.browser.open(page.url), '.stem').length;
  return { key: { institutionId, id }, questions };
}

test('so is writing', async () => {
  const { key, questions } = await requestQuiz();
  await failing('insert', 'modelCalls', KILLED, () =>
    assert.rejects(runWritingJob(key), isDatabaseOutage),
  );
  await runWritingJob(key);
  assert.equal(await questions(), 2);
});

test('a worker that stalled while writing gives way to the one that took over', async () => {
  const { key, questions } = await requestQuiz();
  const held = [];
  intercept = () => new Promise((release) => held.push(release));
  const stalled = runWritingJob(key);
  await eventually(() => assert.ok(held.length > 0));
  const successor = runWritingJob(key);
  await stalled;
  assert.equal((await WritingJobs.findOne(key)).state, 'running');
  intercept = () => undefined;
  for (const release of held) release();
  await successor;
  assert.equal(await questions(), 2);
});

const chore = { name: 'chore', data: z.number() };

test('a job whose lock grew old before it began is run, and so is the next', async (t) => {
  const ran = [];
  await enqueue(chore, 1);
  work(chore, async (n) => void ran.push(n));
  t.after(stopWorking);
  // The worker's clock jumps while its first poll is held up, as in a long election.
  await failing('findAndModify', 'jobs', { blockConnection: true, blockTimeMS: 300 }, async () => {
    await startWorking();
    t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 25_000 });
  });
  await enqueue(chore, 2);
  for (let polls = 0; ran.length < 2 && polls < 300; polls++) await sleep(100);
  assert.deepEqual([...new Set(ran)], [1, 2]);
});

test('a worker that stops hands back the job it could not finish', async () => {
  await enqueue(chore, 3);
  let finish;
  work(chore, () => new Promise((resolve) => (finish = resolve)));
  await startWorking();
  await eventually(() => assert.ok(finish));
  await stopWorking();
  const { lockedAt, nextRunAt } = await jobs.findOne({ data: 3 });
  finish();
  assert.equal(lockedAt, null);
  assert.ok(nextRunAt <= new Date());
});
