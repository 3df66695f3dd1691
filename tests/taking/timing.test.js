// Who gets how much time, which answers are in time, and what the instructor is told of both.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { database } from '#itemwise/plumbing/database';
import { Attempts } from '#itemwise/store/attempts';
import { Quizzes } from '#itemwise/store/quizzes';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import {
  answerFields,
  choicesOn,
  gradeRow,
  postForm,
  publishedQuiz,
  startQuiz,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ ownServer: true });
let lms;
before(async () => (lms = await stack.addLms('canvas')));

const MINUTE = 60_000;
const inMinutes = (minutes) => new Date(Math.floor(Date.now() / MINUTE + minutes) * MINUTE);
const field = (date) => date.toISOString().slice(0, 16);
const stored = (page) => ({ institutionId: lms.institutionId, id: page.url.split('/').at(-1) });
const load = (page) => Attempts.findOne(stored(page)).lean();
const launch = ({ course, activity }, person) => lms.launch({ person, course, activity });
const noticeOn = (page) => textOf(page, 'main > [role=status]');

async function newQuiz(settings) {
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  return [await publishedQuiz(lms, { course, settings }), ...lms.addStudents(course, 3)];
}

async function studentPage(quiz, person) {
  const { sheet, selector } = await gradeRow(quiz, person);
  return sheet.follow(`${selector} a`);
}

const grant = async (quiz, person, fields) =>
  noticeOn(await (await studentPage(quiz, person)).submit('#allowance', fields));

/** Sends the right answer to question `n`, as the page's script does. */
async function answer(attempt, n, answeredAt = Date.now(), signal = undefined) {
  const [[name, optionId]] = Object.entries(choicesOn(attempt, (at) => at === n && 'right'));
  const body = new URLSearchParams(answerFields(name.slice(7), optionId, answeredAt));
  const headers = { accept: 'application/json' };
  const reply = await fetch(`${attempt.url}/answer`, { method: 'POST', headers, body, signal });
  return (await reply.json()).outcome;
}

test('extra time runs past the closing time, in proportion for a late starter', async () => {
  const closesAt = inMinutes(32);
  const [quiz, slow, late, other] = await newQuiz({ minutes: '30', closesAt: field(closesAt) });
  for (const person of [slow, late]) {
    await launch(quiz, person);
    await grant(quiz, person, { timeMultiplier: '2' });
  }
  const whole = await load(await startQuiz(lms, quiz, slow));
  assert.equal(whole.deadline - whole.startedAt, 60 * MINUTE);

  await quiz.set({ minutes: '60' });
  assert.match(textOf(await launch(quiz, other), '#short-of-time'), /only 3[01] minutes/);
  assert.deepEqual((await load(await startQuiz(lms, quiz, other))).deadline, closesAt);
  const part = await load(await startQuiz(lms, quiz, late));
  assert.equal(part.deadline - part.startedAt, 2 * (closesAt - part.startedAt));
});

test('closing the quiz now ends reopened attempts and extra time, and spares an extension', async () => {
  const [quiz, reopened, slow, extended] = await newQuiz({ minutes: '30' });
  const pages = [await takeQuiz(lms, quiz, reopened, 1)];
  await (await studentPage(quiz, reopened)).submit('form[action$=reopen]');
  for (const person of [slow, extended]) pages.push(await startQuiz(lms, quiz, person));
  await Attempts.updateOne(stored(pages[1]), { startedAt: inMinutes(-10) });
  await grant(quiz, slow, { timeMultiplier: '2' });
  await grant(quiz, extended, { closesAt: field(inMinutes(90)) });
  assert.match(noticeOn(await quiz.post('/close')), /except for 1 student with an extension/);
  await eventually(async () =>
    assert.deepEqual(
      (await Promise.all(pages.map(load))).map(({ submittedAt }) => submittedAt !== null),
      [true, true, false],
    ),
  );
});

async function closeInThePast(quiz) {
  const closed = inMinutes(-60);
  const filter = { institutionId: lms.institutionId, id: quiz.id };
  await Quizzes.updateOne(filter, { 'settings.closesAt': closed });
  return closed.toISOString();
}

test("a student's own due date in Canvas is an extension, and the class's is not", async () => {
  const [quiz, ill, other] = await newQuiz({ closesAt: field(inMinutes(60)) });
  const result = await takeQuiz(lms, quiz, lms.addStudents(quiz.course, 1)[0], 1);
  await closeInThePast(quiz);
  const keysShow = async () => /Explanation 1/.test((await result.browser.open(result.url)).text);
  assert.match(textOf(await launch(quiz, other), '#barrier'), /closed/);
  assert.ok(await keysShow());

  const dueAt = inMinutes(180);
  quiz.activity.overrides = { [ill.id]: { dueAt: dueAt.toISOString() } };
  const attempt = await startQuiz(lms, quiz, ill);
  assert.deepEqual((await load(attempt)).deadline, dueAt);
  await attempt.submit('#attempt');
  assert.ok(!(await keysShow()));

  await grant(quiz, ill, { closesAt: '', extraAttempts: '1' });
  assert.match(textOf(await launch(quiz, ill), '#barrier'), /closed/);
});

test("so is a student's own lock date, until Canvas takes it back", async () => {
  const closesAt = inMinutes(60);
  const [quiz, ill, other] = await newQuiz({ closesAt: field(closesAt) });
  quiz.activity.lockAt = closesAt.toISOString();
  await startQuiz(lms, quiz, other);
  const lockAt = inMinutes(180);
  quiz.activity.overrides = { [ill.id]: { lockAt: lockAt.toISOString() } };
  const attempt = await startQuiz(lms, quiz, ill);
  assert.deepEqual((await load(attempt)).deadline, lockAt);
  quiz.activity.overrides = {};
  await launch(quiz, ill);
  assert.deepEqual((await load(attempt)).deadline, closesAt);
});

test('the notice says what an accommodation changed, or why it changes nothing', async () => {
  const [quiz, person] = await newQuiz();
  const attempt = await startQuiz(lms, quiz, person);
  const says = async (fields, words) => assert.match(await grant(quiz, person, fields), words);
  await says({}, /^Nothing was changed/);
  await says({ timeMultiplier: '2' }, /has no time limit/);
  await quiz.set({ minutes: '10', closesAt: field(inMinutes(120)) });
  await says({ timeMultiplier: '3' }, /time limit is 30 minutes.*under way now ends/);
  await says({ closesAt: field(inMinutes(60)) }, /changes nothing.*under way still ends/);
  await says({ closesAt: field(inMinutes(-5)) }, /already ended/);
  await attempt.submit('#attempt');
  await says({ closesAt: field(inMinutes(240)) }, /For them the quiz closes.*no attempt left/);
  await says({ extraAttempts: '1' }, /^Saved\. They have 2 attempts in all\.$/);
});

test('answers that arrive in time count, though MongoDB is paused across the deadline', async () => {
  const [quiz, person] = await newQuiz({ minutes: '30' });
  const attempt = await startQuiz(lms, quiz, person);
  const { pid } = await database().admin().serverStatus();
  // By then nothing that a request needs is still remembered.
  await sleep(2100);
  await Attempts.updateOne(stored(attempt), { deadline: new Date(Date.now() + 2000) });
  process.kill(Number(pid), 'SIGSTOP');
  let resent;
  try {
    const madeAt = Date.now();
    // The browser gives up on each, and sends one of them again when it is too late.
    const sending = [1, 2, 3].map((n) => answer(attempt, n, madeAt, AbortSignal.timeout(1000)));
    await Promise.allSettled(sending);
    await sleep(4500);
    resent = answer(attempt, 1, madeAt);
    await sleep(200);
  } finally {
    process.kill(Number(pid), 'SIGCONT');
  }
  await resent;
  const posted = await eventually(() => lms.grade(quiz.activity, person).score);
  assert.equal(posted, 7.5);
  assert.deepEqual((await load(attempt)).lateAnswers, []);
});

test('late answers are accepted for the class at once, but none made after the end or unseen', async () => {
  const [quiz, ...people] = await newQuiz({ minutes: '30', score: 'withheld' });
  const deadline = new Date(Date.now() - 10_000);
  const attempts = [];
  for (const person of people) {
    const attempt = await startQuiz(lms, quiz, person);
    await Attempts.updateOne(stored(attempt), { deadline });
    assert.equal(await answer(attempt, 1, deadline - 1000), 'late');
    assert.equal(await answer(attempt, 2), 'late');
    await attempt.browser.open(attempt.url);
    attempts.push(attempt);
  }
  const page = await (await quiz.open('/grades')).follow('[data-late]');
  await answer(attempts[0], 3, deadline - 1000);
  const done = await page.submit('#accept-late', {
    attempt: attempts.slice(0, 2).map((attempt) => stored(attempt).id),
  });
  assert.match(noticeOn(done), /Accepted 2 late answers.*until you release the scores/);
  assert.deepEqual(
    (await Promise.all(attempts.map(load))).map(({ answers, lateAnswers }) => [
      Object.keys(answers).length,
      lateAnswers.length,
    ]),
    [
      [1, 2],
      [1, 1],
      [0, 2],
    ],
  );
  await quiz.set({ score: 'on-submit' });
  await eventually(() => assert.equal(lms.grade(quiz.activity, people[0])?.score, 2.5));
});

test('an essay that is saved again and again does not crowd the timeline', async () => {
  const [quiz, person] = await newQuiz();
  const [{ itemId }] = await addQuestions(lms, quiz, [sampleQuestions().essay]);
  const attempt = await startQuiz(lms, quiz, person);
  for (const words of [100, 200, 300]) {
    const fields = { [`kind-${itemId}`]: 'essay', [`answer-${itemId}`]: 'tide '.repeat(words) };
    await postForm(attempt.browser, `${attempt.url}/answer`, fields);
  }
  const { answers, history } = await load(attempt);
  assert.equal(answers[itemId].response.length, 1500);
  assert.deepEqual(
    history.map(({ answeredAt }) => answeredAt),
    [answers[itemId].answeredAt],
  );
});
