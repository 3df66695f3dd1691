// Each kind of question, answered by keyboard alone on a narrow screen, with scripts and without.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { openChromium, screenshot } from '../support/chromium.js';
import { addQuestions } from '../support/kinds.js';
import { assign, draftQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
let lms, quiz, items;
before(async () => {
  lms = await stack.addLms('canvas');
  quiz = await draftQuiz(lms, { questions: 0, settings: { minutes: '30', shuffleOptions: [] } });
  items = await addQuestions(lms, quiz);
  quiz.activity = await assign(lms, quiz);
});

const ESSAY = 'The sun and the moon\npull in line.';

async function answerByKeyboard(t, person, scripts) {
  const viewport = { width: 320, height: 640 };
  const browser = await openChromium({ javaScriptEnabled: scripts, viewport });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const { keyboard } = page;
  const name = scripts ? 'kinds' : 'kinds-scriptless';
  await page.goto(lms.pageUrl(person, quiz.course, quiz.activity));
  const tool = page.frameLocator('#tool-frame');
  // Without scripts, each step of a launch waits for its button.
  while (!scripts && !(await tool.locator('#start-attempt').count())) {
    await tool.locator('button, [type=submit]').first().press('Enter');
    await page.waitForTimeout(500);
  }
  await tool.locator('#start-attempt button').press('Enter');
  await tool.locator('#attempt').waitFor();
  const frame = page.frame('tool-frame');
  await frame.waitForLoadState();

  const question = (n) => tool.locator(`[data-number="${n}"]`);
  const hasFocus = async (target) => (await target.and(tool.locator(':focus')).count()) > 0;
  async function tabTo(target) {
    for (let stops = 0; !(await hasFocus(target)); stops++) {
      assert.ok(stops < 60, `${target} cannot be reached by keyboard`);
      await keyboard.press('Tab');
    }
  }
  const field = (n, at = 0) => question(n).locator('[name^=answer-]').nth(at);
  async function type(target, text) {
    await tabTo(target);
    await keyboard.type(text);
  }
  /** Without scripts, the page comes back. */
  async function enter() {
    const loaded = scripts || page.waitForEvent('framenavigated');
    await keyboard.press('Enter');
    await loaded;
    await frame.waitForLoadState();
  }
  const stored = () => Attempts.findOne({ institutionId: lms.institutionId, id: attemptId }).lean();
  const attemptId = await tool.locator('#attempt').getAttribute('data-attempt');

  await type(field(1), ' ');
  await enter();
  await keyboard.press('Enter');
  await question(1).getByText('Saved', { exact: true }).waitFor();
  await type(field(2, 0), ' ');
  await type(field(2, 1), ' ');
  await type(field(3), '1 437');
  await enter();
  await question(3).getByText('Read as 1437 m/s').waitFor();
  await type(field(4), '3/4');
  await type(field(5), ' ');
  await tabTo(question(5).getByRole('button', { name: 'Clear' }));
  await enter();
  await type(field(6), 'perigee');
  await type(field(7, 0), 'neap');
  await type(field(7, 1), 's');
  await type(field(7, 2), '12,42');
  await enter();
  await question(7).getByText('Read as 12.42').waitFor();
  await type(field(8, 0), 'R');
  await type(field(9), ESSAY);
  await tabTo(tool.locator('#submit-attempt'));
  await enter();
  await tool.locator('#confirm-submit').waitFor();
  await keyboard.press('Enter');

  const unanswered = () => tool.locator('#unanswered li:visible').allInnerTexts();
  assert.deepEqual(await unanswered(), ['Question 5', 'Part of Question 8']);
  await tool.getByRole('link', { name: 'Part of Question 8' }).focus();
  await enter();
  await type(field(8, 1), 'F');
  assert.match(await question(9).locator('legend').innerText(), /4 marks/);
  const box = await tool.locator('#attempt').boundingBox();
  for (const control of await tool.locator('#attempt :is(input, select, textarea):visible').all()) {
    const { x, width } = await control.boundingBox();
    assert.ok(x + width <= Math.min(box.x + box.width, 320));
  }
  await screenshot(page, name);
  await tabTo(tool.locator('#submit-attempt'));
  await enter();
  assert.deepEqual(await unanswered(), ['Question 5']);
  assert.equal((await stored()).submittedAt, null);

  await tabTo(tool.locator('#confirm-submit'));
  await keyboard.press('Enter');
  assert.match(await tool.locator('#receipt').innerText(), /8 of 9 answered/);
  const { answers } = await stored();
  const [single, multiple, , , , , blanks, matching] = items;
  const [word, size, hours] = blanks.body.gaps;
  assert.deepEqual(
    items.map(({ itemId }) => answers[itemId]?.response ?? null),
    [
      single.key.accepted[0],
      multiple.key.right.toSorted(),
      '1 437',
      '3/4',
      null,
      'perigee',
      { [word.id]: 'neap', [size.id]: size.options[0].id, [hours.id]: '12,42' },
      Object.fromEntries(Object.entries(matching.key.pairs).map(([id, [right]]) => [id, right])),
      ESSAY,
    ],
  );
}

test('every kind is answered by keyboard at 320 px, and no Enter submits by accident', (t) =>
  answerByKeyboard(t, lms.sample.students[0], true));

test('the same holds with scripts off', (t) => answerByKeyboard(t, lms.sample.students[1], false));
