import assert from 'node:assert/strict';
import { test } from 'node:test';
import supertest from 'supertest';
import { configure } from '#itemwise/plumbing/settings';
import { invite } from '#itemwise/workflows/install/invitations';
import { consentLink } from '#itemwise/web/materials/consent';
import { cookieHeaderFor } from '../support/same-browser.js';
import { connectLms, newInstitution, sessionOf, startTool } from './tool.js';

const PRESENTATION = 'https://purl.imsglobal.org/spec/lti/claim/launch_presentation';
const PICKER = 'https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings';
const VANITY = 'https://learn.school.invalid';
const tool = await startTool();
const { lms, course, instructor: person, installed } = await connectLms('canvas');

async function policyOf(url, status, headers = {}) {
  const reply = await supertest(tool.server)
    .get(url.replace(tool.url, ''))
    .set({ ...cookieHeaderFor(url), ...headers });
  assert.equal(reply.status, status);
  const directives = reply.headers['content-security-policy'].split('; ').map((d) => d.split(' '));
  return Object.fromEntries(directives.map(([name, ...sources]) => [name, sources]));
}

const ancestorsOf = async (url, status = 200, headers) =>
  (await policyOf(url, status, headers))['frame-ancestors'];

const NOBODY = ["'none'"];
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
  for (const host of ['my_lms.invalid', '[::1]', 'a;sandbox', '*.school.invalid', '*']) {
    assert.deepEqual(await ancestorsOf((await returningTo(`https://${host}/`)).url), registered);
  }
  const underscored = await returningTo('https://my_lms.school.invalid/');
  assert.deepEqual(await ancestorsOf(underscored.url), [...registered, 'https://*.school.invalid']);
});

test('forms post only to us, and from the quiz picker to the LMS too', async () => {
  assert.deepEqual((await policyOf((await launch()).url, 200))['form-action'], ["'self'"]);
  const picker = await launch({ placement: 'link_selection' });
  assert.deepEqual((await policyOf(picker.url, 200))['form-action'], ["'self'", ...registered]);
});

test('nobody may frame the set-up page or the consent window', async () => {
  const page = await launch();
  assert.deepEqual(await ancestorsOf(`/setup/${await invite(newInstitution())}`), NOBODY);
  assert.deepEqual(await ancestorsOf(consentLink(sessionOf(page)), 302), NOBODY);
});

test("a session's refusals show in its LMS, also once it has expired", async (t) => {
  const { url } = await launch();
  assert.deepEqual(await ancestorsOf(`${url}/${'0'.repeat(24)}`, 404), registered);
  assert.deepEqual(await ancestorsOf(url.replace(/quizzes$/, 'nowhere'), 404), registered);
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 9 * 3600_000 });
  assert.deepEqual(await ancestorsOf(url, 401), registered);
});

test('the login shows in its own LMS, and a refusal in any registered one that led to it', async () => {
  const other = await connectLms('moodle');
  const login = { iss: other.installed.issuer, login_hint: '1', tested: '1' };
  assert.deepEqual(await ancestorsOf(`/lti/login?${new URLSearchParams(login)}`), [other.lms.url]);
  for (const [url, status] of Object.entries({ '/lti/launch': 400, '/s/x/take': 401, '/x': 404 })) {
    assert.deepEqual(await ancestorsOf(url, status), NOBODY);
    assert.deepEqual(await ancestorsOf(url, status, { origin: 'https://other.invalid' }), NOBODY);
    assert.deepEqual(await ancestorsOf(url, status, { origin: lms.url }), [lms.url]);
    assert.deepEqual(await ancestorsOf(url, status, { referer: `${lms.url}/a` }), [lms.url]);
  }
});

test("with no cookies on a school's second host, one refusal is shown and the next try works", async () => {
  const origin = 'https://second.school.invalid';
  const claims = (c) => (c[PRESENTATION].return_url = `${origin}/courses/1`);
  const browser = lms.browser({ cookies: false });
  const framersOf = ({ headers }) => headers.get('content-security-policy').split(' ');
  tool.onRequest = ({ method, headers }) => method === 'POST' && (headers.origin = origin);
  const refused = await launch({ browser, claims });
  const login = await launch({ browser, claims });
  tool.onRequest = null;
  assert.match(refused.text, /Reload the course page/);
  assert.ok(login.document.querySelector('#login'));
  for (const page of [refused, login]) assert.ok(framersOf(page).includes(origin));
});

test('every kind of response has the policy, and over HTTPS asks to stay there', async (t) => {
  const { url } = await launch();
  const paths = ['/', '/x', '/%', '/s/%/x', '/assets', '/assets/icon.svg', '/scripts/frame.js'];
  const headersOf = async (path) => (await supertest(tool.server).get(path)).headers;
  assert.equal((await headersOf('/'))['strict-transport-security'], undefined);
  configure({ ...tool.env, PUBLIC_URL: 'https://itemwise.invalid' });
  t.after(() => configure(tool.env));
  for (const path of [...paths, '/lti/keys', url.replace(tool.url, '')]) {
    const headers = await headersOf(path);
    assert.match(headers['content-security-policy'], /^default-src 'none';.* frame-ancestors /);
    assert.match(headers['strict-transport-security'], /^max-age=\d{8}/, path);
    assert.equal(headers['x-content-type-options'], 'nosniff');
    assert.equal(headers['referrer-policy'], 'no-referrer');
  }
});
