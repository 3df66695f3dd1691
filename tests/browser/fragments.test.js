import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openChromium } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { assign, draftQuiz } from '../support/quiz.js';
import { sitByAbility } from '../support/simulated-answers.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium();
after(() => browser.close());
const stack = await useStack();

test("a link to a place on the page brings it into the window, through Canvas's frame", async () => {
  const lms = await stack.addLms('canvas');
  const quiz = await draftQuiz(lms, { questions: 8 });
  quiz.activity = await assign(lms, quiz);
  await sitByAbility(lms, quiz, lms.sample.students.slice(0, 30), () => 2);

  const page = await browser.newPage();
  const tool = page.frameLocator('#tool-frame');
  const follow = (name) => tool.getByRole('link', { name, exact: true }).click();
  const comesIntoView = (selector) =>
    eventually(async () => {
      const { y, height } = await tool.locator(selector).last().boundingBox();
      assert.ok(y > -1 && y + height < page.viewportSize().height + 1, `${selector} is at ${y}`);
    });
  await page.goto(lms.pageUrl(quiz.person, quiz.course, quiz.activity));
  await follow('Grades');
  await follow('Regrade a question');
  await comesIntoView('#regrade');

  await follow('Questions');
  await follow('Edit question 8');
  await tool.getByRole('button', { name: 'Save', exact: true }).last().click();
  await comesIntoView('article[data-item]');
});
