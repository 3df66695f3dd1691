import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openChromium, screenshot } from '../support/chromium.js';
import { addQuestions } from '../support/kinds.js';
import { all, draftQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium();
after(() => browser.close());
const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');

test('the editor previews as you type, and adds options without losing the place', async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  const page = await browser.newPage();
  await page.goto(`${quiz.base}/quizzes/${quiz.id}/items/new`);
  await page.getByLabel('Question Put maths').fill('Is 2*3*4 equal to \\(4!\\)?');
  for (const [at, letter] of [...'ABCD'].entries())
    await page.getByLabel(`Option ${letter}`, { exact: true }).fill(`__${at}__`);
  await page.getByRole('button', { name: 'Add an option' }).press('Enter');
  await page.locator('[aria-label="Option E"]:focus').waitFor();
  await page.keyboard.type('Yes');
  await page.getByLabel('Option E is right').press('Space');
  const preview = page.locator('#live-preview');
  await preview.locator('.option.good', { hasText: 'Yes' }).waitFor();
  assert.match(await preview.innerText(), /Is 2\*3\*4 equal.*__0__/s);
  assert.equal(await preview.locator('math').count(), 1);
  await screenshot(page, 'editor-single');
  await page.getByRole('button', { name: 'Save' }).press('Enter');
  await page.locator('[data-item] .option.good', { hasText: 'Yes' }).waitFor();
});

test("each kind's editor, and the pages that list the kinds, fit a phone", async () => {
  const quiz = await draftQuiz(lms, { questions: 0 });
  await addQuestions(lms, quiz);
  const editors = all(await quiz.open(), '[data-item]').map(
    (card) => `/items/${card.getAttribute('data-item')}`,
  );
  const page = await browser.newPage();
  for (const [at, path] of [...editors, '', '/arrange', '/paper', '/paper/key'].entries()) {
    await page.setViewportSize({ width: 1100, height: 800 });
    await page.goto(`${quiz.base}/quizzes/${quiz.id}${path}`);
    await screenshot(page, `kinds-${at}`);
    await page.setViewportSize({ width: 320, height: 640 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, path);
    await screenshot(page, `kinds-${at}-phone`);
  }
});
