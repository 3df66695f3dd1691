import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChromium, screenshot } from '../../support/chromium.js';
import { newCourse, prose, useSite } from './site.js';

const site = useSite('canvas');

test('in a frame with third-party cookies blocked: connect, choose and upload', async (t) => {
  const lms = site.canvas;
  const { course, teacher, section, add } = await newCourse(lms, { connect: false });
  const week = section('Week 1');
  for (const name of ['Ice.md', 'Rock.md', 'Midterm solutions.md', 'Map.png'])
    add(name, { section: week });
  const context = await openChromium();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(`${lms.pageUrl(teacher, course)}/tools/${lms.installed.clientId}`);
  const tool = page.frameLocator('#tool-frame');
  await tool.locator('a[href$="/quizzes/new"]').first().click();
  await tool.locator('[name=title]').fill('Typed before connecting');
  await screenshot(page, 'materials-connect');

  const [popup] = await Promise.all([
    context.waitForEvent('page'),
    tool.locator('#connect').click(),
  ]);
  await popup.selectOption('[name=person]', teacher.id);
  await Promise.all([
    popup.waitForEvent('close'),
    popup.click('#authorize', { noWaitAfter: true }),
  ]);

  const all = tool.getByLabel('All without a warning');
  const ticked = () => tool.locator('[name=material]:checked').count();
  await all.uncheck();
  assert.equal(await ticked(), 0);
  await tool.getByRole('button', { name: 'Tick all without' }).click();
  assert.ok(await all.isChecked());
  await tool.getByRole('button', { name: 'Untick all' }).click();
  assert.equal(await ticked(), 0);
  await all.check();
  assert.equal(await ticked(), 2);
  assert.ok(!(await tool.getByLabel('Midterm solutions.md').isChecked()));
  assert.match(await tool.locator('.materials summary').innerText(), /2 of 3 ticked/);
  assert.equal(await tool.locator('[name=title]').inputValue(), 'Typed before connecting');
  await screenshot(page, 'materials-picker');

  await tool.getByRole('link', { name: 'Course files' }).click();
  const file = { name: 'Tides.md', mimeType: 'text/markdown', buffer: Buffer.from(prose()) };
  await tool.locator('#upload [type=file]').setInputFiles(file);
  await tool.getByRole('button', { name: 'Upload', exact: true }).click();
  await tool.getByText('Read 1 file.').waitFor();
  await screenshot(page, 'materials-files');
});
