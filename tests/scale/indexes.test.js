// No query is listed here: whatever these visits and jobs send must be served by an index.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Courses } from '#itemwise/store/courses';
import { Grades } from '#itemwise/store/grades';
import { Institutions } from '#itemwise/store/institutions';
import { routes } from '#itemwise/web/routes';
import { ITEM_ORDERS, QUIZ_ORDERS } from '#itemwise/workflows/reports/search';
import { queueEmptied } from '../calibration/queue.js';
import { busyQuiz } from '../support/busy-quiz.js';
import { itemwise } from '../support/cli.js';
import { spawnItemwise, startItemwise } from '../support/command-process.js';
import { eventually } from '../support/eventually.js';
import { startModelServer } from '../support/model-server.js';
import { baseOf, choicesOn, startQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { explain, lookupsDuring, multiplyRecords, recordedUri } from './queries.js';

/** A student's request reads at most the quiz's five questions, and a key beside each. */
const FEW = 10;

/** Lookups that are meant to read many courses. Each must still use an index. */
const WIDE = {
  "an issuer's registrations, kept for 10 seconds": /^{find:registrations,.*filter:{issuer}/,
  "an institution's unfinished jobs": /^{\w+:jobs,[^}]*{data\.institutionId/,
  'the person whom an operator names':
    /^{distinct:(registrations|members),key,query:{institutionId(,name)?}}/,
  "the month's model tokens": /^{aggregate:modelCalls,pipeline:\[{\$match:{institutionId,at:/,
  "a night's active courses": /^{find:courses,filter:{institutionId,responsesChangedAt/,
  "each course's summary of outcomes":
    /^{\w+:courseOutcomes,(filter:|pipeline:\[{\$match:){institutionId}}/,
  'the courses to calibrate': /^{distinct:(attempts|courseCalibrations),key,query:{institutionId}}/,
  'how much there is to calibrate': /^{aggregate:attempts,.*{institutionId,submittedAt:{\$ne}}/,
  "the admin's ranking by discrimination, which passes over questions with few answers":
    /^{find:itemReports,sort:{a\.median,id},.*\$expr/,
  "the institution's summary":
    /^{find:quizReports,sort:{publishedAt,quizId},filter:{institutionId}}/,
};

let lms, busy, sizes, web, worker;
after(() => Promise.all([web.stop(), worker.stop(), model.close()]));
const model = await startModelServer();
const stack = await useStack({ pages: false, worker: false });
const env = {
  ...stack.env,
  ...model.env,
  MONGODB_URI: recordedUri(stack.env.MONGODB_URI),
  // Nobody has asked for a digest, so this only turns their sweep on.
  SMTP_URL: 'smtp://localhost',
  LOG_LEVEL: 'error',
};
const lookups = {};

const gradesArrived = () =>
  eventually(async () =>
    assert.equal(await Grades.exists({ institutionId: lms.institutionId, state: 'sending' }), null),
  );

async function sitQuiz() {
  const person = lms.sample.students.at(-1);
  const attempt = await startQuiz(lms, busy.quiz, person);
  const result = await attempt.submit(
    '#attempt',
    choicesOn(attempt, () => 'right'),
  );
  assert.equal(result.status, 200);
  await eventually(() => assert.ok(lms.grade(busy.quiz.activity, person)));
  await gradesArrived();
}

async function openEveryPage() {
  const { course, activity, person } = busy.quiz;
  const homes = [
    await lms.launch({ person, course, activity }),
    await lms.launch({ person: lms.sample.admin, course }),
  ];
  const paths = [
    ...routes.filter(({ method }) => method === 'get').map(busy.pathOf),
    ...Object.keys(ITEM_ORDERS).map((order) => `/admin?order=${order}`),
    ...Object.keys(QUIZ_ORDERS).map((order) => `/admin/quizzes?order=${order}`),
  ];
  for (const home of homes) {
    for (const path of paths) {
      const { status } = await home.browser.open(baseOf(home) + path);
      assert.ok(status < 429, `${path} gave ${status}`);
    }
  }
}

/** A worker's sweeps all run when it starts. */
async function runNight() {
  const { institutionId } = lms;
  await worker.stop();
  await Institutions.updateOne({ id: institutionId }, { lastNightAt: null });
  const collected = { institutionId, collectedAt: { $gt: new Date() } };
  worker = spawnItemwise(['worker'], env);
  await eventually(async () => assert.ok(await Courses.exists(collected)));
  await Promise.all([queueEmptied(), gradesArrived()]);
}

async function eraseStudent() {
  const command = ['erase', 'person', lms.institutionId, lms.sample.students[1].sub];
  const { stdout } = await itemwise(command, env);
  const { status } = await itemwise(
    [...command, ...stdout.match(/--confirm \w+/)[0].split(' ')],
    env,
  );
  assert.equal(status, 0);
}

async function makeQuizzes() {
  busy = await busyQuiz(lms);
  const home = await lms.launch({ person: busy.quiz.person, course: busy.quiz.course });
  await (await home.follow('#new-quiz')).submit('#write-questions', { count: '2' });
  await Promise.all([queueEmptied(), gradesArrived()]);
}

before(async () => {
  worker = spawnItemwise(['worker'], env);
  web = await startItemwise(['serve'], env);
  lms = await stack.addLms('moodle');
  lookups.editing = await lookupsDuring(makeQuizzes);
  lookups.pages = await lookupsDuring(openEveryPage);
  lookups.night = await lookupsDuring(runNight);
  lookups.student = await lookupsDuring(sitQuiz);
  lookups.erasure = await lookupsDuring(eraseStudent);
  await worker.stop();
  sizes = await multiplyRecords();
});

async function faultsAmong(recorded, allowance) {
  const faults = [];
  for (const [shape, lookup] of recorded) {
    const { collection, scans, examined } = await explain(lookup);
    const excused = Object.values(WIDE).some((pattern) => pattern.test(shape));
    if (scans) faults.push(`scans: ${shape}`);
    else if (!excused && examined > allowance(collection, lookup))
      faults.push(`examines ${examined}: ${shape}`);
  }
  return faults;
}

/** What one course holds, or one page of a table. */
const oneCourse = (collection, { limit = 0 }) =>
  Math.max(2 * (sizes[collection] ?? 0), Math.min(limit, 200)) + FEW;

test('a launch, start, save, submission and grade cost the same in any size of class', async (t) => {
  t.diagnostic(`${lookups.student.size} shapes of query`);
  assert.ok(lookups.student.size >= 15);
  assert.deepEqual(await faultsAmong(lookups.student, () => FEW), []);
});

for (const [name, what] of Object.entries({
  pages: 'every page',
  editing: 'writing, publishing, regrading and calibrating',
  night: 'the nightly run',
  erasure: 'erasing a student',
})) {
  test(`${what} reads no other course's records`, async (t) => {
    t.diagnostic(`${lookups[name].size} shapes of query`);
    assert.ok(lookups[name].size >= 15);
    assert.deepEqual(await faultsAmong(lookups[name], oneCourse), []);
  });
}

test('a query without a fitting index is noticed', async () => {
  const { institutionId } = lms;
  const recorded = new Map([
    ['poorly served', { find: 'grades', filter: { institutionId, failures: 3 } }],
    ['unserved', { find: 'grades', filter: { failures: 3 } }],
  ]);
  const faults = await faultsAmong(recorded, oneCourse);
  assert.deepEqual(
    faults.map((fault) => /^\w+/.exec(fault)[0]),
    ['examines', 'scans'],
  );
});
