import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { all, baseOf, publishedQuiz, takeQuiz, textOf, typedQuestion } from '../support/quiz.js';
import { simulateChoices } from './analysis/classes.js';
import { eventually } from '../support/eventually.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const WORDS = ['right', 'wrong', 'worse', 'worst'];
const STUDENTS = 30;
let lms, quiz;

async function recalibrated() {
  const waiting = await (await quiz.open('/report')).submit('#recalibrate');
  assert.ok(waiting.document.querySelector('#calibrating[data-refresh]'));
  return eventually(async () => {
    const page = await quiz.open('/report');
    assert.ok(!page.document.querySelector('#calibrating'));
    return page;
  });
}

const reliabilityOn = (page) =>
  Number(page.document.querySelector('#reliability').getAttribute('data-value'));

before(async () => {
  lms = await stack.addLms('canvas');
  quiz = await publishedQuiz(lms, { questions: 8 });
  await quiz.post('/items/new', {
    ...typedQuestion(9),
    stem: '=<img src=x> number 9?',
    answer: '2',
  });
});

test('before anyone has answered, the pages say what comes next', async () => {
  assert.match((await quiz.open('/report')).text, /No student has submitted this quiz yet/);
  assert.equal((await quiz.open('/report.csv')).status, 404);
  const admin = await lms.launch({ person: lms.sample.admin, placement: 'account_navigation' });
  assert.match(admin.text, /No reports yet/);
});

test('advice on a wrong key leads to the regrade, and the next report is the better for it', async () => {
  const choices = simulateChoices(2, { students: STUDENTS, items: 9 });
  for (const [at, chosen] of choices.entries()) {
    await takeQuiz(lms, quiz, lms.sample.students[at], (n) => WORDS[chosen[n - 1]]);
  }
  const report = await recalibrated();
  assert.match(textOf(report, '#advice li'), /^Question 9’s key looks wrong: \d+ of 30 chose A/);
  assert.equal(all(report, '#questions [data-item]').length, 9);
  assert.equal(all(report, 'main img, main style').length, 0);
  assert.ok(all(report, 'figure svg').every((svg) => svg.getAttribute('aria-label').length > 20));

  const rows = parse((await quiz.open('/report.csv')).html, { bom: true, columns: true });
  assert.equal(rows[8].stem, "'=<img src=x> number 9?");
  assert.ok(Math.abs(rows[0].quiz_reliability - reliabilityOn(report)) < 1e-6);

  const preview = await report.follow('#advice li[data-kind="wrong-key"] a.button');
  await preview.submit('#apply');
  assert.match(textOf(await quiz.open('/report'), '#advice li'), /Regraded$/);
  const corrected = await recalibrated();
  assert.equal(all(corrected, '[data-kind="wrong-key"]').length, 0);
  const [was, now] = [report, corrected].map(reliabilityOn);
  assert.ok(now > was, `from ${was} to ${now}`);
});

test('only granted admins see reports across courses, and no student is in them', async () => {
  const home = await lms.launch({ person: lms.sample.admin, placement: 'account_navigation' });
  const paths = ['/admin', '/admin/quizzes', '/admin/comparison', '/admin/questions.csv'];
  const teacher = await quiz.open();
  for (const path of paths) {
    assert.equal((await teacher.browser.open(quiz.base + path)).status, 403);
    await eventually(async () => {
      const { html } = await home.browser.open(baseOf(home) + path);
      assert.match(html, /Typed quiz|Baker/);
      assert.doesNotMatch(html, /Sample Student/);
    });
  }
  const elsewhere = await stack.addLms('canvas');
  const other = await elsewhere.launch({
    person: elsewhere.sample.admin,
    placement: 'account_navigation',
  });
  assert.match(other.text, /No reports yet/);
});
