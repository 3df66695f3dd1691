import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KIND_NAMES } from '#itemwise/domain/kinds/index';
import { keyInWords } from '#itemwise/domain/question';
import { loadVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';
import { answerOf, editorOf, writeKind } from '../support/kind-forms.js';
import { addQuestions } from '../support/kinds.js';
import {
  all,
  assign,
  draftQuiz,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
  textOf,
  typedQuestion,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const [student, other, third] = lms.sample.students;

async function itemsOf({ id }) {
  const quiz = await Quizzes.findOne({ institutionId: lms.institutionId, id });
  return loadVersions(quiz, quiz.entries);
}
const gradesOf = async (quiz) =>
  (await quiz.open('/grades/export')).html
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',')[5])
    .filter(Boolean)
    .sort();
const reload = (page) => page.browser.open(page.url);

test('each kind is written through the editor, with its key and marks', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  for (const kind of KIND_NAMES) {
    const page = await writeKind(quiz, kind);
    assert.equal(page.status, 200, page.text);
  }
  const items = await itemsOf(quiz);
  assert.deepEqual(
    items.map(({ points }) => points),
    [1, 2, 1, 1, 1, 3, 2, 4],
  );
  const keys = items.map((item) => keyInWords(item));
  assert.match(keys.splice(3, 1)[0], /^[\d.]+ ± 1%$/);
  assert.deepEqual(keys, [
    'A or C',
    'A with B',
    '1437 m/s ± 1%',
    '“perigee”',
    '1: “neap”; 2: smaller; 3: 12.4 ± 0.1',
    '1: A; 2: B',
    'marked by hand',
  ]);

  const [paper, key] = [await quiz.open('/paper'), await quiz.open('/paper/key')];
  assert.equal(all(paper, '.asked').length, 8);
  assert.doesNotMatch(paper.text, /1437|perigee|neap|both bodies|\{\{|\[\[/);
  assert.match(key.text, /1437 m\/s.*perigee.*neap.*both bodies/s);
});

test('saving any kind untouched changes neither its words nor its key', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  const before = await addQuestions(lms, quiz);
  for (let n = 1; n <= before.length; n++) {
    const saved = await (await editorOf(quiz, n)).submit('#item');
    assert.equal(saved.status, 200, textOf(saved, '[role=alert]'));
  }
  const facts = ({ wordingId, body, key, points, feedback }) => ({
    wordingId,
    body,
    key,
    points,
    feedback,
  });
  const after = await itemsOf(quiz);
  assert.ok(after.every(({ version }) => version === 1));
  assert.deepEqual(after.map(facts), before.map(facts));
});

test('plain text stays as typed, and a faulty question is refused with all that was typed', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  const review = await writeKind(quiz, 'single', { stem: 'Is 2*3*4\nin __init__?' });
  assert.equal(
    review.document.querySelector('.stem').innerHTML.trim(),
    '<p>Is 2*3*4<br>\nin __init__?</p>',
  );
  assert.equal(textOf(await editorOf(quiz), '[name=stem]'), 'Is 2*3*4\nin __init__?');
  for (const [kind, fields, cause] of [
    ['single', { stem: 'What is \\(\\frac{1}{\\)?' }, /maths .* cannot be shown/],
    ['single', { answer: [] }, /Choose which option is right/],
    ['numeric', { value: '1,500' }, /could be 1500 or 1.5/],
    ['calculated', { formula: 'd / v' }, /Give “v” a range/],
    ['calculated', { constraints: 't > d' }, /Only 0 of 300 draws/],
    ['blanks', { stem: 'Only [[1]] and [[2]].' }, /Put \[\[3\]\] in the question/],
    ['matching', { match: ['Rising', '', 'Still'] }, /each prompt its match/],
  ]) {
    const refused = await writeKind(quiz, kind, { ...fields, explanation: 'Kept' });
    assert.match(textOf(refused, '[role=alert]'), cause);
    assert.equal(textOf(refused, '[name=explanation]'), 'Kept');
  }
  assert.equal((await itemsOf(quiz)).length, 1);
});

test('without scripts, options are added and draws previewed before saving', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  const longer = await (await quiz.open('/items/new')).submit('[name=more]', { stem: 'Kept?' });
  assert.equal(all(longer, '[name=option]').length, 5);
  const previewed = await writeKind(quiz, 'calculated', { stay: 'preview' });
  assert.equal(new Set(all(previewed, '#draws li').map((draw) => draw.textContent)).size, 5);
  assert.deepEqual(await itemsOf(quiz), []);
});

test('new words with a new key hide the explanation of the old key', async () => {
  const quiz = await publishedQuiz(lms, {
    questions: 1,
    settings: { key: 'on-submit', explanations: 'on-submit' },
  });
  const review = await (
    await editorOf(quiz)
  ).submit('#item', { stem: 'Not number 1?', answer: '1' });
  assert.match(review.text, /explanation was written for another key/);
  assert.doesNotMatch((await takeQuiz(lms, quiz, student, 0)).text, /Explanation 1/);
});

test('a key corrected after a typo reaches those who had the typo, and changes the paper’s code', async () => {
  const quiz = await publishedQuiz(lms, { questions: 1 });
  await takeQuiz(lms, quiz, student, 0);
  await (await editorOf(quiz)).submit('#item', { stem: `Mended: ${typedQuestion(1).stem}` });
  const code = textOf(await quiz.open('/paper'), '#code');
  const offered = await (await editorOf(quiz)).submit('#item', { answer: '1' });
  assert.match(textOf(offered, '#preview'), /1 grade up, 0 down/);
  await offered.submit('#apply');
  await takeQuiz(lms, quiz, other, 0);
  assert.deepEqual(await gradesOf(quiz), ['10', '10']);
  assert.notEqual(textOf(await quiz.open('/paper'), '#code'), code);

  const both = await regrade(quiz, 1, { accept: ['worse'], wording: 1 });
  assert.match(textOf(both, '#preview'), /0 grades up, 2 down/);
  assert.deepEqual(await gradesOf(quiz), ['0', '0']);
});

test('Apply does only what the preview showed', async () => {
  const quiz = await publishedQuiz(lms, { questions: 4 });
  await takeQuiz(lms, quiz, student, 4);
  const previewOf = async (n, word) => {
    const page = await quiz.open(`/regrade/${(await itemsOf(quiz))[n - 1].wordingId}`);
    const option = all(page, 'label.option').find((label) => label.textContent.includes(word));
    return page.submit('#propose', { accept: option.querySelector('input').getAttribute('value') });
  };
  const again = await (await previewOf(1, 'wrong')).submit('#apply', { neverLower: 'on' });
  assert.match(textOf(again, '[role=alert]'), /Nothing was applied/);
  assert.match(textOf(again, '#preview'), /no score is lowered.*0 down/s);
  await again.submit('#apply');
  assert.deepEqual(await gradesOf(quiz), ['10']);

  await takeQuiz(lms, quiz, other, 4);
  const harmless = await previewOf(2, 'right');
  assert.match(textOf(harmless, '#preview'), /0 down/);
  await regrade(quiz, 2, { rule: 'credit' });
  assert.equal((await harmless.submit('#apply')).status, 409);
});

test('wrong typed answers are grouped by how many gave them, and one click accepts one for all', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  await writeKind(quiz, 'text');
  quiz.activity = await assign(lms, quiz);
  for (const [person, typed] of [
    [student, 'Periapsis'],
    [other, ' periapsis'],
    [third, 'apogee'],
  ]) {
    const attempt = await startQuiz(lms, quiz, person);
    await attempt.submit('#attempt', answerOf(attempt, typed));
  }
  const page = await (await quiz.open('/grades')).follow('[data-regrade]');
  const rows = (shown) =>
    all(shown, '#wrong-answers tbody tr').map(
      ({ children }) => `${children[0].textContent} ${children[1].textContent}`,
    );
  assert.deepEqual(rows(page), ['periapsis 2', 'apogee 1']);
  assert.deepEqual(rows(await page.submit('#wrong-answers form')), ['apogee 1']);
  assert.deepEqual(await gradesOf(quiz), ['0', '10', '10']);
});

test('a wider tolerance reaches those who answered through a regrade, which can be undone', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  await writeKind(quiz, 'numeric');
  quiz.activity = await assign(lms, quiz);
  const attempt = await startQuiz(lms, quiz, student);
  await attempt.submit('#attempt', answerOf(attempt, '1,5e3'));
  const offered = await (await editorOf(quiz)).submit('#item', { tolerance: '5%' });
  assert.doesNotMatch(offered.url, /1437/);
  assert.deepEqual(await gradesOf(quiz), ['0']);
  await offered.submit('#apply');
  assert.deepEqual(await gradesOf(quiz), ['10']);
  await (await reload(offered)).submit('form[action$=undo]');
  assert.deepEqual(await gradesOf(quiz), ['0']);
});

test('sections draw from their own pools in the order and with the marks given', async () => {
  const quiz = await publishedQuiz(lms, { questions: 4 });
  const ids = (await itemsOf(quiz)).map(({ itemId }) => itemId);
  const two = await (await quiz.open('/arrange')).submit('#add-section');
  const second = all(two, '[name^=title-]')[1].getAttribute('name').slice('title-'.length);
  const stale = await quiz.open('/arrange');
  await two.submit('#arrange', {
    [`section-${ids[0]}`]: second,
    [`section-${ids[1]}`]: second,
    [`draw-${second}`]: '1',
    [`place-${ids[3]}`]: '1',
    [`points-${ids[3]}`]: '3',
  });
  const stems = all(await startQuiz(lms, quiz, student), '.stem')
    .map((stem) => stem.textContent.at(-2))
    .join('');
  assert.match(stems, /^43[12]$/);
  await takeQuiz(lms, quiz, other, (n) => (n === 4 ? 'right' : 'wrong'));
  assert.deepEqual(await gradesOf(quiz), ['6']);
  assert.equal((await stale.submit('#arrange')).status, 409);
});

test('questions that share a scenario stay together, show it once, and change with it', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  await writeKind(quiz, 'numeric', { stimulus: 'A lake is 20 m deep.' });
  await writeKind(quiz, 'essay');
  const [{ stimulus }] = await itemsOf(quiz);
  await writeKind(quiz, 'text', { shared: stimulus.id });
  await (await editorOf(quiz, 2)).submit('#item', { stimulus: 'A lake is 30 m deep.' });
  const items = await itemsOf(quiz);
  assert.deepEqual(
    items.map((item) => [item.kind, item.stimulus?.text.slice(10, 12)]),
    [
      ['numeric', '30'],
      ['text', '30'],
      ['essay', undefined],
    ],
  );
  assert.equal(all(await quiz.open('/preview'), '.stimulus').length, 1);
});
