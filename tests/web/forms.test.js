import assert from 'node:assert/strict';
import { test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { Quizzes } from '#itemwise/store/quizzes';
import { MOODLE_BANK, postFile, uploadBank } from '../support/bank-files.js';
import { all, draftQuiz, publishedQuiz, takeQuiz, textOf, typedQuestion } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const quiz = await draftQuiz(lms, { questions: 2 });
const { browser } = await quiz.open();
const live = await publishedQuiz(lms, { questions: 2 });
const result = await takeQuiz(lms, live, lms.sample.students[0], 1);
const titled = (title) => Quizzes.countDocuments({ institutionId: lms.institutionId, title });
const pathOf = (page) => new URL(page.url).pathname;

test('a double click makes one quiz, and a reload or other contents make another', async () => {
  const open = () => browser.open(`${quiz.base}/quizzes/new`);
  const page = await open();
  const send = (from, title) => from.submit('#start-empty', { title });
  const landed = [
    ...(await Promise.all([send(page, 'A'), send(page, 'A')])),
    await send(page, 'A'),
  ];
  assert.equal(await titled('A'), 1);
  assert.equal(new Set(landed.map(pathOf)).size, 1);
  await send(await open(), 'A');
  await send(page, 'B');
  assert.deepEqual([await titled('A'), await titled('B')], [2, 1]);
});

test('a refused form comes back on its own page, with the reason', async () => {
  const [mine, theirs] = [await quiz.open(), await quiz.open()];
  const remove = 'form[action$="/remove"]';
  await theirs.submit(remove);
  const refused = await mine.submit(remove);
  assert.match(textOf(refused, '[role=alert]'), /no longer in this quiz/);
  assert.equal(all(refused, remove).length, 1);
});

const valueOf = (page, name) => page.document.querySelector(`[name=${name}]`).getAttribute('value');
const studentPage = async () => (await live.open('/grades')).follow('a[href*="/students/"]');

test('a stale form says what changed, shows it, and keeps what was typed', async () => {
  const stale = await studentPage();
  await (await studentPage()).submit('#allowance', { timeMultiplier: '1.5' });
  const refused = await stale.submit('#allowance', { extraAttempts: '2' });
  assert.match(textOf(refused, '[role=alert]'), /Nothing was saved.*time multiplier \(now 1\.5\)/);
  assert.equal(all(refused, 'details[open] #allowance').length, 1);
  const values = (page) => ['timeMultiplier', 'extraAttempts'].map((name) => valueOf(page, name));
  assert.deepEqual(values(await studentPage()), ['1.5', '0']);
  assert.deepEqual(values(refused), ['1.5', '2']);
  await refused.submit('#allowance');
  assert.deepEqual(values(await studentPage()), ['1.5', '2']);
});

test('of two people who save at once, one is told', async () => {
  const [one, other] = [await live.open('/settings'), await live.open('/settings')];
  const saved = await Promise.all([
    one.submit('#settings', { minutes: '20', score: 'withheld', shuffleOptions: [] }),
    other.submit('#settings', { attempts: '3', key: 'withheld', shuffleQuestions: [] }),
  ]);
  assert.deepEqual(saved.map(({ status }) => status).sort(), [200, 409]);
  await saved.find(({ status }) => status === 409).submit('#settings');
  const { settings } = await Quizzes.findOne({ institutionId: lms.institutionId, id: live.id });
  const { minutes, attempts, release, shuffleOptions, shuffleQuestions } = settings;
  assert.deepEqual(
    [minutes, attempts, release.score, release.key, shuffleOptions, shuffleQuestions],
    [20, 3, 'withheld', 'withheld', false, false],
  );
  const history = (await live.open('/history')).text;
  assert.match(history, /when right answers are shown from “[a-z ]+” to “not yet”/);
  assert.doesNotMatch(history, /after-close|on-submit|withheld/);
});

test('bad input comes back in its form, as text', async () => {
  const typed = '$& "><b id="bold"> checked ';
  const refused = await (await studentPage()).submit('#allowance', { extraAttempts: typed });
  assert.match(textOf(refused, '[role=alert]'), /Extra attempts must be a whole number/);
  assert.equal(valueOf(refused, 'extraAttempts'), typed);
  assert.equal(all(refused, '#bold').length, 0);
});

test("a reply does not replace a colleague's unseen one", async () => {
  await result.submit('form[action$=report]', { message: 'Unclear.' });
  const [mine, theirs] = [
    await live.open('/question-reports'),
    await live.open('/question-reports'),
  ];
  await theirs.submit('form[action$=reply]', { message: 'Theirs.' });
  const refused = await mine.submit('form[action$=reply]', { message: 'Mine.' });
  assert.match(textOf(refused, '[role=alert]'), /the reply \(now “Theirs\.”\)/);
  assert.equal(textOf(refused, 'textarea'), 'Mine.');
  assert.equal(textOf(await live.open('/question-reports'), 'textarea'), 'Theirs.');
});

test('a question that was edited meanwhile is not approved, removed or rejected unseen', async () => {
  const draft = await draftQuiz(lms, { questions: 1 });
  const stale = await (await draft.open()).submit('form[action$=withdraw]');
  const editor = await stale.follow('[data-item] a[href*="/items/"]');
  await editor.submit('#item', { stem: typedQuestion(7).stem });
  for (const action of ['approve', 'remove', 'reject']) {
    const refused = await stale.submit(`[data-item] form[action$=${action}]`);
    assert.match(textOf(refused, '[role=alert]'), /question 1 was edited/);
    assert.match(textOf(refused, '[data-item]'), /To review[^]*number 7/);
  }
});

test('deleting a draft asks first', async () => {
  const fold = (await quiz.open()).document.querySelector('details:has([action$=delete])');
  assert.ok(!fold.hasAttribute('open'));
  assert.match(fold.textContent, /cannot be undone/);
});

test('a bad search has a way back', async () => {
  const refused = await browser.open(`${quiz.base}/bank?page=many`);
  assert.equal(refused.status, 400);
  assert.equal(all(await refused.follow('#back'), '[name=words]').length, 1);
});

test('two sends of one upload store it once', async () => {
  const page = await browser.open(`${quiz.base}/bank/import`);
  const { url, body } = page.submission(page.document.querySelector('#upload'));
  const send = () => postFile(page, url, 'rocks.xml', MOODLE_BANK, Object.fromEntries(body));
  const [one, other] = await Promise.all([send(), send()]);
  assert.match(one.url, /imports\/\w+/);
  assert.equal(other.url, one.url);
});

test('a send that a crash cut short is not done again unasked', async () => {
  const page = await browser.open(`${quiz.base}/quizzes/new`);
  const leases = database().collection('leases');
  await leases.deleteMany();
  await page.submit('#start-empty', { title: 'Cut short' });
  await leases.updateMany({}, { $set: { outcome: null } });
  const again = await page.submit('#start-empty', { title: 'Cut short' });
  assert.match(textOf(again, '[role=alert]'), /interrupted/);
  assert.equal(valueOf(again, 'title'), 'Cut short');
  assert.equal(await titled('Cut short'), 1);
});

test("an attempt's forms cost no further write", async () => {
  const leases = database().collection('leases');
  const before = await leases.countDocuments();
  await takeQuiz(lms, live, lms.sample.students[1], 1);
  assert.equal(await leases.countDocuments(), before);
});

test('only a quiz that keeps its options in order is told to shuffle them', async () => {
  const draft = await draftQuiz(lms, { questions: 0 });
  const bank = Array.from(
    { length: 16 },
    (_, n) => `Which is ${n}?\nA. a${n}\nB. b${n}\nC. c${n}\nANSWER: A\n`,
  );
  const preview = await uploadBank(await draft.open(), 'all-a.txt', bank.join('\n'));
  await preview.submit('#import', { into: draft.id });
  for (const page of [await draft.open(), await browser.open(`${draft.base}/bank`)])
    assert.doesNotMatch(page.text, /shuffle the options/);
  await draft.set({ shuffleOptions: [] });
  assert.match((await draft.open()).text, /shuffle the options/);
});
