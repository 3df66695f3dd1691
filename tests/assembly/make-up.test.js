// A make-up and a version B, from the student's launch to the original's column.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Members } from '#itemwise/store/members';
import { loadQuiz, quizzesIn } from '#itemwise/store/quizzes';
import { erase } from '#itemwise/workflows/privacy/erase';
import { heldFrom } from '#itemwise/workflows/taking/release';
import { sessionOf } from '../launch/tool.js';
import { collectionsHolding } from '../privacy/search.js';
import { unzip } from '../privacy/unzip.js';
import { eventually } from '../support/eventually.js';
import { all, assign, baseOf, gradeRow, startQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { itemsOn, rowsOf, stockedCourse } from './course.js';

const stack = await useStack();
const lms = await stack.addLms('canvas');
const students = lms.sample.students.slice(0, 20);
const [ann, ben, cat, dan] = students;
// Questions 0 and 1 are relatives, and so on.
const site = await stockedCourse(
  lms,
  60,
  (n, ids) => ({ objectiveId: ids[n % 3], fact: n >> 1, rating: 1 + (n % 9) }),
  students,
);
const LATER = '2099-01-01T10:00';

const questionsOn = (page) =>
  all(page, '[data-question]').map((one) => one.getAttribute('data-question'));
const factsOf = (ids) => ids.map((id) => site.bank.findIndex(({ itemId }) => itemId === id) >> 1);

/** Hands an attempt in with its first `right` questions right. */
function finish(attempt, right) {
  const answers = questionsOn(attempt).map((id, at) => [
    `answer-${id}`,
    site.bank.find(({ itemId }) => itemId === id).body.options[at < right ? 0 : 1].id,
  ]);
  return attempt.submit('#attempt', Object.fromEntries(answers));
}

async function published(fields, settings = {}) {
  const quiz = site.quizAt(await site.build({ questions: '4', marks: '8', ...fields }));
  await (await quiz.open('/settings')).submit('#settings', { closesAt: LATER, ...settings });
  return Object.assign(quiz, { activity: await assign(lms, quiz) });
}

const midterm = await published({ title: 'Midterm' });
const launch = (person, quiz = midterm) =>
  lms.launch({ person, course: site.course, activity: quiz.activity });
const gradeIs = (person, points, quiz = midterm) =>
  eventually(async () => assert.equal(lms.grade(quiz.activity, person)?.score, points));
const idOf = async ({ sub }) => (await Members.findOne({ ...site.scope, lmsId: sub })).personId;
const close = (quiz) => quiz.post('/close');
let makeUp, annsResult;
const give = async (people, fields = {}) =>
  (await makeUp.open('/make-up')).submit('#give', {
    personId: await Promise.all(people.map(idOf)),
    closesAt: LATER,
    ...fields,
  });

test('an uncalibrated make-up has no question or relative in common, and says how it is matched', async () => {
  annsResult = await finish(await startQuiz(lms, midterm, ann), 3);
  await finish(await startQuiz(lms, midterm, ben), 4);
  await gradeIs(ben, 8);
  makeUp = site.quizAt(await (await midterm.open('/forms')).submit('button[value=make-up]'));
  assert.equal(new Set(factsOf([...itemsOn(midterm.page), ...itemsOn(makeUp.page)])).size, 8);
  assert.match(textOf(makeUp.page, '[data-match]'), /by objective and rating only/);
});

test('it is not given to somebody in an attempt, or while another form gives it away', async () => {
  const attempt = await startQuiz(lms, midterm, dan);
  assert.match(textOf(await give([dan]), '[role=alert]'), /has an attempt under way/);
  const { itemId, version } = (await loadQuiz(site.scope, midterm.id)).entries[0];
  await makeUp.post('/reuse', { item: `${site.scope.courseId}:${itemId}:${version}` });
  assert.match(textOf(await give([ben]), '[role=alert]'), /gives away question 5/);
  await makeUp.post(`/items/${itemId}/remove`);
  await finish(attempt, 0);
  await close(midterm);
});

test('named students get it from the original assignment, after that has closed', async () => {
  await launch(cat);
  assert.match(textOf(await give([ben, cat]), '[role=status]'), /Given to 2 students/);
  assert.match(textOf(await launch(students[5]), '#barrier'), /has closed/);
  const attempt = await startQuiz(lms, midterm, cat);
  assert.deepEqual(questionsOn(attempt), itemsOn(makeUp.page));
  assert.match((await gradeRow(midterm, cat)).text, /Midterm \(make-up\).*Answered 0 of 4/);
  await finish(attempt, 2);
  await gradeIs(cat, 4);
  assert.equal(site.course.activities.length, 1);
});

test("the original's keys are out, and the make-up's wait for its own closing", async () => {
  assert.equal(all(await annsResult.browser.open(annsResult.url), '.option.good').length, 4);
  assert.equal(all(await (await launch(cat)).follow('tbody a'), '.option').length, 0);
  const { entries } = await loadQuiz(site.scope, makeUp.id);
  const held = await heldFrom({ ...site.scope, personId: await idOf(ann) }, entries);
  assert.deepEqual([...held.values()], Array(4).fill('question'));
});

test('a student who sat the original keeps that grade and result until the make-up replaces it', async () => {
  const overview = await launch(ben);
  assert.equal(textOf(await overview.follow('[data-other-attempt] a'), '#score'), '8 out of 8');
  const attempt = await overview.submit('#start-attempt');
  await eventually(async () =>
    assert.match((await gradeRow(midterm, ben)).text, / 8 In the gradebook/),
  );
  await finish(attempt, 1);
  await gradeIs(ben, 2);
  assert.deepEqual(rowsOf(await makeUp.open('/grades'), '[data-student] td.figure').sort(), [
    '2',
    '4',
  ]);
  assert.equal(textOf(await launch(lms.sample.instructor), '#students-done'), '4');
});

test('a regrade moves only the grades that its form gives', async () => {
  async function credit(quiz) {
    const sheet = await quiz.open('/grades');
    const page = await sheet.follow(`[data-regrade="${itemsOn(quiz.page)[3]}"]`);
    await (await page.submit('#propose', { rule: 'credit' })).submit('#apply');
  }
  await credit(midterm);
  await gradeIs(ann, 8);
  await credit(makeUp);
  await gradeIs(cat, 6);
  await gradeIs(ben, 4);
});

test("the gradebook's review link and the student's own data follow the make-up", async () => {
  const page = await midterm.open(`/students/${await idOf(cat)}`);
  assert.match(page.text, /Midterm \(make-up\): grades.*Attempt 1: 6 out of 8/s);
  const own = await launch(cat);
  const files = unzip(await (await fetch(`${baseOf(own)}/data/mine`)).arrayBuffer());
  assert.match(files['data.html'], /Make-ups.*Midterm \(make-up\)/s);
});

test('it can be taken back until it is begun, and a designer cannot name students', async () => {
  const [eve, designer] = [students[5], lms.addPerson()];
  const page = await give([eve]);
  assert.equal(all(page, `#sitters [data-student="${cat.sub}"] form`).length, 0);
  assert.equal((await makeUp.post(`/make-up/${await idOf(cat)}/take-back`)).status, 409);
  await page.submit(`#sitters [data-student="${eve.sub}"] form`);
  assert.match(textOf(await launch(eve), '#barrier'), /has closed/);
  lms.enrol(site.course, designer, 'designer');
  const theirs = await launch(designer);
  assert.equal(
    (await theirs.browser.open(`${baseOf(theirs)}/quizzes/${makeUp.id}/make-up`)).status,
    403,
  );
});

test('once a student has seen its keys, nobody else is given it', async () => {
  await close(makeUp);
  assert.equal(all(await (await launch(cat)).follow('tbody a'), '.option.good').length, 4);
  assert.match(textOf(await give([ann]), '[role=alert]'), /has seen this make-up's right answers/);
});

test('versions A and B split the class, share settings and extensions, and fill one column', async () => {
  const final = await published({ title: 'Final', also: 'version' }, { minutes: '40' });
  const { forms } = await loadQuiz(site.scope, final.id);
  const titles = [];
  for (const student of students) titles.push(textOf(await launch(student, final), 'h1'));
  const [onA, onB] = ['Final', 'Final (version B)'].map((title) => students[titles.indexOf(title)]);
  const attempts = [await startQuiz(lms, final, onA), await startQuiz(lms, final, onB)];
  assert.equal(new Set(factsOf(attempts.flatMap(questionsOn))).size, 8);
  await (
    await final.open(`/students/${await idOf(onB)}`)
  ).submit('#allowance', { closesAt: LATER });
  const [a, b] = await Promise.all(
    [final.id, forms[0].quizId].map((id) => loadQuiz(site.scope, id)),
  );
  assert.deepEqual([b.settings, b.allowances], [a.settings, a.allowances]);
  assert.deepEqual([b.settings.minutes, a.allowances.length], [40, 1]);

  await (await final.open('/forms')).submit('#versions');
  const unbegun = students[titles.lastIndexOf('Final (version B)')];
  assert.equal(
    textOf(await launch(unbegun, final), 'h1'),
    unbegun === onB ? titles[students.indexOf(onB)] : 'Final',
  );
  await finish(attempts[0], 1);
  await finish(attempts[1], 3);
  await gradeIs(onA, 2, final);
  await gradeIs(onB, 6, final);
});

test('a course copy has the forms and blueprints, and its make-up has no students', async () => {
  const course = lms.copyCourse(site.course);
  const home = await lms.launch({
    person: lms.sample.instructor,
    course,
    activity: course.activities[0],
  });
  const copies = await quizzesIn(sessionOf(home));
  const [original, form] = ['Midterm', 'Midterm (make-up)'].map((name) =>
    copies.find(({ title }) => title === name),
  );
  assert.deepEqual(
    [original.forms, original.sitters],
    [[{ quizId: form.id, role: 'make-up' }], []],
  );
  assert.deepEqual(
    [form.formOf.quizId, form.publishedAt, original.blueprint.marks],
    [original.id, null, 8],
  );
  const page = await home.browser.open(`${baseOf(home)}/quizzes/${form.id}`);
  await page.submit('form[action$=delete]');
  assert.deepEqual((await loadQuiz(original, original.id)).forms, []);
});

test('erasing a student takes them off the make-up', async () => {
  const id = await idOf(cat);
  await erase({ kind: 'person', institutionId: lms.institutionId, id });
  assert.deepEqual(await collectionsHolding([id]), []);
});
