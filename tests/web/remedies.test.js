// What an instructor can put right, and what they are told before it goes wrong.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { Courses } from '#itemwise/store/courses';
import { SCOPES } from '#itemwise/lms/scopes';
import { checkStaff } from '#itemwise/workflows/grades/roster';
import { collectGrades } from '#itemwise/workflows/grades/collect';
import { eventually } from '../support/eventually.js';
import {
  all,
  assign,
  baseOf,
  choicesOn,
  draftQuiz,
  gradeRow,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
  textOf,
  typedQuestion,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
let lms, student, other;
before(async () => {
  lms = await stack.addLms('canvas');
  [student, other] = lms.sample.students;
});

function newCourse(title) {
  const course = lms.addCourse({ title });
  lms.enrol(course, lms.sample.instructor, 'teacher');
  for (const person of [student, other]) lms.enrol(course, person, 'student');
  return course;
}

async function studentPage(quiz, person) {
  const { sheet, selector } = await gradeRow(quiz, person);
  return sheet.follow(`${selector} a`);
}

const editFirst = async (quiz) => (await quiz.open()).follow('[data-item] footer a');
const bankOf = async (quiz, query = '') =>
  (await quiz.open()).browser.open(`${quiz.base}/bank${query}`);

test('an attempt left open with no deadline can be submitted for the student', async () => {
  const quiz = await publishedQuiz(lms, { course: newCourse() });
  const attempt = await startQuiz(lms, quiz, student);
  await attempt.submit(
    '[formaction$=save]',
    choicesOn(attempt, (n) => (n < 4 ? 'right' : '')),
  );
  await (await studentPage(quiz, student)).submit('form[action$=submit]');
  await eventually(() => assert.equal(lms.grade(quiz.activity, student)?.score, 7.5));
  assert.match((await quiz.open('/history')).text, /Submitted attempt 1 for them/);
});

test('a question that accepts two options still does when reused, and its edit page ticks both', async () => {
  const first = await publishedQuiz(lms, { course: newCourse('Two keys'), questions: 1 });
  await takeQuiz(lms, first, student, 0);
  await regrade(first, 1, { accept: ['right', 'wrong'] });
  assert.equal(all(await editFirst(first), '[name=answer][checked]').length, 2);

  const next = await draftQuiz(lms, { course: newCourse(), questions: 0 });
  const card = all(await bankOf(next, `?quiz=${next.id}`), '[data-item]').find(({ textContent }) =>
    textContent.includes('Two keys'),
  );
  const review = await next.post('/reuse', {
    item: card.querySelector('input').getAttribute('value'),
  });
  await review.submit('#approve-all');
  next.activity = await assign(lms, next);
  assert.equal(textOf(await takeQuiz(lms, next, student, 0), '#score'), '10 out of 10');
});

test('a regrade points to the wording that other students had', async () => {
  const quiz = await publishedQuiz(lms, { course: newCourse(), questions: 1 });
  await takeQuiz(lms, quiz, student, 0);
  await (await editFirst(quiz)).submit('#item', { stem: `Reworded: ${typedQuestion(1).stem}` });
  await takeQuiz(lms, quiz, other, 0);
  const preview = await regrade(quiz, 1, { rule: 'credit', wording: 1 });
  assert.match(textOf(preview, '[data-other-wording]'), /another wording/);
  assert.doesNotMatch(textOf(await preview.follow('[data-other-wording] a'), '.stem'), /Reworded/);
});

test('a removed question stays in the bank, and a rejected one can be restored', async () => {
  const quiz = await draftQuiz(lms, { course: newCourse('Trimmed'), questions: 2 });
  await (await (await quiz.open()).submit('form[action$=remove]')).submit('form[action$=reject]');
  const bank = await bankOf(quiz);
  assert.equal(all(bank, '[data-item]').length, 1);
  const retired = await bank.submit('#search', { approval: 'retired' });
  assert.match(textOf(retired, '[data-item]'), /Question number 2/);
  await (await retired.submit('[name=tick][value=all]')).submit('#restore');
  assert.equal(all(await bankOf(quiz), '[data-item]').length, 2);
});

test('the roster, and not a launch with no role, ends the bank of a former assistant', async () => {
  const [exam, own] = [newCourse('Secret exam'), newCourse()];
  await publishedQuiz(lms, { course: exam });
  const person = lms.addPerson({ name: 'Sample Assistant' });
  for (const course of [exam, own]) lms.enrol(course, person, 'assistant');
  await lms.launch({ person, course: exam });
  const home = await lms.launch({ person, course: own });
  const bank = async () => (await home.browser.open(`${baseOf(home)}/bank?course=all`)).text;

  const claims = (token) => (token['https://purl.imsglobal.org/spec/lti/claim/roles'] = []);
  await lms.launch({ person, course: exam, claims });
  assert.match(await bank(), /Secret exam/);

  lms.unenrol(exam, person);
  lms.enrol(exam, person, 'student');
  await checkStaff(
    await Courses.findOne({ institutionId: lms.institutionId, title: 'Secret exam' }).lean(),
  );
  assert.doesNotMatch(await bank(), /Secret exam/);
});

test('a lost grade is sent again although the roster is no longer shared', async () => {
  const site = await stack.addLms('canvas');
  const [taker] = site.sample.students;
  const quiz = await publishedQuiz(site);
  const [tool] = site.tools;
  tool.scopes = tool.scopes.filter((scope) => scope !== SCOPES.roster);
  await takeQuiz(site, quiz, taker, 4);
  await eventually(async () => assert.equal((await gradeRow(quiz, taker)).state, 'delivered'));
  delete site.column(quiz.activity).grades[taker.id];
  await collectGrades(await Courses.findOne({ institutionId: site.institutionId }).lean());
  await eventually(() => assert.equal(site.grade(quiz.activity, taker)?.score, 10));
});
