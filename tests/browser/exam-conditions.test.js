// Pages, the navigator and flags, in a frame that grows to fit and in one that does not.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { openChromium, screenshot } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { publishedQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium({ viewport: { width: 1280, height: 720 } });
after(() => browser.close());
const stack = await useStack({ worker: false });

async function sit(kind) {
  const lms = await stack.addLms(kind);
  const settings = { minutes: '30', accessCode: '4821', instructions: 'Closed book.' };
  const quiz = await publishedQuiz(lms, { questions: 12, settings });
  const page = await browser.newPage();
  await page.goto(lms.pageUrl(lms.sample.students[0], quiz.course, quiz.activity));
  const tool = page.frameLocator('#tool-frame');
  await tool.getByLabel('Access code').fill('4821');
  await screenshot(page, `conditions-${kind}-start`);
  await tool.getByRole('button', { name: 'Start the quiz' }).click();
  await tool.locator('#timer', { hasText: 'left' }).waitFor();
  return {
    ...{ page, tool },
    press: (name) => tool.getByRole('button', { name, exact: true }).click(),
    stored: () => Attempts.findOne({ institutionId: lms.institutionId }),
    inWindow: (selector) =>
      eventually(async () => {
        const { y, height } = await tool.locator(selector).boundingBox();
        assert.ok(y >= 0 && y + height <= 720, `${selector} is at ${y}`);
      }, 5000),
  };
}

test('offline, pages turn and flags are set; both outlive a reload, and no double click submits', async () => {
  const { page, tool, press, stored, inWindow } = await sit('canvas');
  assert.equal(await tool.locator('[data-question]:visible').count(), 10);
  await browser.setOffline(true);
  await tool.getByRole('radio', { name: 'right 2' }).check();
  await press('Flag question 3');
  await press('Next');
  await inWindow('[data-number="11"]');
  await tool.getByRole('radio', { name: 'right 11' }).check();
  await tool.getByRole('link', { name: '2 of 12 answered' }).waitFor();
  await browser.setOffline(false);
  await eventually(async () => assert.equal((await stored()).flagged.length, 1));
  await tool.getByText('All answers saved').waitFor();
  assert.equal(await tool.locator('#full-screen').isVisible(), false);

  const reloaded = page.waitForEvent('framenavigated');
  await tool.locator('body').evaluate(() => void setTimeout(() => location.reload()));
  await reloaded;
  await tool.locator('#timer', { hasText: 'left' }).waitFor();
  assert.equal(await tool.locator('[data-question]:visible').count(), 2);
  await tool.getByRole('button', { name: /^Question 3\s?, not answered, flagged$/ }).click();
  await inWindow('[data-number="3"]');
  await press('Finish…');
  await inWindow('#confirm-submit');
  assert.deepEqual(await tool.locator('#flagged li:visible').allInnerTexts(), ['Question 3']);
  await screenshot(page, 'conditions-summary');
  await tool.locator('#confirm-submit').dispatchEvent('click', { detail: 2 });
  assert.equal(await tool.locator('#submit-status').innerText(), '');
  await press('Submit');
  await tool.getByText('2 of 12 answered.').waitFor();
});

test("in a frame of fixed height the clock and navigator stay in sight, and the LMS's title is not repeated", async () => {
  const { page, tool, press, inWindow } = await sit('moodle');
  const titleWidth = async () => (await tool.locator('h1').boundingBox()).width;
  assert.equal(await titleWidth(), 1);
  await tool.getByRole('radio', { name: 'right 9' }).check();
  await inWindow('#timer');
  await inWindow('#navigator');
  await screenshot(page, 'conditions-moodle');
  await press('Full screen');
  await page.waitForFunction('document.fullscreenElement?.id === "tool-frame"');
  await press('Next');
  assert.ok((await titleWidth()) > 1);
  await press('Leave full screen');
  await page.waitForFunction('document.fullscreenElement === null');
});
