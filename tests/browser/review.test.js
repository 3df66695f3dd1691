// Reviewing in a frame of fixed height, where a page that loads again would lose the place.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Quizzes } from '#itemwise/store/quizzes';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { openChromium, screenshot } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { draftQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const browser = await openChromium({ viewport: { width: 830, height: 577 } });
after(() => browser.close());
const stack = await useStack({ worker: false });
let lms;
before(async () => (lms = await stack.addLms('moodle')));

const numbered = (n) => ({ ...sampleQuestions().single, stem: `Stem ${n} of ${Math.random()}?` });

async function review(count) {
  const quiz = await draftQuiz(lms, { questions: 0 });
  await addQuestions(
    lms,
    quiz,
    Array.from({ length: count }, (_, at) => numbered(at + 1)),
  );
  const filter = { institutionId: lms.institutionId, id: quiz.id };
  await Quizzes.updateOne(filter, { 'entries.$[].approved': false });
  const page = await browser.newPage();
  const open = () => page.goto(`${quiz.base}/quizzes/${quiz.id}`);
  const card = (n) => page.locator('[data-item]', { hasText: `Stem ${n} of` });
  const tally = (text) => page.locator('#tally', { hasText: text }).waitFor();
  return { quiz, page, open, card, tally, stored: () => Quizzes.findOne(filter) };
}

test('questions are reviewed by keyboard, three or more to a screen, and Reject keeps the place', async () => {
  const { page, open, card, tally, stored } = await review(20);
  await open();
  assert.ok((await card(1).boundingBox()).height < 577 / 3);
  await page.getByRole('button', { name: 'Review by keyboard' }).press('Enter');
  for (const key of 'aaxjjkajjjjjj') await page.keyboard.press(key);
  await tally('3 of 19');
  assert.deepEqual(
    (await stored()).entries.slice(0, 5).map(({ approved }) => approved),
    [true, true, false, true, false],
  );
  assert.match(await page.locator(':focus').innerText(), /Stem 12 /);

  await card(14).locator('summary').click();
  const { y } = await card(12).boundingBox();
  await card(13).getByRole('button', { name: 'Reject' }).dblclick();
  await tally('3 of 18');
  await screenshot(page, 'review-rejected');
  assert.ok(Math.abs((await card(12).boundingBox()).y - y) < 2);
  assert.match(await page.locator('.said + [data-item]:focus').innerText(), /Stem 14 /);
  assert.equal(await card(14).locator('details[open]').count(), 1);

  await browser.setOffline(true);
  await page.keyboard.press('a');
  await page.locator('.said.bad', { hasText: 'may not have been saved' }).waitFor();
  await browser.setOffline(false);
  for (const key of 'ka') await page.keyboard.press(key);
  await tally('4 of 18');
  await page.keyboard.press('e');
  assert.match(await page.locator('[name=stem]').inputValue(), /Stem 15 /);
});

test('questions join the page while they are written, and can be approved meanwhile', async () => {
  const { quiz, page, open, card, tally, stored } = await review(2);
  const { institutionId, courseId } = await stored();
  const job = { institutionId, id: 'job' };
  await WritingJobs.create({
    ...{ ...job, courseId, personId: 'teacher', quizId: quiz.id, state: 'running' },
    ...{ task: { kind: 'read-sources' }, progress: { message: 'Writing', done: 0 } },
  });
  await open();
  await card(1).getByRole('button', { name: 'Approve' }).press('Enter');
  await addQuestions(lms, quiz, [numbered(3)]);
  await tally('2 of 3');
  await WritingJobs.updateOne(job, { state: 'done' });
  await page.locator('#approve-all').waitFor();
  await eventually(async () => assert.equal(await page.locator('#writing').count(), 0));
  assert.match(await page.locator(':focus').innerText(), /Stem 2 /);
});
