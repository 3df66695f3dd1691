// A class sits a quiz while one part after another is killed. See docs/scaling.md.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { seededRandom } from '#itemwise/domain/random';
import { database } from '#itemwise/plumbing/database';
import { CourseCalibrations } from '#itemwise/store/calibrations';
import { Institutions } from '#itemwise/store/institutions';
import { ItemVersions } from '#itemwise/store/items';
import { Members } from '#itemwise/store/members';
import { Quizzes } from '#itemwise/store/quizzes';
import { writingJob } from '#itemwise/workflows/authoring/run-writing';
import { institutionJob } from '#itemwise/workflows/calibration/request';
import { queueDueNights } from '#itemwise/workflows/operations/nightly';
import { eventually } from '../../tests/support/eventually.js';
import { postForm, publishedQuiz } from '../../tests/support/quiz.js';
import { INSTITUTION, withInstall } from './install.js';
import { startReplicaSet } from '../../tests/support/replica-set.js';
import { gradesSettled, reportOutcome } from './outcome.js';
import {
  answerOf,
  openCourse,
  persist,
  QUESTIONS,
  requestWriting,
  shown,
  sitAtOnce,
  Student,
  until,
} from './people.js';

const STUDENTS = 500;
const LAST_WEEK_STUDENTS = 60;
const WRITTEN = 5;
const ARRIVING_MS = 20_000;
const THINKING_MS = 5000;
const LEAVING_MS = 20_000;
const OUTAGE_MS = 60_000;
/** Past a killed worker's hold on a grade, the pause after a failed try and the digests' sweep. */
const SETTLING_MS = 300_000;

const random = seededRandom(9);
const say = (event) => console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${event}`);
const jobs = () => database().collection('jobs');

/** A course that also has last week's quiz, for the night to calibrate. */
async function prepare({ lms }) {
  const course = await openCourse(lms, STUDENTS);
  const { scope, quiz, students } = course;
  const lastWeek = await publishedQuiz(lms, { course: quiz.course, questions: QUESTIONS });

  // The night and its digest are held back until the drill calls for them.
  await Institutions.updateOne({ id: INSTITUTION }, { lastNightAt: new Date() });
  await until(async () => (await jobs().countDocuments()) === 0);
  await Members.updateMany(scope, { digestNight: new Date() });
  const { browser } = await quiz.open();
  await postForm(browser, `${quiz.base}/news/digest`, { address: 'teacher@example.edu' });
  await pLimit(4).map(students.slice(0, LAST_WEEK_STUDENTS), ({ person }) =>
    sitAtOnce(new Student(lms, lastWeek, person), random),
  );
  return course;
}

/** Answers every question, then changes answers until time is called. */
async function sit(student, place, timeCalled) {
  const ability = 4 * random() - 2;
  await sleep((place / STUDENTS) * ARRIVING_MS);
  await persist(async () => student.start(await student.launch()));
  for (let turn = 0; turn < QUESTIONS || !timeCalled.aborted; turn++) {
    await sleep(THINKING_MS * (0.5 + random()));
    const question = 1 + (turn % QUESTIONS);
    await student.choose(answerOf(ability, question, random), question);
  }
  await sleep(random() * LEAVING_MS);
  await persist(() => student.submit());
}

async function killHolderOf({ name }, workers) {
  const { lastModifiedBy } = await jobs().findOne({ name });
  await workers.find(({ pid }) => lastModifiedBy.endsWith(`:${pid}`)).kill();
  say(`killed the worker in the middle of "${name}"`);
}

/**
 * The draft is published although the LMS's reply is lost. Its writer dies at the worst moment,
 * with the questions stored and the job not yet recorded as done.
 */
async function publishAndWrite({ lms, workers }, course, mongodb) {
  lms.injectFaults({ share: 1, kinds: ['lost'], match: /^POST .*line_items$/, times: 1 });
  await persist(async () => shown(await course.draft.post('/publish', { release: 'by-hand' })));
  const neverRecorded = { blockConnection: true, blockTimeMS: 5000, closeConnection: true };
  const written = { ...course.scope, id: course.draft.id, 'entries.1': { $exists: true } };
  await mongodb.failing('update', 'writingJobs', neverRecorded, async () => {
    await requestWriting(course, 'geology/lecture-5-plate-tectonics.md', WRITTEN);
    await until(() => Quizzes.exists(written));
    await killHolderOf(writingJob, workers);
  });
}

/** The night's calibration loses its worker, and its second run loses the primary. */
async function disturbNight({ workers }, { scope }, mongodb) {
  await Institutions.updateOne({ id: INSTITUTION }, { lastNightAt: null });
  // As when both workers notice the hour at once.
  await Promise.all([queueDueNights(), queueDueNights()]);
  const runningSince = (time) =>
    CourseCalibrations.exists({ ...scope, state: 'running', requestedAt: { $gt: time } });
  await until(() => runningSince(new Date(0)));
  await killHolderOf(institutionJob, workers);
  const killedAt = new Date();
  await until(() => runningSince(killedAt));
  await mongodb.killPrimary(2000);
  say('killed the primary');
  await mongodb.primary();
  say('a new primary is elected');
}

/** While grades flow, a worker dies and the LMS goes down. The instructor regrades meanwhile. */
async function disturbGrades({ lms, workers }, { quiz, students, scope }) {
  const graded = () => students.filter(({ person }) => lms.grade(quiz.activity, person)).length;
  await until(() => graded() >= STUDENTS / 10);
  lms.injectFaults({ share: 0.5, kinds: ['lost'], match: /^POST .*scores$/ });
  await until(() => graded() >= STUDENTS / 5);
  await workers[0].kill();
  lms.injectFaults({ share: 1, kinds: ['500', '500', '500', 'timeout'], match: /./, hangMs: 3000 });
  say(`killed a worker, and the LMS is down with ${graded()} grades in it`);
  const outage = sleep(OUTAGE_MS);
  const { itemId } = students[0].options.get('right 1');
  const { wordingId } = await ItemVersions.findOne({ ...scope, itemId });
  const preview = await persist(async () =>
    shown(await quiz.post(`/regrade/${wordingId}`, { rule: 'credit' })),
  );
  // A double click, which reaches both web processes.
  const regrade = async () => shown(await preview.submit('#apply'));
  await Promise.all([persist(regrade), persist(regrade)]);
  await outage;
  lms.injectFaults(null);
  say('the LMS is back');
}

/** A digest falls due hours after the night, when its calibration is long over. */
async function releaseDigest(scope) {
  await until(() => CourseCalibrations.exists({ ...scope, state: { $in: ['idle', 'failed'] } }));
  await Members.updateMany(scope, { digestNight: null });
}

async function drill(figure, install, mongodb) {
  const course = await prepare(install);
  const { scope, students } = course;
  const startedAt = new Date();
  const time = new AbortController();
  say(`${STUDENTS} students begin`);
  const faults = async () => {
    await publishAndWrite(install, course, mongodb);
    await until(() => students.filter(({ attemptId }) => attemptId).length >= STUDENTS / 2);
    await install.webs[0].kill();
    say('killed a web process');
    await disturbNight(install, course, mongodb);
    time.abort();
    await Promise.all([disturbGrades(install, course), releaseDigest(scope)]);
  };
  await Promise.all([faults(), ...students.map((student, at) => sit(student, at, time.signal))]);

  const settled = async () => {
    assert.ok(await gradesSettled(scope), 'Grades are still being sent.');
    assert.deepEqual(await jobs().find().toArray(), []);
    assert.ok(install.mails.length > 0, 'No digest has come.');
  };
  await eventually(settled, SETTLING_MS).then(
    () => say('nothing is left to do'),
    ({ message }) => say(`gave up waiting: ${message}`),
  );
  const { client } = await mongodb.primary();
  await reportOutcome(figure, { ...install, ...course, client, startedAt, asked: WRITTEN });
}

export async function failover(figure) {
  const mongodb = await startReplicaSet('faults', 3);
  await withInstall(mongodb, 2, (install) => drill(figure, install, mongodb));
}
