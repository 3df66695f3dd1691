// The CPU of answering a practice question and getting the next, beside that of an exam save.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import pLimit from 'p-limit';
import { PRACTICE } from '#itemwise/domain/practice/practice';
import { toolConfiguration } from '#itemwise/lms/tool';
import { database } from '#itemwise/plumbing/database';
import { freePort } from '#itemwise/plumbing/ports';
import { mean, range } from '#itemwise/psychometrics/arithmetic';
import { parseHtml } from '#itemwise/sandbox/client/html';
import { addPractice } from '#itemwise/store/course-practice';
import { courseIdOf } from '#itemwise/store/courses';
import { CourseObjectives } from '#itemwise/store/objectives';
import { PracticeSteps } from '#itemwise/store/practice-steps';
import { quizFilter, Quizzes } from '#itemwise/store/quizzes';
import { registerPlatform } from '#itemwise/workflows/install/register';
import { createQuiz } from '#itemwise/workflows/quizzes/drafts';
import { addItems } from '#itemwise/workflows/quizzes/entries';
import { openDatabase } from '../../tests/support/database.js';
import { addToBank, drill } from '../../tests/support/practice.js';
import { cpuSeconds } from '../cpu.js';
import { startPlatform } from '../delivery/platform.js';
import { Student, toolAt } from '../delivery/student.js';

const COURSE = { practice: 200, quizzes: 20, questionsEach: 10, objectives: 8 };
const CLASS_SIZE = 100;
const EACH_A_ROUND = 10;
const ROUNDS = 7;
const WARM_UP_ROUNDS = 3;
const AT_ONCE = 8;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Gives the id of its last quiz. */
async function fillCourse({ registration }) {
  await registerPlatform({
    ...registration,
    lms: 'moodle',
    institution: { id: 'bench', name: 'Benchmark' },
  });
  const scope = {
    institutionId: 'bench',
    courseId: courseIdOf('bench', registration.issuer, 'course'),
  };
  const objectives = range(COURSE.objectives).map((at) => ({
    id: `o${at}`,
    text: `Objective ${at}`,
  }));
  await CourseObjectives.create({ ...scope, objectives });
  let made = 0;
  const questions = (count, use) =>
    range(count).map(() => {
      const objectiveId = objectives[++made % objectives.length].id;
      return drill(made, { tags: { use, objectiveId, judgedDifficulty: 1 + (made % 10) } });
    });
  await addToBank(scope, questions(COURSE.practice, 'practice'));
  await addPractice(scope, { isOpen: true });
  let quiz;
  for (const at of range(COURSE.quizzes)) {
    quiz = await createQuiz(scope, `Quiz ${at}`);
    await addItems(quiz, await addToBank(scope, questions(COURSE.questionsEach, 'exam')), true);
    await Quizzes.updateOne(quizFilter(quiz), { publishedAt: new Date() });
  }
  return quiz.id;
}

/** Sends what the page's script sends, choosing any option. */
class Practising extends Student {
  read(html) {
    const inputs = parseHtml(html).querySelectorAll('#practise input');
    const options = inputs.filter((input) => input.getAttribute('type') === 'radio');
    this.form = [
      ...inputs.filter((input) => !options.includes(input)),
      options[Math.floor(Math.random() * options.length)],
    ].map((input) => [input.getAttribute('name'), input.getAttribute('value')]);
  }

  async step() {
    const { body } = await this.tool.pool.request({
      path: this.landing,
      method: 'POST',
      body: new URLSearchParams(this.form).toString(),
      headers: {
        accept: 'application/json',
        cookie: [...this.cookies.values()].join('; '),
        'content-type': 'application/x-www-form-urlencoded',
      },
    });
    this.read((await body.json()).html);
  }
}

export async function run(figure) {
  const port = await freePort();
  const env = { PUBLIC_URL: `http://localhost:${port}`, PORT: String(port), LOG_LEVEL: 'warn' };
  const opened = await openDatabase(env, { ownServer: true });
  const platform = await startPlatform();
  const server = fork(new URL('server.js', import.meta.url), { env: opened.env });
  const ready = once(server, 'message');
  const { loginUrl, launchUrl } = toolConfiguration();
  const tool = toolAt(port, {
    loginPath: new URL(loginUrl).pathname,
    launchPath: new URL(launchUrl).pathname,
  });

  /** In milliseconds. MongoDB reports its own on Linux only. */
  async function used() {
    server.send('cpu');
    const [[usage], { extra_info: own }] = await Promise.all([
      once(server, 'message'),
      database().admin().serverStatus(),
    ]);
    return [1000 * cpuSeconds(usage), (own.user_time_us + own.system_time_us) / 1000];
  }

  async function costOf(students, act, times = EACH_A_ROUND) {
    const before = await used();
    for (let turn = 0; turn < times; turn++) await pLimit(AT_ONCE).map(students, act);
    const [web, db] = (await used()).map((ms, at) => (ms - before[at]) / (times * students.length));
    return { web, both: web + db };
  }

  async function classOf(Type, quizId) {
    const students = range(CLASS_SIZE).map(
      (n) => new Type(tool, platform, { student: `student-${n}`, quizId, link: quizId }),
    );
    for (const student of students) {
      await student.logIn();
      student.sign();
      await student.land();
    }
    return students;
  }

  try {
    const quizId = await fillCourse(platform);
    await ready;
    const sitting = await classOf(Student, quizId);
    for (const student of sitting) await student.startAttempt();
    const practising = await classOf(Practising, PRACTICE);
    const open = async (student) => student.read((await student.visit(student.landing)).text);
    await costOf(practising, open, 1);

    const rounds = [];
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      const save = await costOf(sitting, (student) => student.save());
      const step = await costOf(practising, (student) => student.step());
      if (round >= 0) rounds.push({ save, step });
    }
    const stored = await PracticeSteps.countDocuments({ institutionId: 'bench' });
    assert.equal(stored, (WARM_UP_ROUNDS + ROUNDS) * EACH_A_ROUND * CLASS_SIZE);

    const ms = { unit: ' ms' };
    for (const [part, label] of [
      ['web', 'web process'],
      ['both', 'with MongoDB'],
    ]) {
      figure(`CPU of an exam save, ${label}`, mean(rounds.map(({ save }) => save[part])), ms);
      figure(`CPU of a practice step, ${label}`, mean(rounds.map(({ step }) => step[part])), ms);
      const ratio = median(rounds.map(({ save, step }) => step[part] / save[part]));
      if (!Number.isNaN(ratio)) figure(`step to save, ${label}`, ratio, { atMost: 2, unit: 'x' });
    }
    const opening = await costOf(practising, open, 1);
    figure('CPU of opening practice, web process', opening.web, { atMost: 100, ...ms });
  } finally {
    server.disconnect();
    await tool.pool.destroy();
    platform.close();
    await opened.close();
  }
}
