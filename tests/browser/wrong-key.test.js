import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { queueDueNights } from '#itemwise/workflows/operations/nightly';
import { openChromium, screenshot } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { assign, draftQuiz, typedQuestion } from '../support/quiz.js';
import { sitByAbility } from '../support/simulated-answers.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium();
after(() => browser.close());
const stack = await useStack();
const nightAfter = (days) => queueDueNights(new Date(Date.now() + days * 24 * 3600_000));

test('a planted wrong key is found overnight, and following the advice corrects the gradebook and the report', async () => {
  const lms = await stack.addLms('canvas');
  const quiz = await draftQuiz(lms, { questions: 9 });
  await quiz.post('/items/new', { ...typedQuestion(10), answer: '1' });
  quiz.activity = await assign(lms, quiz);
  const { students } = lms.sample;
  const sheets = await sitByAbility(lms, quiz, students, (n) => (n === 10 ? 1.2 : 2));
  await nightAfter(1);
  await eventually(async () => assert.match((await quiz.open('/report')).text, /key looks wrong/));

  const page = await browser.newPage();
  const tool = page.frameLocator('#tool-frame');
  await page.goto(lms.pageUrl(quiz.person, quiz.course, quiz.activity));
  assert.match(
    await tool.locator('#news').innerText(),
    /First report, on 60 students.*Question 10’s key looks wrong/s,
  );
  await screenshot(page, 'wrong-key-1-news');
  await tool.locator('#news a').click();
  await tool.locator('#advice').waitFor();
  await screenshot(page, 'wrong-key-2-report');
  await tool.locator('#advice [data-kind=wrong-key] a.button').click();
  await tool.locator('#preview').waitFor();
  await screenshot(page, 'wrong-key-3-preview');
  await tool.getByRole('button', { name: 'Apply this regrade' }).click();

  const deserved = sheets.map(
    (words) => [...words.values()].filter((word) => word === 'right').length,
  );
  await eventually(() =>
    assert.deepEqual(
      students.map((student) => lms.grade(quiz.activity, student)?.score),
      deserved,
    ),
  );
  await nightAfter(2);
  await eventually(async () => {
    const { text } = await quiz.open('/report');
    assert.match(text, /Reliability went from/);
    assert.doesNotMatch(text, /key looks wrong/);
  });
});
