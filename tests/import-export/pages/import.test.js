import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Images } from '#itemwise/store/images';
import { ItemVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';
import { MOODLE_BANK, postFile, uploadBank } from '../../support/bank-files.js';
import { all, baseOf, draftQuiz, textOf, typedQuestion } from '../../support/quiz.js';
import { useStack } from '../../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');
const owned = { institutionId: lms.institutionId };

/** A teacher's first page in a course of their own. */
async function newCourse() {
  const [course, person] = [lms.addCourse(), lms.addPerson({ name: 'Sample Teacher' })];
  lms.enrol(course, person, 'teacher');
  return { course, person, home: await lms.launch({ person, course }) };
}

const jsonl = (items) => items.map((item) => JSON.stringify(item)).join('\n');
const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `q${n}`,
    stem: `What follows ${n}?`,
    options: [`${n + 1}`, `${n + 2}`],
    answer: 0,
  }));
const countsOn = (page) =>
  Object.fromEntries(
    all(page, '#counts div').map((fact) => [...fact.children].map((part) => part.textContent)),
  );
const bankOf = (home, query = '') => home.browser.open(`${baseOf(home)}/bank${query}`);
const keysOn = (bank) =>
  all(bank, 'li:has(> .badge.good)').map((option) =>
    option.querySelector('div').textContent.trim(),
  );

test('the preview names what is left out, and the quiz gets the rest with feedback and checks', async () => {
  const { home } = await newCourse();
  const preview = await uploadBank(home);
  assert.deepEqual(countsOn(preview), { Understood: '3', 'Left out': '1', Images: '2' });
  assert.match(textOf(preview, '#left-out'), /Field trip.*drag and drop markers/is);
  assert.match((await bankOf(home)).text, /No questions yet/);

  const review = await preview.submit('#import', { title: 'Rocks' });
  assert.match(review.text, /0 of 3 approved/);
  const [strata] = all(review, 'article[data-item]').map((card) => card.textContent);
  for (const words of [
    'Written by an instructor',
    'laid down first',
    'Layers pile up',
    'came last',
    '“None of the above” does not',
  ])
    assert.ok(strata.includes(words), words);
  assert.equal(await Images.countDocuments({ ...owned, inUse: true }), 2);
  assert.equal(all(await bankOf(home, '?words=flat'), '[data-item]').length, 1);
  for (const word of ['image', 'png', (await Images.findOne(owned)).name.slice(20, 30)])
    assert.equal(all(await bankOf(home, `?words=${word}`), '[data-item]').length, 0, word);
});

test('a double submit makes one quiz, and the same file again adds nothing', async () => {
  const { home } = await newCourse();
  const itemCount = async () => (await ItemVersions.distinct('itemId', owned)).length;
  const before = await itemCount();
  const preview = await uploadBank(home);
  const submit = () => preview.submit('#import', { title: 'Twice' });
  const pages = [...(await Promise.all([submit(), submit()])), await submit()];
  assert.deepEqual(
    pages.map(({ status }) => status),
    [200, 200, 200],
  );
  const quizzes = await Quizzes.find({ ...owned, title: 'Twice' });
  assert.deepEqual(
    quizzes.map(({ entries }) => entries.length),
    [3],
  );

  const again = await uploadBank(home, 'renamed.xml');
  assert.equal(countsOn(again)['Already in the bank'], '3');
  await again.submit('#import', { into: 'bank' });
  assert.match((await again.submit('#import', { into: quizzes[0].id })).text, /0 of 3 approved/);
  assert.equal(await itemCount(), before + 3);
});

test('a corrected file updates its questions, and an old one undoes no edit or removal', async () => {
  const { home, course, person } = await newCourse();
  const quiz = await draftQuiz(lms, { course, person, questions: 0 });
  const items = numbered(3);
  const importing = async (file, into) =>
    (await uploadBank(home, 'a.jsonl', jsonl(file))).submit('#import', { into });
  const [, edited, removed] = all(await importing(items, quiz.id), '[data-item]').map((card) =>
    card.getAttribute('data-item'),
  );
  await quiz.post(`/items/${edited}`, { ...typedQuestion(7), version: 2 });
  await quiz.post(`/items/${removed}/reject`);

  const corrected = [{ ...items[0], answer: 1 }, ...items.slice(1)];
  const preview = await uploadBank(home, 'a.jsonl', jsonl(corrected));
  assert.deepEqual(
    all(preview, '[data-status]').map((card) => card.getAttribute('data-status')),
    ['changed', 'edited', 'new'],
  );
  assert.match((await importing(corrected, quiz.id)).text, /already had 1 in another version/);
  assert.deepEqual(keysOn(await importing(corrected, 'bank')).sort(), ['2', '3', 'right 7']);
});

test("a question from the bank is checked beside the quiz that it joins, and against the course's files", async () => {
  const { home, course, person } = await newCourse();
  const quiz = await draftQuiz(lms, { course, person, questions: 1 });
  const mud = {
    id: 'mud',
    stem: 'Which rock forms from mud?',
    options: ['basalt', 'shale'],
    answer: 1,
  };
  const twin = {
    id: 'twin',
    stem: 'Question number 1?',
    options: ['right 1', 'wrong 1', 'none of the above'],
    answer: 0,
  };
  const bank = await (
    await uploadBank(home, 'a.jsonl', jsonl([mud, twin]))
  ).submit('#import', { into: 'bank' });
  assert.match(bank.text, /“None of the above” does not/);

  await postFile(
    home,
    `${baseOf(home)}/materials/upload`,
    'notes.md',
    'Shale is the rock that forms from mud.',
  );
  const picker = await bankOf(home, `?quiz=${quiz.id}`);
  const review = await picker.submit('#reuse', {
    item: all(picker, '[name=item]').map((box) => box.getAttribute('value')),
  });
  assert.match(review.text, /materials points to the key.*nearly the same as question 1/s);
});

test('a question repeated in the file is named, above all when its keys differ', async () => {
  const [item] = numbered(1);
  const preview = await uploadBank(
    (await newCourse()).home,
    'a.jsonl',
    jsonl([item, { ...item, id: 'twin', answer: 1 }]),
  );
  assert.match(textOf(preview, '#left-out'), /twin.*repeats “q0” with another key/s);
});

test("more than a quiz holds goes to the bank, in the file's order", async () => {
  const { home } = await newCourse();
  const preview = await uploadBank(home, 'a.jsonl', jsonl(numbered(1000)));
  assert.match((await preview.follow('[rel=next]')).text, /What follows 50\?/);
  const refused = await preview.submit('#import', { into: 'new', title: 'Too long' });
  assert.match(textOf(refused, '[role=alert]'), /at most 200/);
  assert.equal(await Quizzes.exists({ ...owned, title: 'Too long' }), null);
  const bank = await preview.submit('#import');
  assert.deepEqual(keysOn(await bank.submit('#next')).slice(0, 3), ['26', '27', '28']);
});

test("a bad file is refused with its cause, and an upload is its course's alone", async () => {
  const { home } = await newCourse();
  const refused = await uploadBank(home, 'cut.xml', MOODLE_BANK.slice(0, 300));
  assert.equal(refused.status, 422);
  assert.match(textOf(refused, '[role=alert]'), /cut\.xml/);

  const { url } = await uploadBank(home);
  const other = (await newCourse()).home;
  assert.equal((await other.browser.open(url.replace(baseOf(home), baseOf(other)))).status, 404);
});

test('undoing an import spares a typed question, and the file can be imported again', async () => {
  const { home, course, person } = await newCourse();
  const own = await draftQuiz(lms, { course, person, questions: 0 });
  await own.post('/items/new', { stem: 'What follows 0?', option: ['1', '2'], answer: 0 });
  const upload = (count) => uploadBank(home, 'a.jsonl', jsonl(numbered(count)));
  await (await upload(3)).submit('#import', { into: 'bank' });
  const bank = await (await upload(2)).submit('#undo-import form');
  assert.deepEqual(keysOn(bank).sort(), ['1', '3']);
  assert.equal(textOf(bank, '#rejected'), undefined);
  const again = await (await upload(2)).submit('#import', { into: 'bank' });
  assert.deepEqual(keysOn(again).sort(), ['1', '2', '3']);
});
