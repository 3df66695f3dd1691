import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTags } from '#itemwise/store/item-details';
import { loadQuiz, Quizzes } from '#itemwise/store/quizzes';
import { candidate } from '../support/candidates.js';
import { all, draftQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { stockBank } from '../support/stock-bank.js';
import { itemsOn, rowsOf, stockedCourse } from './course.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');

const calibrated = (n) => ({
  a: { median: 1 + (n % 5) / 5, low: 0.8, high: 2.4 },
  b: { median: (n % 7) / 3 - 1.5, low: (n % 7) / 3 - 1.8, high: (n % 7) / 3 - 1.2 },
});
const large = await stockedCourse(lms, 120, (n, ids) => ({
  objectiveId: ids[n % 3],
  calculation: n % 2 === 0,
  estimate: calibrated(n),
}));
const [design, probability] = large.objectiveIds.map((id) => `objective-${id}`);
const ASKED = {
  ...{ title: 'Midterm', questions: '30', marks: '70', [design]: '20%', [probability]: '30 %' },
  ...{ 'amount-0': '50%', 'kinds-0': 'numeric,calculated' },
};
const tallyOf = (page) => rowsOf(page, '#tally tbody tr').map((row) => row.replace(/ [\d.]+$/, ''));
let midterm;

test('30 questions, 70 marks, 20% design, 30% probability, half of them calculations', async () => {
  midterm = large.quizAt(await large.build(ASKED));
  assert.deepEqual(tallyOf(midterm.page), [
    'All questions 30 30',
    'Design 6 6',
    'Probability 9 9',
    'Inference 15 any',
    'Calculations 15 15',
  ]);
  const { entries, settings } = await loadQuiz(large.scope, midterm.id);
  assert.equal(settings.points, 70);
  assert.ok(entries.every(({ approved }) => approved));
  assert.deepEqual(
    entries
      .map(({ points }) => points)
      .sort()
      .join(''),
    '2'.repeat(20) + '3'.repeat(10),
  );
  assert.match(
    rowsOf(midterm.page, '#forecast')[0],
    /Mean score\d+% \d+% to \d+% Reliability0\.\d+ 0\.\d+ to 0\.\d+/,
  );
});

test('a swap keeps the place and the marks, and the tally follows it', async () => {
  const offered = await midterm.page.follow('[data-swap]');
  assert.ok(itemsOn(offered).every((id) => !itemsOn(midterm.page).includes(id)));
  const swapped = await offered.submit('[data-item] form');
  assert.deepEqual(itemsOn(swapped), [itemsOn(offered)[0], ...itemsOn(midterm.page).slice(1)]);
  assert.ok(textOf(swapped, '#met'));

  const others = await (
    await swapped.follow('[data-swap]')
  ).submit('#narrow', { objective: large.objectiveIds[1] });
  assert.match(textOf(others, '[data-item] form'), /Design: one fewer.*Probability: one more/s);
  const off = await others.submit('[data-item] form');
  assert.deepEqual(tallyOf(off).slice(1, 3), ['Design 1 short 5 6', 'Probability 1 over 10 9']);

  const mended = await off.submit('#unmet form');
  assert.match(textOf(mended, '[role=status]'), /Added 1 question.*Took out 1 question/);
  assert.equal(itemsOn(mended).filter((id) => itemsOn(off).includes(id)).length, 29);
  assert.ok(textOf(mended, '#met'));
});

test('a bad blueprint is refused by name, with what was typed, and makes no quiz', async () => {
  const before = await Quizzes.countDocuments(large.scope);
  for (const [fields, message] of [
    [{ [design]: 'a fifth' }, /For “Design”, give a number/],
    [{ [design]: '80%' }, /The objectives ask for 33 questions, and the exam has 30/],
    [{ 'amount-1': '5' }, /Line 2 needs a kind/],
    [{ 'amount-1': '4', 'kinds-1': 'numeric,calculated' }, /“Calculations” has two lines/],
    [{ 'amount-1': '60%', 'kinds-1': 'essay' }, /No exam can meet/],
  ]) {
    const page = await large.build({ ...ASKED, ...fields });
    assert.match(textOf(page, '[role=alert]'), message);
    assert.equal(page.document.querySelector('[name=marks]').getAttribute('value'), '70');
  }
  assert.equal(await Quizzes.countDocuments(large.scope), before);
});

test('a make-up of calibrated questions says how close it is', async () => {
  const makeUp = await (await midterm.open('/forms')).submit('button[value=make-up]');
  const original = await midterm.open('/blueprint');
  assert.deepEqual(tallyOf(makeUp), tallyOf(original));
  assert.ok(itemsOn(makeUp).every((id) => !itemsOn(original).includes(id)));
  const [, apart] = /at most ([\d.]+) percentage/.exec(textOf(makeUp, '[data-match=calibrated]'));
  assert.ok(Number(apart) < 1.5, apart);
});

test('a make-up that nobody has yet follows the exam in all but its dates and access code', async () => {
  const exam = large.quizAt(await large.build({ questions: '5', also: 'make-up' }));
  const conditions = { minutes: '50', accessCode: 'open', closesAt: '2099-01-01T10:00' };
  await (await exam.open('/settings')).submit('#settings', conditions);
  const { forms } = await loadQuiz(large.scope, exam.id);
  const { settings } = await loadQuiz(large.scope, forms[0].quizId);
  assert.deepEqual([settings.minutes, settings.points, settings.closesAt], [50, 5, null]);
  assert.match(settings.accessCode, /^\d{6}$/);
});

test('a blueprint that cannot be met says which cell is short, and offers to write for it', async () => {
  const small = await stockedCourse(lms, 12, (n, ids) => ({
    objectiveId: ids[n < 8 ? 0 : 1],
    calculation: n >= 10,
  }));
  const [, id] = small.objectiveIds;
  await setTags(small.scope, [small.bank[11].itemId], { use: 'practice' });
  const page = await small.build({
    questions: '8',
    [`objective-${id}`]: '50%',
    ...{ 'amount-0': '3', 'kinds-0': 'numeric,calculated', 'within-0': id },
  });
  assert.deepEqual(rowsOf(page, '[data-cell]'), ['Probability · Calculations: 2 short']);
  assert.match(textOf(page, '#forecast'), /None yet/);
  assert.match(textOf(page, '[data-gap]'), /built-in writer cannot write these/);
  const asked = new URL(all(page, '[data-write]')[0].getAttribute('href'), page.url);
  assert.deepEqual(Object.fromEntries(asked.searchParams), {
    ...{ objective: id, kinds: 'numeric,calculated' },
    ...{ count: '2', use: 'exam' },
  });
  const editor = await page.follow('[data-type]');
  const chosen = (name) => editor.document.querySelector(name).getAttribute('value');
  assert.deepEqual(
    [chosen('[name=kind]'), chosen('[name=objectiveId] [selected]')],
    ['numeric', id],
  );

  await stockBank(small.scope, [candidate(1, { objectiveId: id, calculation: true })]);
  const closer = await page.submit('#gaps form');
  assert.deepEqual(rowsOf(closer, '[data-cell]'), ['Probability · Calculations: 1 short']);
  const eased = await closer.submit('#blueprint', { 'amount-0': '2' });
  assert.ok(textOf(eased, '#met'));
  assert.equal(itemsOn(eased).length, 8);
});

test("drafts are never taken, and another course's questions only when asked for", async () => {
  const person = lms.addPerson();
  const [home, other] = [lms.addCourse(), lms.addCourse()];
  for (const course of [home, other]) lms.enrol(course, person, 'teacher');
  const typed = await draftQuiz(lms, { course: home, person, questions: 3 });
  await (await typed.open()).submit('form[action$=withdraw]');
  async function built(course, fields) {
    const page = await lms.launch({ person, course });
    return (await page.follow('#build-exam')).submit('#blueprint', { questions: '3', ...fields });
  }
  assert.equal(itemsOn(await built(home)).length, 2);
  // With no file read, only a search vouches for a question of another subject.
  assert.equal(itemsOn(await built(other, { borrows: 'on' })).length, 0);
  assert.equal(itemsOn(await built(other, { words: 'number' })).length, 0);
  const borrowed = await built(other, { borrows: 'on', words: 'number' });
  assert.deepEqual(rowsOf(borrowed, '[data-item] .badge.warn'), ['To approve', 'To approve']);
});
