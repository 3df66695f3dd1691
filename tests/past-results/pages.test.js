import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { PastResults } from '#itemwise/store/past-results';
import { itemwise, scratchFolder } from '../support/cli.js';
import { all, baseOf, publishedQuiz, regrade, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { analysedResults, SHEET, uploadResults } from './upload.js';

const stack = await useStack();
const folder = scratchFolder();
let lms, home;

before(async () => {
  lms = await stack.addLms('moodle');
  home = await lms.launch({ person: lms.sample.instructor, course: lms.sample.course });
});

const openList = () => home.browser.open(`${baseOf(home)}/results`);
const factsOn = (page) => all(page, '#understood dd').map(({ textContent }) => textContent);

/** Everything stored of the uploads, with the packed answers unpacked. */
async function storedText() {
  const records = await PastResults.find({ institutionId: lms.institutionId });
  return records
    .map((one) => JSON.stringify(one) + Buffer.from(one.answers ?? '', 'base64'))
    .join();
}

test('an upload is shown as understood, analysed once confirmed, listed and deleted', async () => {
  const preview = await uploadResults(home, { 'Midterm.csv': `${SHEET}\nAverage,,,,,,,,,` });
  assert.deepEqual(factsOn(preview), ['A row for each student', '60', '8', '60', '480']);
  assert.equal(textOf(preview, '#left-out'), 'Left out 1 row (63): a summary, not a student.');
  assert.match(textOf(await openList(), '#results tbody'), /Midterm\s+Not confirmed/);
  assert.equal((await preview.submit('#confirm', { title: ' ' })).status, 422);
  assert.match((await preview.submit('#confirm', { title: 'Rocks <b>' })).html, /Rocks &lt;b&gt;/);

  const report = await analysedResults(home);
  assert.match(textOf(report, '#advice li'), /^Q3’s key looks wrong: \d+ of 60 chose A/);
  const rows = parse((await report.follow('a[href*="report.csv"]')).html, {
    bom: true,
    columns: true,
  });
  const path = join(folder, 'sheet.csv');
  writeFileSync(path, SHEET);
  const { items } = JSON.parse((await itemwise(['analyze', path, '--json'])).stdout);
  assert.deepEqual(
    rows.map(({ b }) => Number(b)),
    items.map(({ b }) => Number(b.median.toFixed(6))),
  );

  assert.equal(all(await report.submit('#delete form'), '#results tbody tr').length, 1);
  assert.equal((await home.browser.open(report.url)).status, 404);
});

test('no name, id or typed answer of a student is stored, even before confirming', async () => {
  const pupils = [1, 2, 3].map(
    (n) =>
      `Nameson ${n},55500${n},2026-03-01,Signed Nameson ${n},1,${n > 1 ? 'basalt,1' : 'Nameson?,0'}`,
  );
  const canvas = ['name,id,submitted,11: Sign here,1.0,12: Pick,1.0', ...pupils].join('\n');
  await uploadResults(home, { 'quiz.csv': canvas });
  await uploadResults(home);
  assert.match(await storedText(), /basalt/);
  assert.doesNotMatch(await storedText(), /Nameson|55500\d/);
  const { url } = await analysedResults(home, { 'quiz.csv': canvas });
  assert.doesNotMatch(await storedText(), /Nameson|55500\d/);
  const done = await PastResults.findOne({
    institutionId: lms.institutionId,
    id: url.split('/').at(-1),
  });
  assert.deepEqual([done.answers, done.expiresAt], [undefined, undefined]);
});

test('a key can be a second file, and a refusal leaves the form in place', async () => {
  const choices = SHEET.replace(/^Key.*\n/m, '');
  const refused = await uploadResults(home, { 'scan.csv': choices });
  assert.equal(refused.status, 422);
  assert.match(
    textOf(refused, '[role=alert]'),
    /^scan\.csv, row 2: "[A-D]" under "Q1" is not a mark/,
  );
  assert.ok(refused.document.querySelector('#upload'));
  const key = 'item,key\nQ1,A\nQ2,A\nQ3,A';
  const preview = await uploadResults(home, { 'scan.csv': choices, 'key.csv': key });
  assert.match(textOf(preview, '#left-out'), /5 questions \(Q4, .*\): it has no key/);
});

test('roles are corrected at the confirm step, and nothing that it shows is stored', async () => {
  const sheet = `${SHEET}\nTeacher Nameson,1,A,A,C,A,A,A,A,A`;
  const proposed = await uploadResults(home, { 'Roles.csv': sheet });
  const roleOf = (page, name) => textOf(page, `[name="${name}"] [selected]`);
  assert.deepEqual(
    ['column-0', 'column-2', 'row-2', 'row-63'].map((name) => roleOf(proposed, name)),
    ['Student’s name', 'A question', 'The key', 'A student'],
  );
  assert.match(textOf(proposed, '[for="row-63"]'), /Teacher Nameson/);
  await uploadResults(home, { 'Roles.csv': sheet });
  const changes = { 'row-63': 'ignore', 'column-9': 'ignore', title: 'Typed' };
  const corrected = await proposed.submit('#confirm', changes);
  assert.match(corrected.text, /read again with your changes/);
  assert.deepEqual(factsOn(corrected).slice(1, 3), ['60', '7']);
  const again = await corrected.submit('#read-again', { 'column-8': 'ignore' });
  assert.deepEqual(factsOn(again).slice(1, 3), ['60', '6']);
  assert.equal(textOf(await openList(), '#results').match(/Roles/g).length, 1);

  const { db } = PastResults.db;
  for (const collection of await db.collections()) {
    for (const record of await collection.find().toArray()) {
      assert.doesNotMatch(JSON.stringify(record), /Nameson|H4sI/);
      assert.ok((record.outcome?.length ?? 0) < sheet.length, 'the page is kept as a reply');
    }
  }
  const { url } = await again.submit('#confirm');
  const stored = await PastResults.findOne({
    institutionId: lms.institutionId,
    id: url.split('/').at(-1),
  });
  assert.deepEqual([stored.title, stored.questions], ['Typed', 6]);
  assert.notEqual(stored.state, 'unconfirmed');
});

test('a sheet that is refused, or has unknown headings, can be put right on the page', async () => {
  const sheet = 'Nimi,Solut,Geenit\nOikein,B,A\nInes,B,A\nOmar,B,C';
  const refused = await uploadResults(home, { 'koe.csv': sheet });
  assert.equal(refused.status, 422);
  const read = await refused.submit('#read-again', { 'column-0': 'name', 'row-2': 'key' });
  assert.deepEqual(factsOn(read).slice(1, 3), ['2', '2']);
  const twice = await read.submit('#read-again', { 'row-1': 'headings', 'row-3': 'headings' });
  assert.match(textOf(twice, '[role=alert]'), /only one row/);
  assert.equal(textOf(twice, '[name="row-2"] [selected]'), 'The key');
  const bare = await uploadResults(home, { 'bare.csv': 'Ines Nameson,1,0\nOmar,0,1\nPia,1,1' });
  assert.match(textOf(bare, '[role=alert]'), /No row is known as headings/);
  assert.doesNotMatch(await storedText(), /Nameson/);
  const damaged = await read.submit('#read-again', { file: 'AAAA' });
  assert.match(textOf(damaged, '[role=alert]'), /did not come back whole/);
});

test('a file with more questions than a page can show is refused', async () => {
  const rows = Array.from({ length: 2001 }, (_, item) => `s,q${item},1`);
  const page = await uploadResults(home, {
    'all.csv': ['student,item,correct', ...rows].join('\n'),
  });
  assert.match(textOf(page, '[role=alert]'), /^all\.csv has more than 2,000 questions/);
});

test('a file of several quizzes has a report for each', async () => {
  const rows = ['one', 'two'].flatMap((quiz) =>
    ['s1', 's2'].map((student, at) => `${student},${quiz}-1,${at},${quiz}`),
  );
  const first = await analysedResults(home, {
    'term.csv': ['student,item,correct,quiz', ...rows].join('\n'),
  });
  const second = await first.follow('a[href="?quiz=2"]');
  assert.deepEqual(
    [first, second].map((page) => textOf(page, '[data-item] strong')),
    ['Item one-1', 'Item two-1'],
  );
  assert.equal((await home.browser.open(`${first.url}?quiz=3`)).status, 404);
});

test('a quiz’s matrix follows its regrades, and names students only when asked', async () => {
  const quiz = await publishedQuiz(lms, { questions: 3 });
  assert.equal((await quiz.open('/matrix.csv')).status, 404);
  const students = lms.sample.students.slice(0, 3);
  for (const [at, student] of students.entries()) await takeQuiz(lms, quiz, student, at);
  await regrade(quiz, 3, { accept: ['right', 'wrong'] });
  const [headings, ...rows] = parse((await quiz.open('/matrix.csv')).html);
  assert.deepEqual(headings, ['student', 'Q1', 'Q2', 'Q3']);
  assert.deepEqual(
    rows.map(([name]) => name),
    ['S1', 'S2', 'S3'],
  );
  assert.deepEqual(rows.map((row) => row.slice(1).join('')).sort(), ['001', '101', '111']);
  const named = parse((await quiz.open('/matrix.csv?names=yes')).html, { from: 2, bom: true });
  const marksOf = ({ name }) =>
    named
      .find(([label]) => label.startsWith(name))
      .slice(1)
      .join('');
  assert.deepEqual(students.map(marksOf), ['001', '101', '111']);
  assert.match((await quiz.open('/history')).text, /Downloaded the response matrix with names/);
});

test('the command says what it understood, and writes a matrix in which no cell is a formula', async () => {
  const [path, matrix] = ['named.csv', 'matrix.csv'].map((name) => join(folder, name));
  writeFileSync(path, 'student,item,correct\n=Ann,+q,1\n=Ann,r,0\nBo,r,1\n');
  const run = (...more) => itemwise(['analyze', path, '--dry-run', '--matrix', matrix, ...more]);
  assert.match((await run()).stdout, /^A row for each response: 2 students, 2 items \(\+q, r\)/);
  assert.equal(readFileSync(matrix, 'utf8'), "student,'+q,r\nS1,1,0\nS2,NA,1\n");
  assert.equal(JSON.parse((await run('--keep-ids', '--json')).stdout).understood.responses, 3);
  assert.equal(readFileSync(matrix, 'utf8'), "\uFEFFstudent,'+q,r\n'=Ann,1,0\nBo,NA,1\n");
});
