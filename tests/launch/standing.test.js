// Who keeps their open pages when the roster is read. The route sweep tries those who do not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Members } from '#itemwise/store/members';
import { checkStaff } from '#itemwise/workflows/grades/roster';
import { connectLms, sessionOf, startTool } from './tool.js';

await startTool();
const sites = { canvas: await connectLms('canvas'), moodle: await connectLms('moodle') };
const statusOf = async (page) => (await page.browser.open(page.url)).status;

function join({ lms, course }, role, details) {
  const person = lms.addPerson(details);
  if (role) lms.enrol(course, person, role);
  const activity = lms.kind === 'moodle' ? course.activities[0] : undefined;
  return { person, launch: () => lms.launch({ person, course, activity }) };
}

for (const [kind, site] of Object.entries(sites)) {
  const { lms, course } = site;

  test(`${kind}: reading the roster ends nobody's page who is still there`, async () => {
    const people = ['teacher', 'assistant', 'student'].map((role) => join(site, role));
    people.push(join(site, null, { admin: true }));
    const pages = await Promise.all(people.map(({ launch }) => launch()));
    const before = await Promise.all(pages.map(statusOf));
    assert.ok(!before.includes(401));
    for (let reading = 0; reading < 2; reading++) await checkStaff(sessionOf(pages[0]));
    assert.deepEqual(await Promise.all(pages.map(statusOf)), before);
  });

  test(`${kind}: an assistant removed before any reading loses the page, and can be enrolled again`, async () => {
    const { person, launch } = join(site, 'assistant');
    const page = await launch();
    lms.unenrol(course, person);
    await checkStaff(sessionOf(page));
    assert.match((await page.browser.open(page.url)).text, /Your place in this course has changed/);
    lms.enrol(course, person, 'assistant');
    const again = await launch();
    await checkStaff(sessionOf(page));
    assert.deepEqual([await statusOf(page), await statusOf(again)], [401, 200]);
  });

  test(`${kind}: a teacher made a student loses the page, by the roster or by their own launch`, async () => {
    for (const learn of [(page) => checkStaff(sessionOf(page)), (_page, launch) => launch()]) {
      const { person, launch } = join(site, 'teacher');
      const page = await launch();
      await checkStaff(sessionOf(page));
      lms.unenrol(course, person);
      lms.enrol(course, person, 'student');
      await learn(page, launch);
      assert.equal(await statusOf(page), 401);
    }
  });
}

test("a class's requests share one read, which finds another process's change within seconds", async (t) => {
  const page = await join(sites.canvas, 'teacher').launch();
  const { institutionId, courseId, personId } = sessionOf(page);
  const find = t.mock.method(Members, 'find');
  const began = performance.now();
  await Members.updateOne(
    { institutionId, courseId, personId },
    { standingChangedAt: Date.now() + 1 },
  );
  while ((await statusOf(page)) === 200) {
    assert.ok(performance.now() - began < 10_000);
    await sleep(50);
  }
  const reads = find.mock.calls.filter(({ arguments: [filter] }) => filter.standingChangedAt);
  assert.equal(reads.length, 1);
});
