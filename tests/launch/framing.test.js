import assert from 'node:assert/strict';
import { test } from 'node:test';
import supertest from 'supertest';
import { invite } from '#itemwise/workflows/install/invitations';
import { consentLink } from '#itemwise/web/materials/consent';
import { connectLms, newInstitution, sessionOf, startTool } from './tool.js';

const PRESENTATION = 'https://purl.imsglobal.org/spec/lti/claim/launch_presentation';
const PICKER = 'https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings';
const VANITY = 'https://learn.school.invalid';
const tool = await startTool();
const { lms, course, instructor: person, installed } = await connectLms('canvas');

/** The sources that may frame a page, or undefined if any may. */
async function ancestorsOf(url, status = 200) {
  const { headers } = await supertest(tool.server).get(url.replace(tool.url, '')).expect(status);
  assert.match(headers['content-security-policy'], /^default-src 'self'/);
  return /frame-ancestors (.*)/.exec(headers['content-security-policy'])?.[1].split(' ');
}

const launch = (options) => lms.launch({ person, course, ...options });
const returningTo = (url) => launch({ claims: (c) => (c[PRESENTATION].return_url = url) });
const registered = [lms.url, new URL(installed.authUrl).origin, installed.issuer];

test("a session's pages may be framed by the LMS, and by the host that the person is on", async () => {
  assert.deepEqual(await ancestorsOf((await launch()).url), registered);
  const vanity = await returningTo(`${VANITY}/courses/1`);
  assert.deepEqual(await ancestorsOf(vanity.url), [...registered, VANITY]);
  const picker = await launch({
    placement: 'link_selection',
    claims: (c) => (c[PICKER].deep_link_return_url = `${VANITY}/picked`),
  });
  assert.deepEqual(await ancestorsOf(picker.url), [...registered, VANITY]);
});

test('an odd return address stops no launch, and never gets into the policy', async () => {
  assert.deepEqual(await ancestorsOf((await returningTo('/courses/1')).url), registered);
  for (const host of ['my_lms.invalid', '[::1]', 'a;sandbox']) {
    assert.equal(await ancestorsOf((await returningTo(`https://${host}/`)).url), undefined);
  }
});

test('nobody may frame the set-up page or the consent window', async () => {
  const page = await launch();
  assert.deepEqual(await ancestorsOf(`/setup/${await invite(newInstitution())}`), ["'none'"]);
  assert.deepEqual(await ancestorsOf(consentLink(sessionOf(page)), 302), ["'none'"]);
});

test('the login and error pages show in any frame', async () => {
  const query = new URLSearchParams({ iss: installed.issuer, login_hint: '1', tested: '1' });
  assert.equal(await ancestorsOf(`/lti/login?${query}`), undefined);
  assert.equal(await ancestorsOf('/lti/launch', 400), undefined);
  assert.equal(await ancestorsOf(`${(await launch()).url}/${'0'.repeat(24)}`, 404), undefined);
});
