// Two classes sit a quiz and are regraded, while LMS calls fail and the worker is killed at random.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { seededRandom } from '#itemwise/domain/random';
import { Grades } from '#itemwise/store/grades';
import { spawnItemwise } from '../../tests/support/command-process.js';
import { publishedQuiz, regrade, takeQuiz } from '../../tests/support/quiz.js';
import { startStack } from '../../tests/support/stack.js';

const STUDENTS = 300;
const [FAILING_SHARE, PATIENCE_MS] = [0.3, 420_000];

/** Keeps one worker running, and kills it at a random moment after it has reached the LMS. */
async function keepKilling(stack, calls, signal) {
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

async function classIn(stack, kind) {
  const lms = await stack.addLms(kind);
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  const students = lms.addStudents(course, STUDENTS);
  const quiz = await publishedQuiz(lms, { course });
  lms.injectFaults({ share: FAILING_SHARE, seed: 5, hangMs: 1500 });
  return { lms, quiz, students };
}

async function sitAndRegrade({ lms, quiz, students }) {
  await pLimit(4).map(students, (student, n) => takeQuiz(lms, quiz, student, n % 5));
  await regrade(quiz, 4, { accept: ['wrong'] });
  const expected = (n) => (n % 5 === 4 ? 3 : (n % 5) + 1) * 2.5;
  const delivered = { institutionId: lms.institutionId, state: 'delivered' };
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(150)) {
    const wrong = students.filter(
      (student, n) => lms.grade(quiz.activity, student)?.score !== expected(n),
    ).length;
    const owed = STUDENTS - (await Grades.countDocuments(delivered));
    if (wrong + owed === 0 || Date.now() > end) return { wrong, owed };
  }
}

export async function grades(figure) {
  const env = { LMS_TIMEOUT_SECONDS: '1', LOG_LEVEL: 'silent' };
  const stack = await startStack({ worker: false, env });
  try {
    const [canvas, moodle] = [await classIn(stack, 'canvas'), await classIn(stack, 'moodle')];
    const calls = () => canvas.lms.requests.length + moodle.lms.requests.length;
    const done = new AbortController();
    const killing = keepKilling(stack, calls, done.signal);
    const ends = await Promise.all([canvas, moodle].map(sitAndRegrade)).finally(() => done.abort());
    const submissions = canvas.students.map(
      (student) => canvas.lms.grade(canvas.quiz.activity, student)?.attempts ?? 0,
    );
    figure('Calls to the LMS', calls());
    figure('Workers killed', await killing, { atLeast: 2 });
    figure('Wrong or missing grades', ends[0].wrong + ends[1].wrong, { atMost: 0 });
    figure('Grades not marked as delivered', ends[0].owed + ends[1].owed, { atMost: 0 });
    figure('Most submissions that Canvas counted for one', Math.max(...submissions), { atMost: 1 });
  } finally {
    await stack.close();
  }
}
