// On a phone, in the LMS's frame, without third-party cookies.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { inCourse } from '#itemwise/store/model';
import { PracticeSteps } from '#itemwise/store/practice-steps';
import { openChromium, screenshot } from '../support/chromium.js';
import { confirmObjectives } from '../support/objectives.js';
import { drill, publishedPractice } from '../support/practice.js';
import { useStack } from '../support/stack.js';

const PHONE = { width: 320, height: 640 };

const stack = await useStack({ worker: false });
const browser = await openChromium({ viewport: PHONE, hasTouch: true });
after(() => browser.close());

async function questions(home) {
  const ids = await confirmObjectives(home, ['Explain the tides', 'Predict a current']);
  return Array.from({ length: 12 }, (_, n) => drill(n, { tags: { objectiveId: ids[n % 2] } }));
}

async function assertUsable(tool) {
  const body = tool.locator('body');
  await (await (await body.elementHandle()).ownerFrame()).evaluate(axe.source);
  const faults = await body.evaluate(async () => {
    const { violations } = await window.axe.run();
    const isTooWide = document.documentElement.scrollWidth > innerWidth;
    return [...violations.map(({ id }) => id), ...(isTooWide ? ['too wide'] : [])];
  });
  assert.deepEqual(faults, []);
}

const focusIn = (tool) => tool.locator('body').evaluate(() => document.activeElement.id);

for (const kind of ['canvas', 'moodle']) {
  test(`${kind}: a student practises on a phone, and their instructor finds them`, async () => {
    const lms = await stack.addLms(kind);
    const { course, person, activity, scope } = await publishedPractice(lms, { questions });
    const student = lms.sample.students[4];
    const page = await browser.newPage();
    const tool = page.frameLocator('#tool-frame');
    const choose = (word) => tool.locator('#practise label.option', { hasText: word }).tap();
    const verdictIs = (name) => tool.getByRole('heading', { name, exact: true }).waitFor();

    await page.goto(lms.pageUrl(student, course, activity));
    await choose('wrong');
    await assertUsable(tool);
    await screenshot(page, `practice-${kind}-question`);
    await tool.locator('#check').dblclick();
    await verdictIs('Not this time');
    assert.match(await tool.locator('#step').innerText(), /Not so \d+\..*Because/s);
    assert.equal(await tool.locator('#practise').isVisible(), false);
    assert.equal(await focusIn(tool), 'verdict');
    await assertUsable(tool);
    await screenshot(page, `practice-${kind}-result`);

    // In a tunnel the next question is already there, and its answer waits.
    await browser.setOffline(true);
    await tool.locator('#next-question').tap();
    await choose('right');
    await tool.locator('#check').tap();
    await tool.getByText('No connection just now').waitFor();
    await screenshot(page, `practice-${kind}-offline`);
    await browser.setOffline(false);
    await verdictIs('Right');

    // By keyboard. The answer arrives, and its reply is lost.
    for (const key of ['Tab', 'Enter', 'Tab', 'Space']) await page.keyboard.press(key);
    await page.route(
      '**/practice',
      async (route) => {
        const { cookie = '', ...headers } = await route.request().allHeaders();
        await route.fetch({ headers: { ...headers, cookie } });
        await route.abort();
      },
      { times: 1 },
    );
    await page.keyboard.press('Enter');
    await tool.locator('#result').waitFor();
    assert.equal(await PracticeSteps.countDocuments(inCourse(scope)), 3);

    await tool.locator('#progress').tap();
    await tool.getByText('Too few answers to say').first().waitFor();
    await assertUsable(tool);
    await screenshot(page, `practice-${kind}-progress`);

    await page.goto(lms.pageUrl(person, course, activity));
    await tool.locator('#offered').waitFor();
    await screenshot(page, `practice-${kind}-setup`);
    await tool.getByRole('link', { name: 'Students', exact: true }).tap();
    const row = tool.locator(`[data-student="${student.sub}"]`);
    assert.match(await row.innerText(), new RegExp(student.name));
    assert.match(await row.locator('[data-practice]').innerText(), /^3\b/);
    assert.deepEqual(course.columns, []);
    await page.close();
  });
}

test('without scripts, the result comes first and a link leads to the next question', async () => {
  const lms = await stack.addLms('moodle');
  const { url } = await (await publishedPractice(lms, { questions })).open(lms.sample.students[0]);
  const plain = await openChromium({ viewport: PHONE, javaScriptEnabled: false });
  try {
    const page = await plain.newPage();
    await page.goto(url);
    const shown = () => Promise.all(['#result', '#practise'].map((id) => page.isVisible(id)));
    for (const question of ['Question 1', 'Question 2']) {
      assert.equal(await page.innerText('#asked'), question);
      await page.click('#practise label.option');
      await page.click('#check');
      await page.locator('#result').waitFor();
      assert.deepEqual(await shown(), [true, false]);
      await page.click('#next-question');
      assert.deepEqual(await shown(), [false, true]);
    }
  } finally {
    await plain.close();
  }
});
