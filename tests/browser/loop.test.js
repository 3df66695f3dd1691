// The whole loop as a newcomer meets it: the real command, the sandbox, Chromium without third-party cookies.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { freePort } from '#itemwise/plumbing/ports';
import { openChromium, screenshot } from '../support/chromium.js';
import { scratchFolder } from '../support/cli.js';
import { startItemwise } from '../support/command-process.js';
import { eventually } from '../support/eventually.js';

const env = { ITEMWISE_DATA: scratchFolder(), PORT: String(await freePort()) };
const EDITED = 'Edited by the instructor: which term fits <b>best</b>?';
let itemwise, browser, page, tool, assignment;
/** The text of each question's key, in the quiz's order. */
let keys;

before(async () => {
  itemwise = await startItemwise(['start'], env);
  browser = await openChromium();
  page = await browser.newPage();
  tool = page.frameLocator('#tool-frame');
});
after(async () => {
  await browser?.close();
  await itemwise?.stop();
});

const viewAs = (who) =>
  page
    .getByRole('navigation', { name: 'View as' })
    .getByRole('link', { name: who })
    .first()
    .click();

async function firstStudentsGrade() {
  await page.goto(assignment);
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Grade' }).click();
  return page.getByRole('textbox', { name: 'Sample Student 01' }).inputValue();
}

test('the instructor launches in a cross-site frame that gets no third-party cookie', async () => {
  await page.goto(itemwise.address);
  await page.click('#open-tool');
  await tool.getByText('every kind of question').waitFor();
  await screenshot(page, 'loop-01-empty');
  const kept = await tool.locator('body').evaluate(() => {
    document.cookie = 'probe=1; SameSite=None; Secure';
    return document.cookie.includes('probe');
  });
  assert.equal(kept, false);
});

test('picks files pulled from the LMS, and a background job writes ten questions', async () => {
  await tool.locator('#new-quiz').click();
  await screenshot(page, 'loop-02-connect');
  const [consent] = await Promise.all([
    browser.waitForEvent('page'),
    tool.locator('#connect').click(),
  ]);
  await consent.click('#authorize');
  await tool.locator('[name=material]:checked').first().waitFor();
  assert.equal(await tool.getByRole('checkbox', { name: /key/i }).isChecked(), false);
  await tool.getByLabel('Title').fill('Rocks and plates');
  await screenshot(page, 'loop-03-pick');
  await tool.locator('#write-questions').click();
  await tool.locator('#writing progress').waitFor();
  await screenshot(page, 'loop-04-writing');
  await tool.locator('#approve-all').waitFor();
  assert.equal(await tool.locator('[data-item] .source mark').count(), 10);
  await screenshot(page, 'loop-05-review');
});

test('edits, approves and publishes by Deep Linking', async () => {
  await tool.getByRole('link', { name: 'Edit question 1', exact: true }).click();
  await screenshot(page, 'loop-06-edit');
  await tool.locator('[name=stem]').fill(EDITED);
  await tool.getByRole('button', { name: 'Save' }).click();
  await tool.locator('#approve-all').click();
  await tool.getByText('10 of 10 approved').waitFor();
  keys = await tool.locator('.option.good > div').allInnerTexts();

  await page.goto(itemwise.address);
  await page.getByRole('link', { name: /^Add/ }).click();
  const useQuiz = tool
    .getByRole('row', { name: 'Rocks and plates' })
    .getByRole('button', { name: 'Use this quiz' });
  await useQuiz.waitFor();
  await screenshot(page, 'loop-07-picker');
  await useQuiz.click();
  await tool.getByRole('radio', { name: 'After I close the quiz myself' }).check();
  await tool.getByRole('button', { name: 'Publish', exact: true }).click();
  await tool.locator('#save-and-publish').click();
  await tool.locator('#students-done').waitFor();
  assignment = page.url();
  await screenshot(page, 'loop-08-assignment');
});

test('a student gets seven right, and the gradebook holds that score', async () => {
  await viewAs('Student');
  await tool.getByRole('button', { name: 'Start the quiz' }).click();
  await tool.getByText(EDITED).waitFor();
  for (const [at, question] of (await tool.locator('[data-question]').all()).entries()) {
    const options = await question.locator('label').allInnerTexts();
    await question
      .getByRole('radio')
      .nth(options.findIndex((text) => (text.trim() === keys[at]) === at < 7))
      .check();
    await question.getByText('Saved', { exact: true }).waitFor();
  }
  await screenshot(page, 'loop-09-taking');
  await tool.locator('#submit-attempt').click();
  await tool.locator('#confirm-submit').click();
  assert.equal(await tool.locator('#score').innerText(), '7 out of 10');
  await screenshot(page, 'loop-10-result');
  await eventually(async () => assert.equal(await firstStudentsGrade(), '7'));
});

test('the simulated class takes it, and every grade is read back from the gradebook', async () => {
  await page.goto(assignment);
  await page.click('#simulate-class');
  await page.locator('#class-finished').waitFor({ timeout: 180_000 });
  await page.goto(assignment);
  await tool.getByRole('link', { name: 'Grades' }).click();
  await tool.locator('[data-count=delivered]', { hasText: '60' }).waitFor();
  await screenshot(page, 'loop-11-grades');
});

test('"Recalibrate now" gives reliability, the information curve and each item', async () => {
  await tool.getByRole('link', { name: 'Report' }).click();
  await tool.locator('#recalibrate').click();
  await tool.locator('#information svg').first().waitFor({ timeout: 180_000 });
  const reliability = Number(await tool.locator('#reliability').getAttribute('data-value'));
  assert.ok(reliability > 0.3 && reliability < 0.95, `reliability ${reliability}`);
  assert.equal(await tool.locator('#questions [data-item]').count(), 10);
  await screenshot(page, 'loop-12-report');
});

test('the admin sees those items across courses, and no student', async () => {
  await page.goto(itemwise.address);
  await page.getByRole('link', { name: 'items across courses' }).click();
  await tool.getByText('Rocks and plates').first().waitFor();
  assert.doesNotMatch(await tool.locator('body').innerText(), /Sample Student/);
  await screenshot(page, 'loop-13-admin');
});

test('Ctrl-C stops everything, and a restart finds the data', async () => {
  const mongod = Number(readFileSync(join(env.ITEMWISE_DATA, 'mongodb', 'mongod.lock'), 'utf8'));
  assert.equal(await itemwise.stop('SIGINT'), 0);
  for (const pid of [mongod, -itemwise.child.pid]) {
    await eventually(() => assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' }), 5000);
  }
  itemwise = await startItemwise(['start'], env);
  assert.equal(await firstStudentsGrade(), '7');
  await page.goto(assignment);
  assert.equal(await tool.locator('#students-done').innerText(), '60');
});
