// Answers that are not saved yet, in a Chromium that denies its frames all storage but cookies.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { openChromium, screenshot } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { assign, draftQuiz, gradeRow } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

let browser, lms, quiz, essayId;
after(() => browser.close());
const stack = await useStack();

before(async () => {
  browser = await openChromium({
    args: [
      '--disable-gpu',
      '--disable-site-isolation-trials',
      '--disable-features=ThirdPartyStoragePartitioning,HttpsUpgrades',
    ],
  });
  lms = await stack.addLms('canvas');
  quiz = await draftQuiz(lms, { questions: 8, settings: { minutes: '30' } });
  [{ itemId: essayId }] = await addQuestions(lms, quiz, [sampleQuestions().essay]);
  quiz.activity = await assign(lms, quiz);
});

async function sit(t) {
  const [student] = lms.addStudents(quiz.course, 1);
  const page = await browser.newPage();
  t.after(() => page.close());
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto(lms.pageUrl(student, quiz.course, quiz.activity));
  const tool = page.frameLocator('#tool-frame');
  await tool.locator('#start-attempt button').click();
  await tool.locator('#timer', { hasText: 'left' }).waitFor();
  const id = await tool.locator('#attempt').getAttribute('data-attempt');
  const filter = { institutionId: lms.institutionId, id };
  return {
    ...{ page, tool, student, filter },
    essay: tool.getByRole('textbox'),
    choose: (n) => tool.getByRole('radio', { name: `right ${n}` }).check(),
    says: (selector, hasText) => tool.locator(selector, { hasText }).waitFor(),
    stored: () => Attempts.findOne(filter).lean(),
    // As when a connection returns, which makes the page ask for the time.
    nudge: () => tool.locator('body').evaluate(() => dispatchEvent(new Event('online'))),
  };
}

test('answers made offline outlive a reload, and are sent from the first page of the quiz', async (t) => {
  const { page, tool, student, essay, choose, says, stored } = await sit(t);
  await assert.rejects(
    tool.locator('body').evaluate(() => localStorage.length),
    /denied/,
  );
  await browser.setOffline(true);
  for (let n = 1; n <= 8; n++) await choose(n);
  await essay.fill('Tides; “ebb” = ~flood & 潮');
  await says('#save-status', 'kept on this device');
  await page.reload().catch(() => null);
  assert.deepEqual((await stored()).answers, {});
  await browser.setOffline(false);
  await page.goto(lms.pageUrl(student, quiz.course, quiz.activity));
  await tool.locator('#continue-attempt').waitFor();
  await eventually(async () => assert.equal(Object.keys((await stored()).answers).length, 9));
  assert.equal((await stored()).answers[essayId].response, 'Tides; “ebb” = ~flood & 潮');
});

test('the page does not promise to keep an essay that it has no room for', async (t) => {
  const { page, essay, says, stored } = await sit(t);
  await page.route('**/answer', (route) => route.abort());
  await essay.fill('word '.repeat(2000));
  await says('#save-status', 'Do not close or reload this page');
  await says('[data-save-state]', 'Keep this page open');
  await page.unroute('**/answer');
  await says('#save-status', 'All answers saved');
  assert.equal((await stored()).answers[essayId].response.length, 10_000);
});

test('a request that hangs is not called saved and holds up no other, and Submit waits for a route', async (t) => {
  const { page, tool, choose, says } = await sit(t);
  for (const n of [1, 2]) {
    await choose(n);
    await says('#save-news', `Question ${n}: Saved`);
  }
  const hanging = [];
  await page.route('**/answer', (route) => hanging.push(route));
  await choose(3);
  assert.equal(await tool.locator('#save-status').innerText(), 'Saving…');
  await choose(4);
  await eventually(
    () => assert.equal(hanging.at(-1).request().postData().match(/kind-/g).length, 2),
    5000,
  );
  await says('#save-news', 'No connection');
  await hanging.at(-1).continue();
  await says('#save-status', 'All answers saved');

  await page.route('**/take/**', (route) => route.abort());
  await tool.locator('#submit-attempt').click();
  await tool.locator('#confirm-submit').click();
  await says('#submit-status', 'Not submitted yet');
  await screenshot(page, 'unsaved-submit');
  await page.unroute('**/take/**');
  await says('#receipt', '4 of 9 answered');
});

test('the clock learns of extra time, and that the attempt was ended', async (t) => {
  const { student, says, nudge } = await sit(t);
  const { sheet, selector } = await gradeRow(quiz, student);
  const own = await sheet.follow(`${selector} a`);
  await own.submit('#allowance', { timeMultiplier: '3' });
  await nudge();
  await says('#timer', /^01:29:/);
  await own.submit('form[action$=submit]');
  await says('#receipt', '0 of 9 answered');
});

test('an essay being typed is lost neither to a reload nor to the deadline', async (t) => {
  const { page, tool, essay, filter, says, stored, nudge } = await sit(t);
  await essay.pressSequentially('First thoughts');
  const reloaded = page.waitForEvent('framenavigated');
  await essay.evaluate(() => void setTimeout(() => location.reload()));
  await reloaded;
  await says('#timer', 'left');
  assert.equal(await essay.inputValue(), 'First thoughts');

  await Attempts.updateOne(filter, { deadline: new Date(Date.now() + 5000) });
  await nudge();
  await says('#timer', /^00:0/);
  await essay.focus();
  let typed;
  do {
    await page.keyboard.type('x');
    typed = await essay.evaluate(({ value, parentElement }) => parentElement.disabled && value);
  } while (!typed);
  await tool.locator('#receipt').waitFor();
  const { answers, lateAnswers } = await stored();
  assert.deepEqual([answers[essayId].response, lateAnswers], [typed, []]);
});
