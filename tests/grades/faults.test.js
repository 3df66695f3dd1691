import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { seededRandom } from '#itemwise/domain/random';
import { Grades } from '#itemwise/store/grades';
import { spawnItemwise } from '../support/command-process.js';
import { eventually } from '../support/eventually.js';
import { publishedQuiz, regrade, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const STUDENTS = 300;
const stack = await useStack({
  worker: false,
  env: { LMS_TIMEOUT_SECONDS: '1', LOG_LEVEL: 'silent' },
});

/** Keeps one worker running, and kills it at a random moment after it has reached the LMS. */
async function keepKilling(calls, signal) {
  const random = seededRandom(11);
  let kills = 0;
  while (!signal.aborted) {
    const worker = spawnItemwise(['worker'], stack.env);
    const [killAt, idleUntil] = [calls() + 100 + random() * 900, Date.now() + 60_000];
    while (calls() < killAt && Date.now() < idleUntil && !signal.aborted) await sleep(20);
    await worker.stop('SIGKILL');
    if (!signal.aborted) kills++;
  }
  return kills;
}

async function classIn(kind) {
  const lms = await stack.addLms(kind);
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  const students = lms.addStudents(course, STUDENTS);
  const quiz = await publishedQuiz(lms, { course });
  lms.injectFaults({ share: 0.3, seed: 5, hangMs: 1500 });
  return { lms, quiz, students };
}

async function sitAndRegrade({ lms, quiz, students }) {
  await pLimit(4).map(students, (student, n) => takeQuiz(lms, quiz, student, n % 5));
  await regrade(quiz, 4, { accept: ['wrong'] });
  await eventually(async () => {
    const delivered = await Grades.countDocuments({
      institutionId: lms.institutionId,
      state: 'delivered',
    });
    const expected = students.map((_, n) => (n % 5 === 4 ? 3 : (n % 5) + 1) * 2.5);
    assert.deepEqual(
      students.map((student) => lms.grade(quiz.activity, student)?.score),
      expected,
    );
    assert.equal(delivered, STUDENTS);
  }, 420_000);
}

test('with 30% of LMS calls failing and the worker killed at random, every final grade arrives once', async (t) => {
  const [canvas, moodle] = [await classIn('canvas'), await classIn('moodle')];
  const calls = () => canvas.lms.requests.length + moodle.lms.requests.length;
  const done = new AbortController();
  const killing = keepKilling(calls, done.signal);
  await Promise.all([canvas, moodle].map(sitAndRegrade)).finally(() => done.abort());

  const attempts = canvas.students.map(
    (student) => canvas.lms.grade(canvas.quiz.activity, student).attempts,
  );
  assert.equal(Math.max(...attempts), 1);
  const kills = await killing;
  assert.ok(kills >= 2, `only ${kills} kills`);
  t.diagnostic(`${calls()} LMS calls, ${kills} kills`);
});
