// The browser itself counts what a second weekly quiz takes, from the course page to published.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Quizzes } from '#itemwise/store/quizzes';
import { openChromium, screenshot } from '../support/chromium.js';
import { useStack } from '../support/stack.js';
import { firstWeeklyQuiz } from '../support/weeks.js';

const browser = await openChromium();
after(() => browser.close());
const stack = await useStack();

for (const kind of ['canvas', 'moodle']) {
  test(`in ${kind}, a second weekly quiz takes at most 7 clicks and no typing`, async (t) => {
    const lms = await stack.addLms(kind);
    const { course, teacher, first } = await firstWeeklyQuiz(lms);
    const page = await browser.newPage();
    const done = [];
    await page.exposeFunction('note', (type) => done.push(type));
    await page.addInitScript(() => {
      for (const type of ['pointerdown', 'keydown'])
        window.addEventListener(type, () => window.note(type), true);
    });
    const tool = page.frameLocator('#tool-frame');

    await page.goto(lms.pageUrl(teacher, course));
    await page.getByRole('link', { name: /^Add/ }).first().click();
    if (kind === 'moodle') await page.click('#select-content');
    await tool.getByRole('button', { name: "Write next week's quiz" }).click();
    await tool.locator('#approve-and-publish').waitFor();
    await screenshot(page, `weekly-${kind}`);
    await tool.locator('#approve-and-publish').click();
    await tool.locator(kind === 'canvas' ? '#save-and-publish' : '#save-activity').click();
    await tool.locator('#students-done').waitFor();

    t.diagnostic(`${done.length} clicks`);
    assert.deepEqual([...new Set(done)], ['pointerdown']);
    assert.ok(done.length <= 7, `${done.length} clicks`);
    const { title, published } = course.activities.at(-1);
    assert.deepEqual([title, published], ['Week 2 quiz', true]);
    const second = await Quizzes.findOne({ institutionId: lms.institutionId, title });
    assert.deepEqual(second.settings, {
      ...first.settings,
      closesAt: new Date(+first.settings.closesAt + 7 * 86_400_000),
    });
    assert.equal(second.entries.filter(({ approved }) => approved).length, 3);
  });
}
