// The bank and its objectives in Chromium, in the states that the walk over the routes does not reach.
/* global document, window */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { uploadBank } from '../support/bank-files.js';
import { openChromium, screenshot } from '../support/chromium.js';
import { addQuestions } from '../support/kinds.js';
import { baseOf, draftQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium();
after(() => browser.close());
const stack = await useStack();
const lms = await stack.addLms('moodle');
const quiz = await draftQuiz(lms, { questions: 0 });
await addQuestions(lms, quiz);
const sums = Array.from({ length: 20 }, (_, n) =>
  JSON.stringify({ stem: `What follows ${n}?`, options: [`${n + 1}`, `${n + 2}`], answer: 0 }),
);
const page = await browser.newPage();

const press = (name) => page.getByRole('button', { name, exact: true }).click();
const notice = (words) => page.locator('.box[role=status]').filter({ hasText: words }).waitFor();

async function assertUsable(name) {
  await page.waitForLoadState();
  await screenshot(page, `bank-${name}-desktop`);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa'] }),
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${name}, ${id}: ${nodes[0].html}`),
    [],
  );
  await page.setViewportSize({ width: 320, height: 700 });
  await screenshot(page, `bank-${name}-phone`);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320), name);
  await page.setViewportSize({ width: 1100, height: 800 });
}

test('objectives are pasted and confirmed, and suggested for the questions', async () => {
  await page.setViewportSize({ width: 1100, height: 800 });
  await page.goto(`${quiz.base}/objectives`);
  await page.getByLabel('Type or paste').fill('Explain the tides\nWork out a speed\nCount on');
  await press('Add them');
  await notice('Found 3');
  await assertUsable('proposals');
  await press('Confirm the ticked objectives');
  await notice('Confirmed 3');
  await assertUsable('objectives');
  await page.getByRole('link', { name: 'Tag from suggestions' }).click();
  await page.locator('#tag').waitFor();
  await assertUsable('suggestions');
  await press('Save these tags');
  await notice(/Tagged [1-9]/);
});

test('questions on two pages are ticked by keyboard, and tagged together', async () => {
  const preview = await uploadBank(await quiz.open(), 'sums.jsonl', sums.join('\n'));
  await preview.submit('#import', { into: 'bank' });
  await page.goto(`${quiz.base}/bank`);
  await page.getByRole('checkbox', { name: 'What follows 3?' }).press('Space');
  assert.equal(await page.locator('#ticked').innerText(), '1');
  await page.locator('#next').press('Enter');
  await page.getByText('1 of them not on this page').waitFor();
  await page.getByRole('checkbox').first().press('Space');
  await page.getByText('Tag…').press('Enter');
  await page.getByLabel('Set objective').selectOption({ label: 'Count on' });
  await assertUsable('ticked');
  await page.locator('#tag').press('Enter');
  await notice('Tagged 2 questions');
});

test('an edit is offered to its quiz, and a question to a colleague', async () => {
  const [course, person] = [lms.addCourse({ title: 'Oceans' }), lms.addPerson()];
  lms.enrol(course, person, 'teacher');
  const colleague = baseOf(await lms.launch({ person, course }));
  await page.goto(`${quiz.base}/bank?usedIn=any`);
  const row = page.locator('.bank-row', { hasText: 'What raises the tides?' });
  await row.getByRole('button', { name: 'Edit' }).click();
  await page.locator('[name=stem]').fill('What chiefly raises the tides?');
  await page.getByLabel('Concept').press('Enter');
  await page.getByText('new words').click();
  await assertUsable('updates');
  await press('Update the ticked quizzes');

  await press('Tick all 9');
  await page.locator('#ticked', { hasText: '9' }).waitFor();
  await assertUsable('kinds');
  await page.getByText('More…').click();
  await press('Share with a colleague');
  await page.getByLabel("Words of the course's title").fill('ocean');
  await press('Find the course');
  await page.getByRole('radio', { name: 'Oceans' }).check();
  await assertUsable('share');
  await press('Offer 9 questions');
  await notice('Offered 9');

  await page.goto(`${colleague}/bank`);
  await page.getByRole('link', { name: 'Look at them' }).click();
  await page.locator('#accept').waitFor();
  await assertUsable('offer');
  await press("Add 9 questions to this course's bank");
  await page.locator('#total', { hasText: '9 questions' }).waitFor();
});
