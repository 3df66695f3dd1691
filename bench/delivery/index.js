// Launches and answer saves beside a stock ltijs app on the same MongoDB, then a lecture hall.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { toolConfiguration } from '#itemwise/lms/tool';
import { freePort } from '#itemwise/plumbing/ports';
import { courseIdOf } from '#itemwise/store/courses';
import { quizFilter, Quizzes } from '#itemwise/store/quizzes';
import { createQuiz } from '#itemwise/workflows/quizzes/drafts';
import { registerPlatform } from '#itemwise/workflows/install/register';
import { startItemwise } from '../../tests/support/command-process.js';
import { openDatabase } from '../../tests/support/database.js';
import { addQuestions, sampleQuestions } from '../../tests/support/kinds.js';
import { startPlatform } from './platform.js';
import { Student, toolAt } from './student.js';

const AT_ONCE = 32;
const ROUNDS = 5;
const WARM_UP_ROUNDS = 2;
const CLASS_SIZE = 400;
const SAVES_EACH = 10;
const HALL = { students: 1000, startWithinMs: 60_000, answerEveryMs: 5000, questions: 10 };

const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const all = (students, step) => timed(() => pLimit(AT_ONCE).map(students, step));

async function publishQuiz({ registration }) {
  const institution = { id: 'bench', name: 'Benchmark' };
  await registerPlatform({ ...registration, lms: 'moodle', institution });
  const quiz = await createQuiz(
    { institutionId: 'bench', courseId: courseIdOf('bench', registration.issuer, 'course') },
    'Quiz',
  );
  // One of each kind, and a second single choice.
  await addQuestions(quiz, quiz, [...Object.values(sampleQuestions()), sampleQuestions().single]);
  await Quizzes.updateOne(quizFilter(quiz), { publishedAt: new Date() });
  return quiz.id;
}

/** A launch is the login, the signed post and the page it lands on, by a student seen for the first time. */
async function rates(students, prepareToSave) {
  const loginMs = await all(students, (student) => student.logIn());
  for (const student of students) student.sign();
  const launchMs = loginMs + (await all(students, (student) => student.land()));
  await all(students, prepareToSave);
  const saveMs = await all(Array(SAVES_EACH).fill(students).flat(), (student) => student.save());
  return {
    launches: (1000 * students.length) / launchMs,
    saves: (1000 * SAVES_EACH * students.length) / saveMs,
  };
}

async function sideBySide(figure, classOf, itemwise, stock) {
  const rounds = [];
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const ours = classOf(itemwise, `round-${round}`, CLASS_SIZE);
    const measured = await rates(ours, (student) => student.startAttempt());
    const baseline = await rates(classOf(stock, `round-${round}`, CLASS_SIZE), (student) => {
      student.answers = ours[0].answers;
      student.savePath = `/answer?${student.landing.split('?')[1]}`;
    });
    if (round >= WARM_UP_ROUNDS) rounds.push({ measured, baseline });
  }
  for (const name of ['launches', 'saves']) {
    const median = (pick) => quantile(rounds.map(pick), 0.5);
    figure(
      `${name} a second, Itemwise`,
      median(({ measured }) => measured[name]),
    );
    figure(
      `${name} a second, stock ltijs`,
      median(({ baseline }) => baseline[name]),
    );
    figure(
      `${name}, ratio`,
      median(({ measured, baseline }) => measured[name] / baseline[name]),
      { atLeast: 2, unit: 'x' },
    );
  }
}

async function begin(student) {
  await student.logIn();
  student.sign();
  await student.land();
  await student.startAttempt();
}

async function lectureHall(figure, [alone, ...students], platform) {
  const idle = [];
  await begin(alone);
  while (idle.length < 300) idle.push(await sleep(50).then(() => timed(() => alone.save())));

  const loaded = [];
  const sit = async (student, place) => {
    await sleep((place / students.length) * HALL.startWithinMs);
    await begin(student);
    for (let question = 0; question < HALL.questions; question++) {
      await sleep(HALL.answerEveryMs * (0.8 + 0.4 * Math.random()));
      loaded.push(await timed(() => student.save()));
    }
    await student.visit(student.attempt, {});
  };
  const errors = (await Promise.allSettled(students.map(sit))).filter(
    ({ status }) => status === 'rejected',
  );
  if (errors.length > 0) console.error(errors[0].reason);
  await sleep(5000);
  figure(`students of ${students.length} who saw an error`, errors.length, { atMost: 0 });
  figure('scores that reached the LMS', platform.graded.size, { atLeast: students.length });
  figure('p95 save, idle', quantile(idle, 0.95), { unit: ' ms' });
  figure('p95 save, in the hall', quantile(loaded, 0.95), { unit: ' ms' });
  figure('p95 save, hall to idle', quantile(loaded, 0.95) / quantile(idle, 0.95), {
    atMost: 3,
    unit: 'x',
  });
}

export async function run(figure, sections) {
  const wanted = (name) => sections.length === 0 || sections.includes(name);
  const [port, stockPort] = [await freePort(), await freePort()];
  const database = await openDatabase({
    PUBLIC_URL: `http://localhost:${port}`,
    PORT: String(port),
    LOG_LEVEL: 'warn',
  });
  const platform = await startPlatform();
  const quizId = await publishQuiz(platform);
  const server = await startItemwise(['start'], database.env);
  const uri = database.env.MONGODB_URI.replace('/itemwise?', '/stock?');
  const stockApp = fork(new URL('stock-app.js', import.meta.url), [
    JSON.stringify({ port: stockPort, uri, registration: platform.registration }),
  ]);

  const { loginUrl, launchUrl } = toolConfiguration();
  const itemwise = toolAt(port, {
    loginPath: new URL(loginUrl).pathname,
    launchPath: new URL(launchUrl).pathname,
  });
  const stock = toolAt(stockPort, { loginPath: '/login', launchPath: '/' });
  const classOf = (tool, link, size) =>
    Array.from(
      { length: size },
      (_, n) => new Student(tool, platform, { student: `${link}-${n}`, quizId, link }),
    );
  try {
    await once(stockApp, 'message');
    if (wanted('rates')) await sideBySide(figure, classOf, itemwise, stock);
    if (wanted('hall'))
      await lectureHall(figure, classOf(itemwise, 'hall', HALL.students + 1), platform);
  } finally {
    stockApp.kill();
    await Promise.all([itemwise.pool.destroy(), stock.pool.destroy(), server.stop()]);
    platform.close();
    await database.close();
  }
}
