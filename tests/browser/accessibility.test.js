// Checks every page in the app's own list, so that a new one is covered unasked.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import axe from 'axe-core';
import { routes } from '#itemwise/web/routes';
import { busyQuiz } from '../support/busy-quiz.js';
import { openChromium, screenshot } from '../support/chromium.js';
import { baseOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

let browser, page, busy, bases;
after(() => browser.close());
const stack = await useStack();

before(async () => {
  const lms = await stack.addLms('moodle');
  busy = await busyQuiz(lms);
  const { person, course, activity } = busy.quiz;
  const teacher = await lms.launch({ person, course, activity });
  const admin = await lms.launch({ person: lms.sample.admin, course });
  bases = { take: busy.studentBase, admin: baseOf(admin), other: baseOf(teacher) };
  browser = await openChromium();
  page = await browser.newPage();
});

const WCAG = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

async function assertAccessible(url, name) {
  const complaints = [];
  const note = (message) => message.type() === 'error' && complaints.push(message.text());
  page.on('console', note);
  await page.setViewportSize({ width: 1100, height: 800 });
  await page.goto(url);
  await screenshot(page, `${name}-desktop`);
  await page.evaluate(() =>
    document.querySelectorAll('details').forEach((details) => (details.open = true)),
  );
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (values) => window.axe.run({ runOnly: { type: 'tag', values } }),
    WCAG,
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  // 320 px is also what 400% zoom leaves of a desktop window.
  await page.setViewportSize({ width: 320, height: 700 });
  await screenshot(page, `${name}-phone`);
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= 320),
    'it scrolls sideways at 320 px',
  );
  page.off('console', note);
  assert.deepEqual(complaints, []);
}

const pages = routes.filter(({ method, path }) => method === 'get' && !path.startsWith('/images'));
for (const route of pages) {
  test(route.path, async (t) => {
    const url = (bases[route.path.split('/')[1]] ?? bases.other) + busy.pathOf(route);
    const reply = await fetch(url);
    assert.equal(reply.status, 200);
    if (
      !reply.headers.get('content-type').includes('html') ||
      reply.headers.has('content-disposition')
    )
      return t.diagnostic('not a page');
    await assertAccessible(url, `page${route.path.replace(/\W+/g, '-')}`);
  });
}

test('an attempt under way', () => assertAccessible(busy.taking.url, 'page-taking'));

test('a make-up that the bank is short for, and its students', async () => {
  const { url } = await busy.quiz.post('/forms', { role: 'make-up' });
  for (const tab of ['blueprint', 'forms', 'make-up'])
    await assertAccessible(url.replace(/blueprint$/, tab), `page-make-up-${tab}`);
});

test('maths in an option is spoken, right-to-left text runs so, and the keyboard alone finishes a quiz', async () => {
  await page.goto(busy.taking.url);
  assert.equal(await page.getByRole('radio', { name: /square root of x/ }).count(), 1);
  assert.equal(
    await page
      .locator('.stem')
      .last()
      .evaluate((stem) => getComputedStyle(stem).direction),
    'rtl',
  );
  // Past the link to the navigator.
  await page.keyboard.press('Tab');
  for (let question = 0; question < 5; question++) {
    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    // On to its Clear and Flag buttons.
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
  }
  for (const key of ['Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  assert.match(await page.locator('#receipt').innerText(), /5 of 5 answered/);
});
