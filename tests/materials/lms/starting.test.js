import assert from 'node:assert/strict';
import { test } from 'node:test';
import { UnsecuredJWT } from 'jose';
import { database } from '#itemwise/plumbing/database';
import { withoutSurprises } from '#itemwise/workflows/authoring/sources';
import { openChromium, screenshot } from '../../support/chromium.js';
import { byTitle, newCourse, pathsOf, prose, rowsOf, useSite } from './site.js';

const site = useSite('canvas', 'moodle');
const SETTINGS = 'https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings';

async function twoWeeks(lms) {
  const course = await newCourse(lms);
  const weeks = ['Week 1: Ice', 'Week 12: Rocks'].map((name) => course.section(name));
  course.add('Ice.md', { section: weeks[0] });
  for (const name of ['Rocks.md', 'Test 1.md']) course.add(name, { section: weeks[1] });
  return { ...course, weeks };
}

async function formFrom(lms, { course, teacher: person }, settings) {
  const claims = (all) => Object.assign(all[SETTINGS], settings);
  const picker = await lms.launch({ person, course, placement: 'assignment_selection', claims });
  const form = await picker.follow('#new-quiz');
  const ticked = rowsOf(form).flatMap((row) => (row.ticked ? row.title : []));
  return [form.document.querySelector('[name=title]').getAttribute('value'), ticked];
}

test('a quiz added to a Canvas module starts with its files and name', async () => {
  const lms = site.canvas;
  const course = await twoWeeks(lms);
  const data = new UnsecuredJWT({ context_module_id: course.weeks[1].id }).encode();
  const address = `${lms.url}/courses/${course.course.id}/deep_linking_response?data=${data}`;
  assert.deepEqual(await formFrom(lms, course, { deep_link_return_url: address }), [
    'Week 12: Rocks quiz',
    ['Rocks.md'],
  ]);
  assert.deepEqual(await formFrom(lms, course, {}), ['Quiz 1', ['Ice.md', 'Rocks.md']]);
});

test('a Moodle activity that is named for a week starts with its files', async () => {
  const lms = site.moodle;
  const course = await twoWeeks(lms);
  assert.deepEqual(await formFrom(lms, course, { title: 'Week 1 check' }), [
    'Week 1 check',
    ['Ice.md'],
  ]);
  assert.deepEqual(await formFrom(lms, course, {}), ['Quiz 1', ['Ice.md', 'Rocks.md']]);
});

test('"Only these" ticks one week, and names the quiz unless a name was typed', async (t) => {
  const lms = site.moodle;
  const { course, teacher } = await twoWeeks(lms);
  const context = await openChromium();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(`${lms.pageUrl(teacher, course)}/tools/${lms.installed.clientId}`);
  const tool = page.frameLocator('#tool-frame');
  await tool.locator('#new-quiz').first().click();
  const [only, title] = [
    tool.getByRole('button', { name: 'Only these' }),
    tool.locator('[name=title]'),
  ];
  await only.last().press('Enter');
  assert.equal(await tool.locator('[name=material]:checked').count(), 1);
  assert.ok(await tool.getByLabel('Rocks.md').isChecked());
  assert.equal(await title.inputValue(), 'Week 12: Rocks quiz');
  await page.setViewportSize({ width: 320, height: 900 });
  await screenshot(page, 'materials-one-week');
  await title.fill('Mine');
  await only.first().click();
  assert.equal(await title.inputValue(), 'Mine');
});

test('a key under a plain name is left out once read, and then starts unticked', async () => {
  const { actor, add, upload, rows, pull } = await newCourse(site.moodle);
  const key = () => `# Geology Exam 2: Solutions\n\n${prose()}`;
  add('week4.md', { body: key() });
  add('week5.md');
  await upload([['old.md', key()]]);
  assert.equal(byTitle(await rows())['old.md'].ticked, false);
  // As the released version stored it.
  await database()
    .collection('materials')
    .updateMany({ courseId: actor.courseId }, { $set: { purpose: 'teaching' } });

  const job = { ...actor, createdAt: new Date() };
  const { documents, skipped } = await withoutSurprises(job, await pull());
  assert.match(pathsOf(documents).join(), /^[^,]*week5\.md$/);
  assert.equal(skipped.filter(({ reason }) => /answer key/.test(reason)).length, 2);
  assert.deepEqual(
    (await rows()).flatMap((row) => (row.ticked ? row.title : [])),
    ['week5.md'],
  );
});
