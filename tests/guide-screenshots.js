// Follows the guides on the sample course, and saves the docs' pictures.
import { fileURLToPath } from 'node:url';
import { openChromium } from './support/chromium.js';
import { startStack } from './support/stack.js';

const stack = await startStack();
const browser = await openChromium({ viewport: { width: 1280, height: 1400 } });
try {
  const lms = await stack.addLms('canvas');
  const { course, instructor, students } = lms.sample;
  const page = await browser.newPage();
  const tool = page.frameLocator('#tool-frame');
  const press = (name) => tool.getByRole('button', { name, exact: true }).click();
  const follow = (name) => tool.getByRole('link', { name, exact: true }).click();

  async function save(file, height) {
    await page.mouse.move(0, 0);
    // The frame grows to fit just after it loads.
    await page.waitForTimeout(1000);
    await page.evaluate('scrollTo(0, 0)');
    const clip = { ...(await tool.locator('main').boundingBox()), height };
    const path = fileURLToPath(new URL(`../docs/${file}`, import.meta.url));
    await page.screenshot({ path, clip });
  }

  await page.goto(lms.pageUrl(instructor, course));
  await page.getByRole('link', { name: /^Add/ }).first().click();
  await follow('New quiz');
  const [consent] = await Promise.all([
    browser.waitForEvent('page'),
    tool.locator('#connect').click(),
  ]);
  await consent.click('#authorize');
  await press('Untick all');
  await tool.getByRole('checkbox', { name: /Plate tectonics/ }).check();
  await tool.getByLabel('Title').fill('Plate tectonics');
  await press('Write questions');
  await tool.locator('#approve-all').waitFor();
  await press('Approve question 1');
  await tool.locator('#tally', { hasText: '1 of' }).waitFor();
  await save('guides/review.png', 780);

  await follow('Settings');
  await tool.getByLabel('Time limit').fill('20');
  await tool.getByLabel('Questions to a page').fill('1');
  await press('Save settings');
  await follow('Questions');
  await press('Approve all and publish');
  await press('Publish');
  await tool.locator('#save-and-publish').click();
  await tool.locator('#students-done').waitFor();

  const activity = course.activities.at(-1);
  await page.goto(lms.pageUrl(students[0], course, activity));
  await press('Start the quiz');
  await tool.locator('#timer', { hasText: 'left' }).waitFor();
  for (const number of [1, 2, 3]) {
    await tool.locator(`[data-number="${number}"]`).getByRole('radio').first().check();
    if (number === 2) await press('Flag question 2');
    if (number < 3) await press('Next');
  }
  await tool.getByText('All answers saved').waitFor();
  await save('guides/attempt.png', 490);

  // The simulated class follows the key, so a wrong one can only be set after it has answered.
  await lms.simulateClass(activity);
  await page.goto(lms.pageUrl(instructor, course, activity));
  await follow('Grades');
  await tool.locator('a[href*="/regrade/"]').first().click();
  const key = await tool.locator('[name=accept]:checked').getAttribute('value');
  await tool.locator(`[name=accept]:not([value="${key}"])`).first().check();
  await tool.locator(`[name=accept][value="${key}"]`).uncheck();
  await press('Preview');
  await press('Apply this regrade');
  await follow('Report');
  await press('Recalibrate now');
  await tool.getByText('Preview the regrade').waitFor();
  await save('report.png', 640);
} finally {
  await browser.close();
  await stack.close();
}
