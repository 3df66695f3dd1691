// Access codes, instructions, pages and flags, as the server gives them without scripts.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { Members } from '#itemwise/store/members';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import {
  all,
  assign,
  baseOf,
  choicesOn,
  draftQuiz,
  postForm,
  publishedQuiz,
  startQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const CODE = 'Tide 4821';
let lms, exam;
before(async () => {
  lms = await stack.addLms('canvas');
  const settings = { accessCode: CODE, instructions: 'No **notes**. <b>', questionsPerPage: '2' };
  exam = await publishedQuiz(lms, { questions: 5, settings });
});

const newStudent = () => lms.addStudents(exam.course, 1)[0];
const open = (person) => lms.launch({ person, course: exam.course, activity: exam.activity });
const start = (overview, accessCode) => overview.submit('#start-attempt', { accessCode });
const attempts = () => Attempts.countDocuments({ institutionId: lms.institutionId });
const onShow = (page) =>
  all(page, '[data-page]:not([hidden]) [data-number]').map((one) => +one.dataset.number);

test('only the access code starts an attempt, and neither a student nor History is given it', async () => {
  const overview = await open(newStudent());
  assert.equal(textOf(overview, '#instructions'), 'No notes. <b>');
  const [none, wrong] = [await start(overview, []), await start(overview, 'Tide 4822')];
  assert.match(textOf(none, '[role=alert]'), /needs an access code/);
  assert.match(textOf(wrong, '[role=alert]'), /not the access code/);
  assert.equal(await attempts(), 0);
  const attempt = await start(wrong, ' tide4821');
  assert.match(textOf(attempt, '#instructions'), /No notes/);
  const result = await attempt.submit('#attempt');
  await exam.set({ accessCode: 'Ebb 4821' });
  await exam.set({ accessCode: CODE });
  const history = await exam.open('/history');
  assert.match(history.text, /Changed the access code\./);
  for (const page of [overview, none, wrong, attempt, result, history])
    assert.doesNotMatch(page.html, / 4821/);
  const short = await (await exam.open('/settings')).submit('#settings', { accessCode: '1 2 3' });
  assert.match(short.text, /at least 4 characters/);
});

test('five guesses are checked, however many come at once, and a new launch gives no more', async () => {
  const student = newStudent();
  const overview = await open(student);
  const guesses = await Promise.all(
    Array.from({ length: 20 }, (_, n) => start(overview, `guess ${n}`)),
  );
  assert.equal(guesses.filter(({ text }) => text.includes('not the access code')).length, 5);
  assert.match((await start(await open(student), CODE)).text, /Try again in 5 minutes/);
  assert.ok(textOf(await start(await open(newStudent()), CODE), '#attempt'), 'a classmate');

  await Members.updateOne(
    { institutionId: lms.institutionId, lmsId: student.sub },
    { accessCodeTries: Array(5).fill(new Date(Date.now() - 301_000)) },
  );
  assert.ok(textOf(await start(overview, CODE), '#attempt'));
});

test('the sample class gets the code from its instructor', async () => {
  const key = JSON.parse((await exam.open('/key')).html);
  assert.equal(key.accessCode, CODE);
});

test('every button that turns a page or flags a question also saves, and the summary lists what is left', async () => {
  let page = await start(await open(newStudent()), CODE);
  const choose = (number) => choicesOn(page, (n) => n === number && 'right');
  assert.deepEqual(onShow(page), [1, 2]);
  assert.equal(textOf(page, 'legend'), 'Question 1 of 5 · 1 mark');
  page = await page.submit('[data-page]:not([hidden]) [data-next]', choose(1));
  assert.deepEqual(onShow(page), [3, 4]);
  page = await page.submit('[data-number="4"] .flag', choose(3));
  page = await page.submit('[data-number="3"] .flag');
  page = await page.submit('[data-number="3"] .flag');
  assert.deepEqual(onShow(page), [3, 4]);
  page = await page.submit('#navigator [value="5"]');
  assert.deepEqual(onShow(page), [5]);
  assert.deepEqual(
    all(page, '#navigator [data-words]').map(({ textContent }) => textContent.slice(2)),
    ['answered', 'not answered', 'answered', 'not answered, flagged', 'not answered'],
  );
  page = await page.submit('#submit-attempt', choose(5));
  const listed = (id) => all(page, `${id} li:not([hidden]) a`).map(({ dataset }) => +dataset.go);
  assert.deepEqual([onShow(page), listed('#unanswered'), listed('#flagged')], [[], [2, 4], [4]]);
  assert.deepEqual(onShow(await page.follow('#flagged li:not([hidden]) a')), [3, 4]);
  assert.deepEqual(onShow(await page.browser.open(page.url.split('?')[0])), [5], 'on coming back');
  assert.equal(textOf(await page.submit('#confirm-submit'), '#score'), '6 out of 10');
});

test('a flag that names no question of the attempt is not stored', async () => {
  const page = await start(await open(newStudent()), CODE);
  const { attempt: id } = page.document.querySelector('#attempt').dataset;
  await postForm(page.browser, `${baseOf(page)}/take/${id}/flags`, { flag: 'other' });
  assert.deepEqual((await Attempts.findOne({ institutionId: lms.institutionId, id })).flagged, []);
});

test('one at a time, each question has its scenario; a report shows the numbers that the student had', async () => {
  const quiz = await draftQuiz(lms, { questions: 0, settings: { questionsPerPage: '1' } });
  const { single, calculated, essay } = sampleQuestions();
  const stimulus = { id: 'a'.repeat(24), text: 'A harbour at dawn.' };
  const items = await addQuestions(lms, quiz, [
    { ...single, stimulus },
    { ...essay, stimulus },
    calculated,
  ]);
  quiz.activity = await assign(lms, quiz);
  const attempt = await startQuiz(lms, quiz, newStudent());
  assert.equal(textOf(attempt, '[data-page="2"] .stimulus'), stimulus.text);
  const result = await attempt.submit('#attempt');
  await result.submit(`#item-${items[2].itemId} form`, { message: 'Too few digits' });
  assert.equal(
    textOf(await quiz.open('/question-reports'), '.stem'),
    textOf(attempt, '[data-page="3"] .stem'),
  );
  const regrade = await quiz.open(`/regrade/${items[1].wordingId}`);
  assert.match(regrade.text, /marked by hand/);
  assert.doesNotMatch(regrade.text, /To change the key/);
});
