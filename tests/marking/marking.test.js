import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChromium, screenshot } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { answerOf, writeKind } from '../support/kind-forms.js';
import {
  all,
  assign,
  draftQuiz,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const lms = await stack.addLms('canvas');
const students = lms.sample.students.slice(0, 3);
const reload = (page) => page.browser.open(page.url);
const firstAnswer = async (quiz) => (await quiz.open('/marking')).follow('[data-item] a');

/** Student `n` writes "Essay n". */
async function essayQuiz() {
  const quiz = await draftQuiz(lms, { questions: 0, settings: { key: 'on-submit' } });
  await writeKind(quiz, 'essay');
  quiz.activity = await assign(lms, quiz);
  const results = [];
  for (const [n, student] of students.entries()) {
    const attempt = await startQuiz(lms, quiz, student);
    results.push(
      await attempt.submit('#attempt', answerOf(attempt, `Essay ${n}\n<b>in two lines</b>`)),
    );
  }
  return { quiz, results };
}
const writerOf = (page) => Number(/Essay (\d)/.exec(page.text)[1]);

test('essays are marked one after another without names, and each mark reaches its own student', async () => {
  const { quiz, results } = await essayQuiz();
  assert.match(textOf(await quiz.open('/marking'), '#to-mark'), /3 answers/);
  const landing = () =>
    lms.launch({ person: lms.sample.instructor, course: quiz.course, activity: quiz.activity });
  await eventually(async () => assert.match(textOf(await landing(), '#to-mark'), /3 grades/));
  let page = await firstAnswer(quiz);
  assert.deepEqual(all(page, 'nav .badge'), []);
  assert.doesNotMatch(page.html, new RegExp(students.map(({ name }) => name).join('|')));
  assert.match(page.text, /<b>in two lines<\/b>.*Names both bodies/);
  assert.match((await page.follow('#names')).text, new RegExp(students[writerOf(page)].name));
  assert.match(
    textOf(await page.submit('#mark', { marks: '5' }), '[role=alert]'),
    /at most 4 marks/,
  );

  page = await page.submit('#mark', {
    marks: String(writerOf(page) + 1),
    comment: 'Name the sun.',
  });
  while (page.document.querySelector('#mark')) {
    assert.deepEqual(
      all(page, '[name=reuse]').map((box) => box.getAttribute('value')),
      ['Name the sun.'],
    );
    page = await page.submit('#mark', {
      marks: String(writerOf(page) + 1),
      reuse: 'Name the sun.',
    });
  }
  assert.match(textOf(page, '#to-mark'), /Nothing waits/);
  await eventually(() =>
    assert.deepEqual(
      students.map((one) => lms.grade(quiz.activity, one)?.score),
      [2.5, 5, 7.5],
    ),
  );
  assert.deepEqual(all(await landing(), '#to-mark'), []);
  assert.match((await reload(results[1])).text, /2 of 4 marks.*Name the sun/);
  assert.match((await quiz.open('/history')).text, /Marked question 1 of attempt 1 by hand/);
});

test('a report says how many answers had not been marked', async () => {
  const { quiz } = await essayQuiz();
  await (await firstAnswer(quiz)).submit('#mark', { marks: '4' });
  await quiz.post('/report/recalibrate');
  await eventually(async () =>
    assert.match((await quiz.open('/report')).text, /leave out 2 answers that had not been marked/),
  );
});

test('a second marker is told of the first one’s mark, and keeps their comment', async () => {
  const { quiz } = await essayQuiz();
  const [one, other] = [await firstAnswer(quiz), await firstAnswer(quiz)];
  await one.submit('#mark', { marks: '4' });
  const refused = await other.submit('#mark', { marks: '1', comment: 'Thin.' });
  assert.match(textOf(refused, '[role=alert]'), /the mark is now 4/);
  assert.equal(textOf(refused, '[name=comment]'), 'Thin.');
});

test('a mark by hand on a keyed answer outlasts a new key, and can be taken back', async () => {
  const quiz = await publishedQuiz(lms, { questions: 1 });
  await takeQuiz(lms, quiz, students[0], 0);
  const graded = (score) =>
    eventually(() => assert.equal(lms.grade(quiz.activity, students[0])?.score, score));
  const studentPage = await (
    await quiz.open('/grades')
  ).follow(`[data-student="${students[0].sub}"] a`);
  await (await studentPage.follow('article a[href*=marking]')).submit('#mark', { marks: '0.5' });
  await regrade(quiz, 1, { accept: ['worse'] });
  await graded(5);
  await (await firstAnswer(quiz)).submit('#mark', { marks: '' });
  await graded(0);
});

test('marking works by keyboard on a phone', async (t) => {
  const { quiz } = await essayQuiz();
  const browser = await openChromium({ viewport: { width: 320, height: 640 } });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${quiz.base}/quizzes/${quiz.id}/marking`);
  await screenshot(page, 'marking-list');
  await page.getByRole('link', { name: 'Mark 3' }).press('Enter');
  await page.getByLabel('Comment').fill('Say why they line up.');
  await page.getByLabel('Mark, out of 4').pressSequentially('3');
  await page.keyboard.press('Enter');
  await page.getByText('2 still to mark').waitFor();
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 320);
  await screenshot(page, 'marking-answer');
});
