// What can go wrong during a quiz, in Chromium, against a server process that really dies.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Attempts } from '#itemwise/store/attempts';
import { openChromium, screenshot } from '../support/chromium.js';
import { startItemwise } from '../support/command-process.js';
import { eventually } from '../support/eventually.js';
import { gradeRow, publishedQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

let browser, server, lms, quiz;
after(() => Promise.all([browser.close(), server.stop()]));
const stack = await useStack({ pages: false });
const startServer = async () => (server = await startItemwise(['serve'], stack.env));

before(async () => {
  [browser] = await Promise.all([openChromium(), startServer()]);
  lms = await stack.addLms('canvas');
  quiz = await publishedQuiz(lms, { settings: { minutes: '30' } });
});

/** The quiz inside the course page, in a new tab, started or resumed. */
async function sit(student, scriptDelayMs = 0) {
  const page = await browser.newPage();
  if (scriptDelayMs > 0)
    await page.route('**/clock.js*', (route) => sleep(scriptDelayMs).then(() => route.continue()));
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto(lms.pageUrl(student, quiz.course, quiz.activity));
  const tool = page.frameLocator('#tool-frame');
  await tool.locator('#start-attempt button, #continue-attempt').click();
  await tool.locator('#attempt').waitFor();
  await (
    await page.locator('#tool-frame').elementHandle()
  )
    .contentFrame()
    .then((frame) => frame.waitForLoadState());
  const option = (text) => tool.getByRole('radio', { name: text });
  const shows = (text, state) =>
    tool.locator('[data-question]', { hasText: text }).getByText(state, { exact: true }).waitFor();
  const choose = async (text, state = 'Saved') => {
    await option(text).check();
    await shows(text, state);
  };
  const submitDespiteBlanks = async (numbers) => {
    await tool.locator('#submit-attempt').click();
    const listed = await tool.locator('#unanswered li:visible').allInnerTexts();
    assert.deepEqual(
      listed,
      numbers.map((n) => `Question ${n}`),
    );
    await tool.locator('#confirm-submit').click();
  };
  return { page, tool, option, shows, choose, submitDespiteBlanks };
}

const graded = (student, score) =>
  eventually(() => assert.equal(lms.grade(quiz.activity, student)?.score, score));

test('answers made offline are kept, and the quiz is submitted when the connection returns', async () => {
  const student = lms.sample.students[0];
  const { page, tool, choose } = await sit(student);
  await choose('right 1');
  await browser.setOffline(true);
  for (const text of ['wrong 2', 'right 2', 'right 3', 'wrong 4'])
    await choose(text, 'Not saved yet');
  await tool.locator('#submit-attempt').click();
  await tool.locator('#confirm-submit').click();
  await tool.getByText('Not submitted yet').waitFor();
  await screenshot(page, 'exam-offline');
  await browser.setOffline(false);
  assert.equal(await tool.locator('#score').innerText(), '7.5 out of 10');
  await graded(student, 7.5);
});

test('a killed server loses no answer, acknowledged or not, even if the tab is closed meanwhile', async () => {
  const student = lms.sample.students[1];
  const first = await sit(student);
  await first.choose('right 1');
  await server.stop('SIGKILL');
  await first.choose('right 2', 'Not saved yet');
  await first.page.close();
  await startServer();
  const { option, shows, submitDespiteBlanks } = await sit(student);
  await shows('right 2', 'Saved');
  assert.deepEqual(
    [await option('right 1').isChecked(), await option('right 2').isChecked()],
    [true, true],
  );
  await submitDespiteBlanks([3, 4]);
  await graded(student, 5);
});

test('of two tabs the later choice wins, though the earlier one arrives last and submits', async () => {
  const student = lms.sample.students[2];
  const [slow, quick] = [await sit(student), await sit(student, 3000)];
  await slow.page.route('**/answer', (route) => route.abort());
  await slow.choose('wrong 1', 'Not saved yet');
  for (const n of [1, 2, 3, 4]) await quick.choose(`right ${n}`);
  await slow.page.unroute('**/answer');
  await slow.shows('wrong 1', 'Saved');
  await slow.submitDespiteBlanks([2, 3, 4]);
  await graded(student, 10);
});

test('the deadline closes the attempt, and a choice that arrives after it waits for the instructor', async () => {
  const student = lms.sample.students[3];
  const early = await sit(student);
  await early.choose('right 1');
  const id = await early.tool.locator('#attempt').getAttribute('data-attempt');
  await early.page.route('**/answer', (route) => route.abort());
  await early.choose('right 2', 'Not saved yet');
  await Attempts.updateOne(
    { institutionId: lms.institutionId, id },
    { deadline: new Date(Date.now() + 4000) },
  );
  await early.tool.locator('#attempt').evaluate(() => void setTimeout(() => location.reload()));
  await graded(student, 2.5);
  await early.page.unroute('**/answer');
  await early.tool.locator('#late-choices').waitFor();
  assert.match(await early.tool.locator('#receipt').innerText(), /Time ran out/);

  const { sheet, selector } = await gradeRow(quiz, student);
  await (await sheet.follow(`${selector} a`)).submit('form[action$=accept-late]');
  await graded(student, 5);
});
