/* global window */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openChromium } from '../support/chromium.js';
import { practice, serveQuiz } from './practice-tool.js';

const browser = await openChromium({ viewport: { width: 375, height: 700 } });
after(() => browser.close());

async function open(t, kind) {
  const world = await practice(kind);
  const page = await browser.newPage();
  t.after(async () => {
    await page.close();
    await world.close();
  });
  return { ...world, page, frame: page.frameLocator('#tool-frame') };
}

for (const kind of ['canvas', 'moodle']) {
  test(`the home page's steps lead to a graded class in ${kind}, at phone width`, async (t) => {
    const world = await open(t, kind);
    const { lms, tool, course, students, page, frame } = world;
    for (const student of students.slice(4)) lms.unenrol(course, student);
    const submissions = serveQuiz(world);
    const title = '<img src=x> & "quiz"';
    tool.items = [{ type: 'ltiResourceLink', title, lineItem: { scoreMaximum: 10 } }];
    const fits = async () =>
      assert.ok(
        await page.evaluate(() => window.document.documentElement.scrollWidth <= 375),
        page.url(),
      );

    await page.goto(lms.url);
    await fits();
    await page.click('#open-tool');
    await frame.locator('#answer-key').waitFor();
    await page.goto(lms.pageUrl(world.instructor, course));
    await fits();
    await page.click('.add-activity');
    if (kind === 'moodle') await page.click('#select-content');
    await frame.locator('#save-activity').click();
    if (kind === 'canvas') await page.click('#publish');
    await page.click('#simulate-class');
    await page.waitForSelector('#class-finished');
    assert.deepEqual([await page.textContent('h1'), submissions.size], [title, 3]);

    // A score that arrives while the gradebook is open must outlast its "Save".
    const activity = course.activities.at(-1);
    await page.click('text=Open the gradebook');
    await page.getByLabel(`Sample Student 01, ${title}`).fill('7,5');
    await fits();
    lms.setGrade(activity, students[1], 4);
    await page.click('#save-grades');
    await page.click('.view-as >> text=Sample Student 01');
    assert.deepEqual(await page.locator('.score').allTextContents(), ['7.5']);
    assert.equal(lms.grade(activity, students[1]).score, 4);
  });
}

test('Canvas stores data and resizes the frame on request, until storage is turned off', async (t) => {
  const { lms, tool, course, instructor, admin, page, frame } = await open(t, 'canvas');
  const ask = (target, message) =>
    frame.getByText('Launched').evaluate(
      (_, [target, message]) =>
        new Promise((resolve) => {
          window.addEventListener('message', ({ data }) => resolve(data));
          (target ? window.parent.frames[target] : window.parent).postMessage(message, '*');
        }),
      [target, { message_id: '1', ...message }],
    );
  const launch = async () => {
    await page.goto(lms.pageUrl(instructor, course, lms.addActivity(course, { title: 'Quiz' })));
    await frame.getByText('Launched').waitFor();
  };

  await launch();
  const target = tool.login.lti_storage_target;
  await ask(target, { subject: 'lti.put_data', key: 'state', value: 'kept' });
  assert.deepEqual(await ask(target, { subject: 'lti.get_data', key: 'state' }), {
    ...{ subject: 'lti.get_data.response', message_id: '1' },
    ...{ key: 'state', value: 'kept' },
  });
  assert.equal((await ask(target, { subject: 'lti.get_data', key: 'other' })).value, null);
  await frame
    .getByText('Launched')
    .evaluate(() => window.parent.postMessage({ subject: 'lti.frameResize', height: 900 }, '*'));
  await page.waitForSelector('#tool-frame[style*="900px"]');

  await page.goto(`${lms.pageUrl(admin)}/admin`);
  await page.click('#toggle-storage');
  await launch();
  const { supported_messages } = await ask('', { subject: 'lti.capabilities' });
  assert.equal(tool.login.lti_storage_target, undefined);
  assert.ok(!supported_messages.some(({ subject }) => subject === 'lti.put_data'));
});
