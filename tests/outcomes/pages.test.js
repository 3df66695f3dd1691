import assert from 'node:assert/strict';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { Attempts } from '#itemwise/store/attempts';
import { Courses } from '#itemwise/store/courses';
import { setTags } from '#itemwise/store/item-details';
import { inCourse } from '#itemwise/store/model';
import { QuizCredits, storeCredits, storedCredits } from '#itemwise/store/quiz-credits';
import { ofQuiz, Quizzes } from '#itemwise/store/quizzes';
import { collectGrades } from '#itemwise/workflows/grades/collect';
import { queueOwedGrades } from '#itemwise/workflows/grades/owe';
import { inheritObjectives } from '#itemwise/workflows/objectives/objectives';
import { removeAll, studentsOf } from '#itemwise/workflows/privacy/selections';
import { exportAll } from '#itemwise/workflows/privacy/export-all';
import { unzip } from '../privacy/unzip.js';
import { sessionOf } from '../launch/tool.js';
import { all, baseOf, courseApart, regrade, startQuiz, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { cellsIn, courseWithObjectives, visit, wordsIn } from './course.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');

test('a figure follows every change to a score at once, whatever has been stored', async () => {
  const { students, scope, objectiveIds, open, addQuiz, settle, rowOf } =
    await courseWithObjectives(lms, 1);
  const [student] = students;
  const quiz = await addQuiz({ questions: 6, settings: { attempts: '2' } });
  async function expectCells(...cells) {
    for (const next of [queueOwedGrades, settle, () => null]) {
      assert.deepEqual((await rowOf(student)).slice(2), cells);
      await next();
    }
    assert.deepEqual((await rowOf(student)).slice(2), cells);
  }

  const result = await takeQuiz(lms, quiz, student, 3);
  const attemptId = result.url.split('/').at(-1);
  await expectCells('75%', 'Too few answers');
  await takeQuiz(lms, quiz, student, 0);
  await expectCells('75%', 'Too few answers');
  await quiz.set({ countedAttempt: 'latest' });
  await expectCells('0% weak', 'Too few answers');
  await quiz.set({ countedAttempt: 'average' });
  await expectCells('38%', 'Too few answers');
  await quiz.set({ countedAttempt: 'first' });
  await regrade(quiz, 4, { accept: ['right', 'wrong'] });
  await expectCells('100%', 'Too few answers');
  const marking = await quiz.open(`/marking/${quiz.itemIds[0]}?attempt=${attemptId}`);
  await marking.submit('#mark', { marks: '0.2' });
  await expectCells('80%', 'Too few answers');
  await setTags(scope, quiz.itemIds.slice(4), { objectiveId: objectiveIds[0] });
  await expectCells('53%', 'No answers');
  await regrade(quiz, 5, { rule: 'credit' });
  await regrade(quiz, 6, { rule: 'drop' });
  await expectCells('80%', 'No answers');

  const answers = await (await open('/students')).follow('td[data-level] a');
  assert.match(wordsIn(answers.find('#mastery')), /earned 80% of the marks on 4 answers/);
  assert.deepEqual(
    all(answers, 'article').map((card) => card.getAttribute('data-counts')),
    ['true', 'true', 'true', 'true', 'false', 'false'],
  );
  assert.match(wordsIn(answers.find('article')), /Marked by hand: 0.2.*Question number 1/);

  const { personId } = sessionOf(result);
  await quiz.set({ countedAttempt: 'latest' });
  await expectCells('25%', 'No answers');
  await (await quiz.open(`/students/${personId}`)).submit('[action$=reopen]');
  await expectCells('80%', 'No answers');
  await (await quiz.open(`/students/${personId}`)).submit('[action$=submit]');
  await expectCells('25%', 'No answers');

  // Once stored, the attempts themselves are not read.
  await Attempts.updateMany({ ...inCourse(scope), submittedAt: { $ne: null } }, { answers: {} });
  assert.equal((await rowOf(student))[2], '25%');
});

test('credits that were read before a change are not taken for up to date after it', async () => {
  const { students, scope, addQuiz } = await courseWithObjectives(lms, 1);
  const quiz = await addQuiz({ questions: 1 });
  const key = ofQuiz({ ...scope, id: quiz.id });
  const [submittedAt, answers] = [new Float64Array(), new Float32Array()];
  const none = { personIds: [], itemIds: [], submittedAt, answers };
  await storeCredits(key, 'rules', async () => none);
  assert.deepEqual(await storedCredits(key, 'rules'), { ...none, changedIds: [] });
  await storeCredits(key, 'rules', async () => {
    await takeQuiz(lms, quiz, students[0], 1);
    await queueOwedGrades();
    return none;
  });
  assert.equal((await storedCredits(key, 'rules')).changedIds.length, 1);
  assert.ok((await QuizCredits.findOne(key)).dueAt > new Date());
});

const made = await courseWithObjectives(lms, 18);
const { course, students, scope, objectiveIds, open, rowOf, settle } = made;
const [absent, blank, extended, taking, excused, madeUp, ...sitters] = students;
const quiz = await made.addQuiz({ questions: 8 });
// Twelve students: seven meet the standard on the first objective, and two on the second.
for (const [at, right] of [0, 1, 2, 2, 2, 3, 4, 4, 5, 6, 7, 8].entries()) {
  await takeQuiz(lms, quiz, sitters[at], right);
  // The pages must then join what is stored with what came later.
  if (at === 5) await settle();
}
await takeQuiz(lms, quiz, blank, () => 'nothing');
lms.setGrade(quiz.activity, excused, 8);
await collectGrades(scope);
const personIdOf = async (person) => sessionOf(await lms.launch({ person, course })).personId;
const names = (page) => all(page, '[data-student] th').map(wordsIn);

test('nobody is missing from an open quiz, and then only those with no excuse', async () => {
  assert.equal(textOf(await open('/students'), '[data-count=missing]'), '0');
  await startQuiz(lms, quiz, taking);
  await quiz.post(`/students/${await personIdOf(extended)}`, {
    ...{ timeMultiplier: 1, extraAttempts: 0, closesAt: '2099-01-01T00:00' },
  });
  await Quizzes.updateOne({ ...inCourse(scope), id: quiz.id }, { 'settings.closesAt': new Date() });
  const page = await open('/students');
  assert.equal(textOf(page, '[data-count=missing]'), '3');
  assert.deepEqual(
    names(page).slice(0, 4),
    [absent, blank, madeUp, sitters[0]].map(({ name }) => name),
  );
  assert.deepEqual(await rowOf(absent), [
    ...['Missing Did not sit “Typed quiz”.', '', 'No answers', 'No answers'],
  ]);
});

test('a column sorts both ways with the unknown last, and a name is found', async () => {
  const heading = `[href*="order=${objectiveIds[1]}"]`;
  const up = await (await open('/students')).follow(heading);
  const down = await up.follow(heading);
  const column = (page) => cellsIn(page, '[data-student]').map((cells) => parseInt(cells[4]));
  const rising = [0, 0, 0, 0, 0, 0, 0, 0, 25, 50, 75, 100];
  const unknown = Array(6).fill(NaN);
  assert.deepEqual(column(up), [...rising, ...unknown]);
  assert.deepEqual(column(down), [...rising.toReversed(), ...unknown]);
  assert.deepEqual(names(await open('/students?text=STÚDENT+07')), ['Sample Student 07']);
});

const outcomes = async (openAs = open) =>
  cellsIn(await openAs('/outcomes'), '#outcomes tbody tr').map((cells) => cells.slice(1));
const admin = await visit(lms, course, lms.sample.admin);
const adminRows = async () =>
  cellsIn(await admin('/admin/outcomes'), '#outcomes tbody tr:has(td)').map((cells) => cells[1]);

test('the report gives the share who met the standard, which an instructor sets', async () => {
  assert.deepEqual(await outcomes(), [
    ['58% 7 of 12', '32% to 81%', '4 in 1 quiz'],
    ['17% 2 of 12', '5% to 45%', '4 in 1 quiz'],
  ]);
  const [page, stale] = [await open('/outcomes'), await open('/outcomes')];
  assert.match((await page.submit('#standard', { standard: '0' })).text, /from 1 to 100/);
  await page.submit('#standard', { standard: '50' });
  assert.match((await stale.submit('#standard', { standard: '60' })).text, /now 50%/);
  const rows = parse((await open('/outcomes/export')).html, { columns: true, bom: true });
  assert.deepEqual(
    rows.map((row) => [row.objective, row.standard, row.met, row.students, row.questions]),
    [
      ['Read a map', '0.5', '10', '12', '4'],
      ['Date a rock', '0.5', '3', '12', '4'],
    ],
  );
  await (await open('/outcomes')).submit('#standard', { standard: '70' });
});

test("the course's exported tables carry objectives", async () => {
  const files = unzip(await buffer(await exportAll(inCourse(made.scope))));
  const table = (name) => parse(files[name], { columns: true, bom: true });
  const objectives = new Map(table('questions.csv').map((row) => [row.question, row.objective]));
  const [first, last] = [0, 7].map((at) => objectives.get(`${quiz.itemIds[at]}@1`));
  assert.deepEqual([first, last], ['Read a map', 'Date a rock']);
  const answers = table('answers.csv');
  assert.ok(answers.length > 0);
  for (const { question, objective } of answers) assert.equal(objective, objectives.get(question));
});

test('a designer and an admin get no student and no group under five', async () => {
  const designer = lms.addPerson({ name: 'Sample Designer' });
  lms.enrol(course, designer, 'designer');
  const asDesigner = await visit(lms, course, designer);
  const coarse = ['50% About 5 of 10', 'Fewer than 5 of about 10'];
  assert.deepEqual(
    (await outcomes(asDesigner)).map(([met]) => met),
    coarse,
  );
  await settle();
  assert.deepEqual(await adminRows(), coarse);
  for (const file of [await asDesigner('/outcomes/export'), await admin('/admin/outcomes.csv')]) {
    const rows = parse(file.html, { columns: true, bom: true });
    assert.deepEqual(
      rows.map((row) => [row.students, row.met, row.too_few_answers]),
      [
        ['10', '5', ''],
        ['10', '', ''],
      ],
    );
  }
});

test("an assistant's pages are of their own section", async () => {
  const assistant = lms.addPerson({ name: 'Lab Assistant' });
  const limited = { sectionId: '9001', sectionOnly: true };
  Object.assign(lms.enrol(course, assistant, 'assistant'), limited);
  for (const { id } of sitters.slice(-2))
    course.enrolments.find(({ personId }) => personId === id).sectionId = '9001';
  await collectGrades(scope);
  const asAssistant = await visit(lms, course, assistant);
  assert.deepEqual(
    names(await asAssistant('/students')),
    sitters.slice(-2).map(({ name }) => name),
  );
  assert.equal((await outcomes(asAssistant))[0][0], '100% 2 of 2');
  assert.equal((await asAssistant(`/students/${await personIdOf(absent)}`)).status, 403);
});

test("next term's course shows this one, also once its students' data is removed", async () => {
  const next = courseApart(lms, []);
  const home = await lms.launch({ person: lms.sample.instructor, course: next });
  await inheritObjectives(sessionOf(home), scope);
  const terms = async (page) =>
    cellsIn(await page.browser.open(`${baseOf(page)}/outcomes`), '#terms tr:has(td)').map(
      (cells) => cells[1],
    );
  assert.deepEqual(await terms(home), ['58% 7 of 12', '17% 2 of 12']);
  const colleague = lms.addPerson();
  lms.enrol(next, colleague, 'teacher');
  assert.deepEqual(await terms(await lms.launch({ person: colleague, course: next })), []);

  await removeAll(studentsOf(inCourse(scope)));
  await Courses.updateOne(inCourse(scope), { studentsRemovedAt: new Date() });
  assert.equal(await QuizCredits.countDocuments(inCourse(scope)), 0);
  await settle();
  const kept = ['50% About 5 of 10', 'Fewer than 5 of about 10'];
  assert.deepEqual([await terms(home), await adminRows()], [kept, kept]);
});
