import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { eventually } from '../support/eventually.js';
import {
  all,
  assign,
  answerFields,
  choicesOn,
  courseApart,
  gradeRow,
  postForm,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
  textOf,
  typedQuestion,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
let lms, student, classmate;
before(async () => {
  lms = await stack.addLms('canvas');
  [student, classmate] = lms.sample.students;
});

const minutesOn = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString().slice(0, 16);
const reload = (page) => page.browser.open(page.url);
const launch = ({ course, activity }, person = student, more) =>
  lms.launch({ person, course, activity, ...more });
const stored = (page) => ({ institutionId: lms.institutionId, id: page.url.split('/').at(-1) });
const ticked = (page) => all(page, 'label:has([checked])').map((label) => label.textContent.trim());

async function choose(attempt, word, n, chosenAt = Date.now()) {
  const [[name, optionId]] = Object.entries(choicesOn(attempt, (at) => at === n && word));
  const reply = await postForm(
    attempt.browser,
    `${attempt.url}/answer`,
    answerFields(name.slice(7), optionId, chosenAt),
  );
  return JSON.parse(reply.html).outcome;
}

async function studentPage(quiz, person = student) {
  const { sheet, selector } = await gradeRow(quiz, person);
  return sheet.follow(`${selector} a`);
}

test('a save that arrives out of order, or a stale tab, undoes nothing', async () => {
  const attempt = await startQuiz(lms, await publishedQuiz(lms), student);
  await choose(attempt, 'worse', 1, Date.now() - 3000);
  const staleTab = await reload(attempt);
  await choose(attempt, 'right', 1, Date.now() - 1000);
  assert.equal(await choose(attempt, 'wrong', 1, Date.now() - 2000), 'saved');
  assert.deepEqual(ticked(await reload(attempt)), ['right 1']);
  assert.equal(textOf(await staleTab.submit('#attempt'), '#score'), '2.5 out of 10');
});

test("a device's clock far ahead does not block later choices", async () => {
  const attempt = await startQuiz(lms, await publishedQuiz(lms), student);
  await choose(attempt, 'wrong', 1, Date.now() + 3600_000);
  await choose(attempt, 'right', 1);
  assert.deepEqual(ticked(await reload(attempt)), ['right 1']);
});

test('starting twice gives one attempt, a second device resumes it, and submitting twice one receipt', async () => {
  const quiz = await publishedQuiz(lms);
  const overview = await launch(quiz);
  const [one, other] = await Promise.all([
    overview.submit('#start-attempt'),
    overview.submit('#start-attempt'),
  ]);
  assert.equal(one.url, other.url);
  await choose(one, 'right', 2);
  const resumed = await (await launch(quiz)).follow('#continue-attempt');
  assert.deepEqual(ticked(resumed), ['right 2']);
  const [first, second] = [await resumed.submit('#attempt'), await resumed.submit('#attempt')];
  assert.equal(textOf(first, '#receipt'), textOf(second, '#receipt'));
  assert.match((await overview.submit('#start-attempt')).text, /no attempts left/);
});

test('an abandoned attempt is graded at its deadline, and a late choice waits for the instructor', async () => {
  const quiz = await publishedQuiz(lms, { settings: { minutes: '5' } });
  const attempt = await startQuiz(lms, quiz, student);
  await choose(attempt, 'right', 1);
  await Attempts.updateOne(stored(attempt), { deadline: new Date(Date.now() - 5000) });
  assert.equal(await choose(attempt, 'right', 2), 'late');
  await eventually(() => assert.equal(lms.grade(quiz.activity, student)?.score, 2.5));
  assert.match((await reload(attempt)).text, /Time ran out.*1 answer arrived after the end/s);
  await (await studentPage(quiz)).submit('form[action$=accept-late]');
  await eventually(() => assert.equal(lms.grade(quiz.activity, student).score, 5));
});

test('extra time reaches an attempt under way, and a reopened one keeps its answers', async () => {
  const quiz = await publishedQuiz(lms, { settings: { minutes: '10' } });
  const attempt = await startQuiz(lms, quiz, classmate);
  await (await studentPage(quiz, classmate)).submit('#allowance', { timeMultiplier: '1.5' });
  const { startedAt, deadline } = await Attempts.findOne(stored(attempt));
  assert.equal(deadline - startedAt, 15 * 60_000);
  await attempt.submit(
    '#attempt',
    choicesOn(attempt, (n) => n === 1 && 'right'),
  );
  await (await studentPage(quiz, classmate)).submit('form[action$=reopen]');
  const reopened = await reload(attempt);
  assert.deepEqual(ticked(reopened), ['right 1']);
  await reopened.submit(
    '#attempt',
    choicesOn(reopened, () => 'right'),
  );
  await eventually(() => assert.equal(lms.grade(quiz.activity, classmate)?.score, 10));
});

test("the quiz's and Canvas's dates and attempts both hold, and a masquerade starts nothing", async () => {
  const quiz = await publishedQuiz(lms, { settings: { opensAt: minutesOn(60), attempts: '5' } });
  assert.match(textOf(await launch(quiz), '#barrier'), /not open yet/);
  await quiz.set({ opensAt: '' });
  const acting = await launch(quiz, student, { actor: lms.sample.admin });
  assert.equal((await postForm(acting.browser, acting.url)).status, 403);
  quiz.activity.allowedAttempts = 1;
  await takeQuiz(lms, quiz, student, 1);
  assert.match(textOf(await launch(quiz), '#barrier'), /no attempts left/);
  quiz.activity.lockAt = new Date(Date.now() + 600_000).toISOString();
  const attempt = await startQuiz(lms, quiz, classmate);
  const endsAtLock = async () =>
    Math.abs((await Attempts.findOne(stored(attempt))).deadline - new Date(quiz.activity.lockAt)) <
    1000;
  assert.ok(await endsAtLock());
  quiz.activity.lockAt = new Date(Date.now() + 1200_000).toISOString();
  await launch(quiz, classmate);
  assert.ok(await endsAtLock());
});

const GIVE_AWAYS = /Right answer<|Explanation \d|Rationale|option (good|bad)|>Wrong</;

test('keys and explanations wait for the close and for every extension', async () => {
  const quiz = await publishedQuiz(lms, {
    course: courseApart(lms),
    settings: { closesAt: minutesOn(60) },
  });
  const attempt = await startQuiz(lms, quiz, student);
  const result = await attempt.submit(
    '#attempt',
    choicesOn(attempt, () => 'wrong'),
  );
  for (const page of [attempt, result]) assert.doesNotMatch(page.html, GIVE_AWAYS);

  const extend = async (closesAt) =>
    (await studentPage(quiz, classmate)).submit('#allowance', { closesAt });
  await launch(quiz, classmate);
  await extend(minutesOn(120));
  await quiz.post('/close');
  assert.doesNotMatch((await reload(result)).html, GIVE_AWAYS);
  assert.match(textOf(await launch(quiz, lms.sample.students[2]), '#barrier'), /closed/);
  await takeQuiz(lms, quiz, classmate, 4);
  await extend('');
  assert.match((await reload(result)).text, /Rationale 1.*Explanation 1/s);
});

test('"once they have no attempts left" waits for every link of the quiz', async () => {
  const quiz = await publishedQuiz(lms, {
    course: courseApart(lms),
    settings: { key: 'on-submit' },
  });
  const second = { ...quiz, activity: await assign(lms, quiz) };
  await launch(second, quiz.person);
  assert.doesNotMatch((await takeQuiz(lms, quiz, student, 2)).html, GIVE_AWAYS);
  const last = await takeQuiz(lms, second, student, 2);
  assert.equal(all(last, '.option.good').length, 4);
  assert.doesNotMatch(last.html, /Explanation \d/);
});

test('editing a live question leaves attempts under way alone, and a new key alone goes to a regrade', async () => {
  const quiz = await publishedQuiz(lms);
  const attempt = await startQuiz(lms, quiz, student);
  const edit = async (n, fields) => {
    const id = all(await quiz.open(), '[data-item]')[n - 1].getAttribute('data-item');
    return (await quiz.open(`/items/${id}`)).submit('#item', { ...typedQuestion(n), ...fields });
  };
  await edit(1, { stem: 'Reworded?', answer: '1' });
  assert.doesNotMatch((await reload(attempt)).text, /Reworded/);
  assert.equal(
    textOf(
      await attempt.submit(
        '#attempt',
        choicesOn(attempt, () => 'right'),
      ),
      '#score',
    ),
    '10 out of 10',
  );
  assert.equal(textOf(await takeQuiz(lms, quiz, classmate, 4), '#score'), '7.5 out of 10');
  assert.match(textOf(await edit(2, { answer: '1' }), '#preview'), /0 grades up, 2 down/);
  assert.match(
    (await quiz.open('/history')).text,
    /Sample Instructor\s*Edited, with a new key, question 1/,
  );
});

test('a student reports a question and sees the reply', async () => {
  const quiz = await publishedQuiz(lms);
  const result = await takeQuiz(lms, quiz, student, 1);
  await result.submit('form[action$=report]', { message: 'Is <b>worse</b> right too?' });
  const reports = await quiz.open('/question-reports');
  assert.match(reports.text, /Is <b>worse<\/b> right too\?/);
  await reports.submit('form[action$=reply]', { message: 'No: see lecture 2.' });
  assert.match(textOf(await reload(result), '[data-report]'), /No: see lecture 2\./);
  assert.doesNotMatch((await takeQuiz(lms, quiz, classmate, 1)).text, /lecture 2/);
});

test('a closing time in the past, or a stale settings form, is refused and ends no attempt', async () => {
  const quiz = await publishedQuiz(lms);
  const attempt = await startQuiz(lms, quiz, student);
  const stale = await quiz.open('/settings');
  assert.match(
    (await stale.submit('#settings', { closesAt: minutesOn(-600) })).text,
    /closing time has passed/,
  );
  await quiz.set({ minutes: '45' });
  assert.match(
    (await stale.submit('#settings', { title: 'Mine' })).text,
    /changed after you opened them/,
  );
  assert.ok(textOf(await reload(attempt), '#timer'));
});

test('a regrade sent twice is one regrade, and the old explanation waits to be rewritten', async () => {
  const quiz = await publishedQuiz(lms, {
    course: courseApart(lms),
    questions: 1,
    settings: { key: 'on-submit', explanations: 'on-submit' },
  });
  const result = await takeQuiz(lms, quiz, student, 0);
  const preview = await regrade(quiz, 1, { accept: ['wrong'] });
  await preview.submit('#apply');
  assert.equal(all(await reload(preview), 'form[action$=undo]').length, 1);
  assert.doesNotMatch((await reload(result)).text, /Explanation 1/);
  const form = await (await quiz.open()).follow('[data-item] a.button');
  await form.submit('#item', { ...typedQuestion(1), answer: '1', explanation: 'Rewritten for B' });
  assert.match((await reload(result)).text, /10 out of 10.*Rewritten for B/s);
});
