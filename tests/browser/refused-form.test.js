import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openChromium } from '../support/chromium.js';
import { draftQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium({ slowMo: 0 });
after(() => browser.close());
const stack = await useStack({ worker: false });

test('reloading a refused form opens its page, and does not send it again', async () => {
  const quiz = await draftQuiz(await stack.addLms('canvas'), { questions: 0 });
  const page = await browser.newPage();
  await page.goto(`${quiz.base}/quizzes/${quiz.id}/settings`);
  await quiz.set({ minutes: '45' });
  await page.fill('[name=title]', 'Mine');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('the time limit (now 45 minutes)').waitFor();
  await page.waitForLoadState();
  assert.equal(await page.inputValue('[name=title]'), 'Mine');
  assert.equal(await page.inputValue('[name=minutes]'), '45');
  assert.equal((await page.reload()).request().method(), 'GET');
});
