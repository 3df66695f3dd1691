import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { readBank } from '#itemwise/formats/banks/read';
import { writeBank } from '#itemwise/formats/banks/write';
import { Courses } from '#itemwise/store/courses';
import { storeParameters } from '#itemwise/store/item-parameters';
import { ItemVersions } from '#itemwise/store/items';
import { pathsMatching } from '#itemwise/store/materials';
import { ItemReports } from '#itemwise/store/reports';
import { approvedQuestions } from '#itemwise/workflows/bank/approved';
import { zip } from '../materials/fixtures.js';
import { getRoutes } from '../security/visitors.js';
import { postFile, uploadBank } from '../support/bank-files.js';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { confirmObjectives, listed } from '../support/objectives.js';
import {
  all,
  assign,
  baseOf,
  draftQuiz,
  postForm,
  publishedQuiz,
  startQuiz,
  takeQuiz,
  textOf,
  typedQuestion,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const lms = await stack.addLms('canvas');
const { institutionId } = lms;
const [student] = lms.sample.students;
const [SUMS, ROCKS] = ['Add small numbers, <b>& check</b> them', 'Classify igneous rocks'];

let made = 0;
async function newCourse(person = lms.addPerson({ name: `Teacher ${made}` })) {
  const title = `Course ${made++} of the bank`;
  const course = lms.addCourse({ title });
  lms.enrol(course, person, 'teacher');
  lms.enrol(course, student, 'student');
  const home = await lms.launch({ person, course });
  const { courseId } = await Courses.findOne({ institutionId, title }).lean();
  const open = (path) => home.browser.open(baseOf(home) + path);
  const preview = (lines) =>
    uploadBank(home, 'a.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'));
  const take = async (lines, fields) =>
    (await preview(lines)).submit('#import', { into: 'bank', ...fields });
  return { course, person, title, home, open, preview, take, scope: { institutionId, courseId } };
}

const sums = (count) =>
  Array.from({ length: count }, (_, n) => ({
    stem: `What follows ${n}?`,
    options: [`${n + 1}`, `${n + 2}`],
    answer: 0,
  }));
const BASALT = {
  stem: 'Which dark rock forms when runny lava cools quickly on the sea flor?',
  options: ['Basalt', 'Granite', 'Shale'],
  answer: 1,
};
const boxes = (page, selector = '') =>
  all(page, `[name=item]${selector}`).map((box) => box.getAttribute('value'));
const stems = (page) => all(page, '[data-item] .stem').map((stem) => stem.textContent.trim());
const numbers = (page) => stems(page).map((stem) => Number(/\d+/.exec(stem)));
const notice = (page) => textOf(page, '.box[role=status], [role=alert]');
const tickAll = (page) => page.submit('[name=tick][value=all]');
const versions = (scope) => ItemVersions.countDocuments(scope);

test('ticks outlast paging, searching and editing, and bulk tags make no version', async () => {
  const { take, home, open, scope } = await newCourse();
  const [objective] = await confirmObjectives(home, [SUMS]);
  const first = await take(sums(30));
  const second = await first.submit('#next', { item: boxes(first).slice(0, 2) });
  const found = await second.submit('#search', { item: boxes(second)[0], words: 'follows 17?' });
  assert.match(textOf(found, '.bulk'), /3 ticked, 3 of them not on this page/);
  const editor = await found.submit('[name=edit]', { item: boxes(found) });
  const back = await editor.submit('#item', { level: 'apply' });
  assert.deepEqual([numbers(back), boxes(back, '[checked]').length], [[17], 1]);
  const again = await back.submit('[name=clear]');

  const refused = await again.submit('#tag', { item: boxes(again, '[checked]').slice(1) });
  assert.match(notice(refused), /Choose a tag/);
  const tagged = await refused.submit('#tag', {
    'set-objectiveId': objective,
    'set-use': 'practice',
  });
  assert.deepEqual([notice(tagged), boxes(tagged, '[checked]')], ['Tagged 3 questions.', []]);
  assert.equal(await versions(scope), 30);
  // The editor was opened before the bulk tags, and changes only the tag that was touched.
  await editor.submit('#item', { judgedDifficulty: '9' });
  const practice = await open(`/bank?objective=${objective}&use=practice`);
  assert.deepEqual(numbers(practice), [1, 17, 25]);
  assert.deepEqual(numbers(await open('/bank?level=apply&difficulty=hard')), [17]);

  assert.deepEqual(await approvedQuestions(scope), []);
  await (await tickAll(practice)).submit('#approve');
  assert.equal((await approvedQuestions(scope, { use: 'practice' })).length, 3);
  await (await open('/bank?approval=approved')).submit('#withdraw', { item: boxes(practice)[0] });
  const rest = await tickAll(await open('/bank?objective=none'));
  assert.match(notice(await rest.submit('#retire')), /Retired 27 questions/);
  const left = await open('/bank');
  assert.deepEqual(numbers(await left.submit('#search', { approval: 'draft' })), [1]);
  const quiz = await (await tickAll(left)).submit('#add', { into: 'new' });
  assert.match(quiz.text, /Added 3 questions/);
  assert.equal((await approvedQuestions(scope)).length, 2);
  assert.deepEqual(numbers(await open('/bank?usedIn=none')), []);
});

test('approval passes over a question that was edited after it was ticked', async () => {
  const { take, scope } = await newCourse();
  const bank = await take(sums(2));
  await (await bank.submit('[name=edit]')).submit('#item', { stem: 'What comes after 0?' });
  const approved = await bank.submit('#approve', { item: boxes(bank) });
  assert.match(notice(approved), /Approved 1 question.*edited after you ticked: 1/);
  const typed = await (await bank.follow('#write-question')).submit('#item', typedQuestion(5));
  assert.deepEqual(numbers(typed), [5, 0, 1]);
  assert.deepEqual(
    (await approvedQuestions(scope)).map(({ stem }) => stem),
    ['Question number 5?', 'What follows 1?'],
  );
});

/** Gives the first questions figures, as a night's calibration would. */
async function calibrate(scope, figures) {
  const items = await ItemVersions.find(scope).sort('-createdAt').lean();
  const around = (median) => ({ median, low: median - 0.2, high: median + 0.2 });
  const rows = figures.map(({ a, b, flags = [] }, at) => ({
    ...{ wordingId: items[at].wordingId, n: 200, p: 0.6, flags },
    ...{ a: around(a), b: around(b) },
  }));
  await storeParameters(
    scope,
    rows.map(({ wordingId, n, a, b }) => ({ wordingId, n, a, b })),
  );
  await ItemReports.collection.insertMany(
    rows.map((row) => ({ ...scope, ...row, id: row.wordingId, quizId: 'earlier' })),
  );
}

test('statistics and flags show, filter and order the bank', async () => {
  const { take, open, scope } = await newCourse();
  const flawed = { ...sums(4)[3], options: ['4', '5', 'None of the above'] };
  await take([...sums(3), flawed, { kind: 'essay', stem: 'Discuss 4.' }]);
  await calibrate(scope, [
    { a: 1.8, b: -1 },
    { a: 0.4, b: 1.2 },
    { a: 1, b: 0, flags: ['wrong-key'] },
  ]);
  assert.match(
    textOf(await open('/bank'), '.figures'),
    /200 answers, 60% right.*easy \(−1.00\).*very high \(1.80\)/s,
  );
  for (const [query, expected] of Object.entries({
    'difficulty=hard': [1],
    'difficulty=unknown': [3, 4],
    'discrimination=high': [0],
    'discrimination=unknown': [2, 3, 4],
    'flag=wrong-key': [2],
    'flag=any': [2, 3],
    'flag=none&kind=single': [0, 1],
    'order=hardest': [1, 2, 0, 3, 4],
    'order=bluntest': [1, 0, 2, 3, 4],
  }))
    assert.deepEqual(numbers(await open(`/bank?${query}`)), expected, query);
});

test("a colleague's course takes shared questions, with their sources, statistics and objectives", async () => {
  const [giver, taker, other] = [await newCourse(), await newCourse(), await newCourse()];
  await confirmObjectives(giver.home, [SUMS]);
  await giver.take(sums(3).map((line) => ({ ...line, objective: SUMS })));
  await calibrate(giver.scope, [{ a: 1, b: 1 }]);
  const source = { path: 'sums.md', locator: 'page 4', quote: 'One follows nought.' };
  await ItemVersions.updateMany(giver.scope, { source, sourcePassage: source.quote });
  const bank = await giver.open('/bank');
  const form = await bank.submit('#share', { item: boxes(bank).slice(0, 2) });
  const found = await form.submit('#find', { title: taker.title });
  const choice = all(found, 'label.tick').find((one) => one.textContent.includes(taker.title));
  assert.ok(choice.textContent.includes(taker.person.name));
  assert.match(notice(await found.submit('#offer', { to: taker.scope.courseId })), /Offered 2/);

  const waiting = await taker.open('/bank');
  assert.deepEqual(stems(waiting), []);
  const offer = await waiting.follow('[data-offer] a');
  const share = all(offer, '#accept [name=share]')[0].getAttribute('value');
  assert.deepEqual(stems(await other.open(`/bank/offers?share=${share}`)), []);
  const foreign = await (await other.take(sums(1))).submit('#add', { item: boxes(bank) });
  assert.match(notice(foreign), /Tick at least one/);

  const taken = await offer.submit('#accept');
  assert.deepEqual(numbers(taken), [0, 1]);
  assert.match(textOf(taken, '[data-item]'), /sums\.md, page 4.*Draft.*200 answers/s);
  assert.match((await taken.submit('[name=edit]')).text, /One follows nought/);
  const objectives = await (await taker.open('/objectives')).submit('#confirm');
  assert.match(textOf(objectives, '[data-objective]'), /2 drafts/);
  assert.match(notice(await offer.submit('#decline')), /already been answered/);
});

test('an export holds each approved question once, and its tags come back in', async () => {
  const from = await newCourse();
  await confirmObjectives(from.home, [SUMS]);
  const tags = { objective: SUMS, level: 'apply', use: 'practice' };
  const twin = { ...BASALT, stem: BASALT.stem.replace('quickly', 'fast') };
  await from.take([{ ...sums(1)[0], ...tags }, BASALT, twin], { approve: 'on' });
  await from.take(sums(2).slice(1));
  const page = await from.open('/bank/export?format=jsonl');
  assert.match(textOf(page, '#drafts'), /1 draft/);
  assert.match(textOf(page, '#file'), /JSONL: 2 questions.*asks the same as another/s);
  assert.match((await from.open('/bank/export?format=csv&which=all')).text, /CSV: 4 questions/);
  const bank = await from.open('/bank');
  const ticked = await bank.submit('#export-ticked', { item: boxes(bank)[0] });
  const file = await (await ticked.follow('[data-format=jsonl]')).follow('#download');
  assert.equal(JSON.parse(file.html).stem, 'What follows 1?');

  const into = await newCourse();
  const [line] = (await page.follow('#download')).html.split('\n');
  assert.deepEqual(all(await into.preview(sums(1)), '[name=retag], [name=rewordings]'), []);
  assert.match(notice(await into.take([JSON.parse(line)])), /Confirm the file's 1 new objective/);
  const confirmed = await (await into.open('/objectives')).submit('#confirm');
  assert.deepEqual(listed(confirmed).length, 1);
  const shown = await confirmed.follow('[data-objective] a');
  assert.match(textOf(shown, '[data-item]'), /Apply.*Practice.*Add small numbers, <b>& check/s);

  const retagged = await into.preview([{ ...JSON.parse(line), objective: ROCKS, use: 'exam' }]);
  assert.match(textOf(await retagged.submit('#import', { into: 'bank' }), '.standing'), /Practice/);
  const replaced = await retagged.submit('#import', { into: 'bank', retag: 'on' });
  assert.doesNotMatch(textOf(replaced, '.standing'), /Practice/);
  assert.equal(textOf(replaced, '.objective'), undefined);
});

test('every format but Aiken carries tags, and Aiken says that it does not', async () => {
  const tags = { objective: `=${SUMS} {a} ::b:: ]]>`, level: 'analyse', use: 'practice' };
  const lines = [{ ...BASALT, ...tags }, ...sums(1)].map((line) => JSON.stringify(line));
  const { bank } = await readBank('a.jsonl', Buffer.from(lines.join('\n')));
  for (const [format, { extension }] of Object.entries(BANK_FORMATS)) {
    const { files, leftOut } = await writeBank(format, bank);
    const { items } = (await readBank(`a.${extension}`, files[0])).bank;
    const carried = items.map(({ objective, level, use }) => ({ objective, level, use }));
    if (format === 'aiken') assert.match(leftOut[0].reason, /no objectives/);
    else assert.deepEqual(JSON.parse(JSON.stringify(carried)), [tags, {}], format);
  }
});

test('a corrected file offers to update its quizzes, and to regrade those who answered', async () => {
  const { course, person, preview, open, scope } = await newCourse();
  const typed = { ...typedQuestion(1), options: typedQuestion(1).option, answer: 1 };
  const file = [{ stem: typed.stem, options: typed.options, answer: 1 }, BASALT, ...sums(1)];
  const [live, draft] = [
    await draftQuiz(lms, { course, person, questions: 0 }),
    await draftQuiz(lms, { course, person, questions: 0 }),
  ];
  for (const { id } of [live, draft])
    await (await (await preview(file)).submit('#import', { into: id })).submit('#approve-all');
  live.activity = await assign(lms, live);
  await takeQuiz(lms, live, student, 1);
  await eventually(() => assert.equal(lms.grade(live.activity, student)?.score, 0));

  const mended = { ...BASALT, stem: BASALT.stem.replace('flor', 'floor') };
  const shown = await preview([{ ...file[0], answer: 0 }, mended, file[2]]);
  const statuses = all(await shown.follow('#corrections'), '[data-status]');
  assert.deepEqual(
    statuses.map((card) => card.getAttribute('data-status')),
    ['changed', 'reworded'],
  );
  const offer = await shown.submit('#import');
  assert.match(textOf(offer, `[data-quiz="${live.id}"]`), /started.*1: new key.*2: new words/s);
  assert.equal(all(offer, '[name=update][checked]').length, 1);
  assert.match((await draft.open()).text, /sea flor/);
  const update = all(offer, '[name=update]').map((box) => box.getAttribute('value'));
  const updated = await offer.submit('#update', { update });
  for (const quiz of [live, draft]) assert.match((await quiz.open()).text, /sea floor/);
  assert.match((await live.open('/history')).text, /Updated question 1, with a new key/);
  assert.equal((await approvedQuestions(scope)).length, 3);
  assert.equal(stems(await open('/bank')).length, 3);

  assert.equal(all(updated, '#regrades a').length, 1);
  await (await updated.follow('#regrades a')).submit('#apply');
  await eventually(() => assert.equal(lms.grade(live.activity, student).score.toFixed(2), '3.33'));
  assert.match((await updated.browser.open(updated.url)).text, /nothing to update/);
});

test('an edit in the bank reaches a quiz only when asked, and only as it was shown', async () => {
  const { course, person, open } = await newCourse();
  const quiz = await publishedQuiz(lms, { course, person, questions: 1 });
  const edit = async (stem) =>
    (await (await open('/bank')).submit('[name=edit]')).submit('#item', { stem });
  const stale = await edit('First try?');
  const offer = await edit('Second try?');
  assert.match(notice(await stale.submit('#update')), /Nothing was updated/);
  assert.match((await quiz.open()).text, /Question number 1/);
  assert.deepEqual(stems(await offer.submit('#update')), ['Second try?']);
  assert.match((await quiz.open()).text, /Second try/);
});

test('a typed question is checked against the files nearest to it, however many there are', async () => {
  const { home, open, scope } = await newCourse();
  const files = sums(15).map((_, n) => [`a${n}.md`, `Lesson ${n} is on counting to ${n * 7}.`]);
  const pack = zip(
    Object.fromEntries([...files, ['z.md', 'Shale is the rock that forms from mud.']]),
  );
  await postFile(home, `${baseOf(home)}/materials/upload`, 'pack.zip', pack);
  assert.deepEqual(await pathsMatching(scope, [/shale/i], 1), ['Uploads/pack.zip/z.md']);
  const typed = { stem: 'Which rock forms from mud?', option: ['basalt', 'shale'], answer: '1' };
  await (await open('/bank/items/new')).submit('#item', typed);
  const [{ checks }] = await approvedQuestions(scope);
  assert.match(JSON.stringify(checks), /points to the key/);
});

test('no page but the editor shows staff a raw placeholder or gap mark', async () => {
  const { course, person, open, home } = await newCourse();
  await confirmObjectives(home, [SUMS]);
  const quiz = await draftQuiz(lms, { course, person, questions: 0 });
  const { calculated, calculatedChoice, blanks } = sampleQuestions();
  calculated.stimulus = { id: 'a'.repeat(24), text: 'A float drifts for {{t}} s.' };
  const rationales = { [calculatedChoice.body.options[1].id]: 'That is {{t}} over {{d}}.' };
  calculatedChoice.feedback = { explanation: 'Divide {{d}} by {{t}}.', rationales };
  const items = await addQuestions(lms, quiz, [calculated, calculatedChoice, blanks]);
  quiz.activity = await assign(lms, quiz);
  const result = await (await startQuiz(lms, quiz, student)).submit('#attempt');
  for (const { itemId } of items)
    await postForm(result.browser, `${result.url.split('?')[0]}/items/${itemId}/report`, {
      message: 'Unclear.',
    });
  const paths = [
    ...getRoutes.map(({ path }) => path.replace(':quizId', quiz.id)),
    ...items.map(({ wordingId }) => `/quizzes/${quiz.id}/regrade/${wordingId}`),
  ].filter((path) => /^\/(bank|objectives|quizzes)[^:.]*$/.test(path));
  const asking = [];
  for (const path of paths) {
    const { text, headers } = await open(path);
    if (headers.has('content-disposition') || path.endsWith('/items/new')) continue;
    assert.doesNotMatch(text, /\{\{[dt]\}\}|\[\[\d/, path);
    if (/tide has a/.test(text)) asking.push(path.split('/').at(-1));
  }
  for (const page of ['bank', 'tag', 'arrange', 'question-reports'])
    assert.ok(asking.includes(page), page);
});
