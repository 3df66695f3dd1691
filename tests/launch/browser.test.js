/* global window */
import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';
import { courseIdOf } from '#itemwise/store/courses';
import { invite } from '#itemwise/workflows/install/invitations';
import { openChromium, screenshot } from '../support/chromium.js';
import { connectLms, newInstitution, sessionOf, startLms, startTool } from './tool.js';

const tool = await startTool();
const sites = { canvas: await connectLms('canvas'), moodle: await connectLms('moodle') };
const context = await openChromium();
after(() => context.close());
afterEach(async () => {
  tool.onRequest = null;
  await context.clearCookies();
  for (const page of context.pages().slice(1)) await page.close();
});

/** Acts as Safari did before partitioned cookies: a frame's requests carry none at all. */
function dropFramesCookies() {
  tool.onRequest = ({ headers }) => {
    if (headers['sec-fetch-dest'] !== 'document') delete headers.cookie;
  };
}

function denySessionStorage() {
  Object.defineProperty(window, 'sessionStorage', {
    get: () => {
      throw new Error('Access is denied for this document.');
    },
  });
}

/** Opens Itemwise inside a course page. `viaScript` says whether a script returned the proof. */
async function openInCourse(site, { course = site.course, sessionStorage = true } = {}) {
  const { lms, instructor, installed } = site;
  const page = await context.newPage();
  if (!sessionStorage) await page.addInitScript(denySessionStorage);
  const seen = { viaScript: false };
  page.on('request', (request) => (seen.viaScript ||= request.url().endsWith('/return-proof.js')));
  await page.goto(
    lms.kind === 'canvas'
      ? `${lms.pageUrl(instructor, course)}/tools/${installed.clientId}`
      : lms.pageUrl(instructor, course, course.activities[0]),
  );
  const frame = await (await page.waitForSelector('#tool-frame')).contentFrame();
  const session = async () => {
    await frame.getByRole('link', { name: 'Course files' }).waitFor();
    return sessionOf({ url: frame.url() });
  };
  return { frame, seen, session };
}

for (const [kind, site] of Object.entries(sites)) {
  test(`${kind}: two tabs on two courses open with third-party cookies blocked`, async () => {
    const { lms, course, otherCourse, instructor, institution, installed } = site;
    lms.enrol(otherCourse, instructor, 'teacher');
    const sent = [];
    tool.onRequest = ({ headers }, response) => {
      sent.push(headers.cookie);
      response.appendHeader('set-cookie', 'unpartitioned=1; Path=/; Secure; SameSite=None');
    };
    const courses = [course, otherCourse];
    const tabs = await Promise.all(courses.map((each) => openInCourse(site, { course: each })));
    for (const [index, { session, seen }] of tabs.entries()) {
      const expected = courseIdOf(institution.id, installed.issuer, courses[index].contextId);
      assert.equal((await session()).courseId, expected);
      assert.equal(seen.viaScript, false);
    }
    assert.doesNotMatch(sent.join(), /unpartitioned/);
  });
}

for (const storageTarget of ['post_message_forwarding', '_parent']) {
  test(`with no cookies, Canvas keeps the proof in ${storageTarget}`, async () => {
    const sharedLoginHost = storageTarget !== '_parent';
    const site = await connectLms('canvas', {}, { storageTarget, sharedLoginHost });
    dropFramesCookies();
    const { session, seen } = await openInCourse(site, { sessionStorage: false });
    assert.equal((await session()).role, 'teacher');
    assert.equal(seen.viaScript, true);
  });
}

test('with no cookies and an LMS that has no storage or is silent, the tab keeps it', async () => {
  sites.canvas.lms.settings.storageReplies = false;
  dropFramesCookies();
  for (const site of Object.values(sites)) {
    const { session, seen } = await openInCourse(site);
    assert.equal((await session()).role, 'teacher');
    assert.equal(seen.viaScript, true);
  }
});

for (const [kind, site] of Object.entries(sites)) {
  test(`${kind}: with nowhere to keep it, one click opens a new window`, async () => {
    site.lms.settings.platformStorage = false;
    dropFramesCookies();
    const { frame } = await openInCourse(site, { sessionStorage: false });
    const link = frame.getByRole('link', { name: 'Open Itemwise in a new window' });
    await link.waitFor();
    await screenshot(frame.page(), `launch-new-window-${kind}`);
    const [opened] = await Promise.all([context.waitForEvent('page'), link.click()]);
    await opened.getByRole('link', { name: 'Course files' }).waitFor();
  });
}

test("Dynamic Registration runs in the LMS's frame, and hands back to it", async () => {
  const lms = await startLms('canvas');
  const setup = await context.newPage();
  await setup.goto(`${tool.url}/setup/${await invite(newInstitution())}`);
  await screenshot(setup, 'setup-invitation');

  const admin = await context.newPage();
  await admin.goto(`${lms.pageUrl(lms.sample.admin)}/admin`);
  await admin.locator('#register input').fill(await setup.textContent('#registration-url'));
  await admin.locator('#register button').click();
  await admin.getByRole('button', { name: 'Deactivate' }).waitFor();

  await setup.reload();
  await setup.getByRole('heading', { name: `Canvas at ${lms.url}` }).waitFor();
});

test("a session's page shows in its own LMS's frame, and in no other site's", async () => {
  const { frame, session } = await openInCourse(sites.canvas);
  await session();
  const { lms, course, instructor } = sites.moodle;
  const page = await context.newPage();
  await page.goto(lms.pageUrl(instructor, course));
  await Promise.all([
    page.waitForEvent('console', (message) => /frame-ancestors/.test(message.text())),
    page.evaluate((src) => {
      const { document } = window;
      document.body.append(Object.assign(document.createElement('iframe'), { src }));
    }, frame.url()),
  ]);
});
