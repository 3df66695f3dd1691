import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, test } from 'node:test';
import { platformAt, siteAddress } from '#itemwise/lms/install/addresses';
import { discoverSite, requestRegistration } from '#itemwise/lms/install/dynamic-registration';
import { SCOPES } from '#itemwise/lms/scopes';
import { toolConfiguration } from '#itemwise/lms/tool';
import { Invitations } from '#itemwise/store/invitations';
import { contentAccessOf, Registrations } from '#itemwise/store/registrations';
import { invite } from '#itemwise/workflows/install/invitations';
import { registerPlatform } from '#itemwise/workflows/install/register';
import {
  assertRefused,
  connectLms,
  courseOf,
  newInstitution,
  sessionOf,
  startLms,
  startTool,
} from '../launch/tool.js';
import { serve } from '../materials/lms/site.js';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
for (const name of Object.keys(process.env)) if (/^OPENAI_/.test(name)) delete process.env[name];
const tool = await startTool();

async function openInvitation(lms, institution = newInstitution()) {
  const page = await lms.browser().open(`${tool.url}/setup/${await invite(institution)}`);
  const url = page.document.querySelector('#registration-url').textContent;
  const tests = () => page.browser.open(`${page.url}/tests`);
  return { page, url, tests, institution };
}

const launchAsTeacher = (lms, options) =>
  lms.launch({ person: lms.sample.instructor, course: lms.sample.course, ...options });

/** The checks that do not pass, each with its state and message. */
function unfinished({ document }) {
  assert.equal(document.querySelectorAll('[data-check]').length, 8);
  const rows = [...document.querySelectorAll('[data-check]:not([data-state="works"])')];
  const text = (row) => row.textContent.trim().replace(/\s+/g, ' ');
  return Object.fromEntries(rows.map((row) => [row.dataset.check, text(row)]));
}

describe('Canvas by Dynamic Registration', async () => {
  const lms = await startLms('canvas', { registrationDeploys: false });
  const { page, url, tests, institution } = await openInvitation(lms);

  test('gets the four placements, every service, and names without e-mail', async () => {
    assert.match((await lms.register(url)).text, /Itemwise is registered/);
    const [{ placements, scopes, privacyLevel }] = lms.tools;
    assert.deepEqual(
      placements.map(({ placement }) => placement),
      ['course_navigation', 'account_navigation', 'assignment_selection', 'link_selection'],
    );
    assert.deepEqual([scopes, privacyLevel], [Object.values(SCOPES), 'name_only']);
    assert.deepEqual(Object.keys(unfinished(await tests())), ['First launch', 'Course content']);
  });

  test("keeps the school's own host, though every endpoint is on a shared one", async () => {
    const { apiBaseUrl, tokenUrl } = await Registrations.findOne({ institutionId: institution.id });
    assert.notEqual(new URL(tokenUrl).origin, lms.url);
    assert.equal(apiBaseUrl, lms.url);
  });

  test('cannot use the invitation twice, or reach the set-up page from its address', async () => {
    assertRefused(await lms.register(url), 409, /invitation has been used/);
    assert.equal(lms.tools.length, 1);
    const guess = await page.browser.open(url.replace('/lti/register/', '/setup/'));
    assert.equal(guess.status, 404);
  });

  test('does not let another school on the same key claim the first deployment', async () => {
    const claims = (c) => (c[`${LTI}tool_platform`].guid = 'another school');
    assertRefused(await launchAsTeacher(lms, { claims }), 403, /has not been approved/);
  });

  test("approves the school's first deployment unasked, and later ones through an admin", async () => {
    assert.equal(sessionOf(await launchAsTeacher(lms)).institutionId, institution.id);
    const claims = (c) => (c[`${LTI}deployment_id`] = '9:sub-account');
    assertRefused(await launchAsTeacher(lms, { claims }), 403, /administrator approves it/);
    sessionOf(await launchAsTeacher(lms, { claims, person: lms.sample.admin }));
    assert.equal(sessionOf(await launchAsTeacher(lms, { claims })).role, 'teacher');
  });

  test('takes an API key, tests it, and neither shows nor stores it in clear', async () => {
    const { id, secret } = lms.addApiKey(lms.tools[0], toolConfiguration().oauthRedirectUri);
    const wrong = await (await tests()).submit('.content-form', { id, secret: 'wrong' });
    assert.match(unfinished(wrong)['Course content'], /^fails/);
    const right = await wrong.submit('.content-form', { id, secret: ` ${secret}\n` });
    assert.deepEqual(unfinished(right), {});
    const stored = await Registrations.find({ institutionId: institution.id });
    assert.ok(!(right.html + JSON.stringify(stored)).includes(secret));
  });

  test('names a withdrawn scope, and a key that is switched off', async () => {
    const [key] = lms.tools;
    key.scopes = key.scopes.filter((scope) => scope !== SCOPES.score);
    assert.match(unfinished(await tests())['Grades and roster'], /^fails .*"score"/);
    key.enabled = false;
    assert.match(unfinished(await tests())['Service token'], /^fails .*switched on/);
  });

  test('keeps its courses, people and API key when registered again', async () => {
    lms.tools[0].enabled = true;
    const before = sessionOf(await launchAsTeacher(lms));
    await lms.register((await openInvitation(lms, institution)).url);
    const launched = await launchAsTeacher(lms, { tool: lms.tools[1] });
    const after = sessionOf(launched);
    assert.deepEqual([after.courseId, after.personId], [before.courseId, before.personId]);
    const access = await contentAccessOf(await courseOf(launched));
    assert.equal(access.clientId, lms.tools[0].apiKey.id);
  });

  test('refuses to move the site to another institution', async () => {
    assertRefused(await lms.register((await openInvitation(lms)).url), 409, /under another name/);
    assert.equal(lms.tools.length, 2);
  });
});

describe('Moodle by Dynamic Registration', async () => {
  const lms = await startLms('moodle');
  const { page, url, tests, institution } = await openInvitation(lms);

  test('keeps the invitation when Moodle refuses, or another site claims to be it', async (t) => {
    const offer = (host, token) =>
      `${url}?openid_configuration=${host}/mod/lti/openid-configuration.php&registration_token=${token}`;
    assertRefused(await page.browser.open(url), 400, /for your LMS to open/);
    assertRefused(
      await page.browser.open(offer(lms.url, 'stale')),
      502,
      /refused the registration/,
    );
    const copy = await (await fetch(`${lms.url}/mod/lti/openid-configuration.php`)).text();
    const impostor = createServer((_, response) => response.end(copy)).listen(0, '127.0.0.1');
    t.after(() => impostor.close().closeAllConnections());
    await once(impostor, 'listening');
    const alias = `http://127.0.0.1:${impostor.address().port}`;
    assertRefused(await page.browser.open(offer(alias, 'any')), 403, /not its address/);
    assert.match((await tests()).text, /No LMS has registered yet/);
  });

  test('registers once when asked twice at the same moment', async () => {
    const pages = await Promise.all([lms.register(url), lms.register(url)]);
    assert.deepEqual(pages.map(({ status }) => status).sort(), [200, 409]);
    assert.equal(lms.tools.length, 1);
    assert.match(unfinished(await tests())['First launch'], /^to do .*Activate the tool/);
  });

  test('names each step until none is missing', async () => {
    lms.tools[0].enabled = true;
    lms.settings.keysetReachable = false;
    assert.match(unfinished(await tests())['Service token'], /^fails .*HTTP security/);
    lms.settings.keysetReachable = true;
    assert.equal(sessionOf(await launchAsTeacher(lms)).institutionId, institution.id);
    const serviceToken = lms.webServiceToken().value;
    assert.deepEqual(
      unfinished(await (await tests()).submit('.content-form', { serviceToken })),
      {},
    );
  });

  test('"Update" changes the registration in place', async () => {
    const again = await openInvitation(lms, institution);
    assert.equal((await lms.register(again.url, { update: lms.tools[0] })).status, 200);
    assert.equal(await Registrations.countDocuments({ institutionId: institution.id }), 1);
    assert.deepEqual(unfinished(await again.tests()), {});
  });

  test('approves a deployment from the page', async () => {
    const claims = (c) => (c[`${LTI}deployment_id`] = '12');
    assertRefused(await launchAsTeacher(lms, { claims }), 403, /deployment 12/);
    await (await tests()).submit('.deployment-form', { deploymentId: '12' });
    assert.equal(sessionOf(await launchAsTeacher(lms, { claims })).role, 'teacher');
  });

  test("cannot change another institution's registration", async () => {
    const { registration } = await connectLms('moodle');
    const target = `${page.url}/registrations/${registration.id}/deployments`;
    const body = new URLSearchParams({ deploymentId: '5' });
    assert.equal((await page.browser.go({ url: target, body })).status, 422);
  });

  test('closes the page when the invitation expires', async () => {
    await Invitations.updateMany({ institutionId: institution.id }, { expiresAt: new Date() });
    assertRefused(await tests(), 404, /invitation has expired/);
  });
});

const storedFor = ({ id }) => Registrations.find({ institutionId: id }).lean();

test("Dynamic Registration keeps Canvas's guid and the deployment that it made", async () => {
  const lms = await startLms('canvas');
  const { url, institution } = await openInvitation(lms);
  await lms.register(url);
  const { guid, deploymentId } = lms.installation(lms.tools[0]);
  const [{ siteGuid, deploymentIds }] = await storedFor(institution);
  assert.deepEqual([siteGuid, deploymentIds], [guid, [deploymentId]]);
});

test("Canvas's reasons for a refusal are shown, in each shape that it gives them", async (t) => {
  let errors;
  const site = await serve(t, () => ({ status: 422, body: { errors } }));
  for (errors of [
    ['/jwks_uri is not allowed', '/scope is unknown'],
    [
      { field: '/jwks_uri', message: 'is not allowed' },
      { field: '/scope', message: 'is unknown' },
    ],
  ]) {
    await assert.rejects(
      requestRegistration({ lms: 'canvas', registrationUrl: site.url }, {}, 'any'),
      /422: \/jwks_uri is not allowed; \/scope is unknown/,
    );
  }
});

test('a self-hosted Canvas with its own issuer works from its first signed launch', async () => {
  const lms = await startLms('canvas', { sharedLoginHost: false, ownIssuer: true });
  const { page, institution } = await openInvitation(lms);
  const { clientId, apiKey, guid } = lms.installTool(toolConfiguration(institution.id));
  const fields = { kind: 'canvas-self-hosted', address: lms.url, clientId };
  await (await page.submit('#by-hand form', fields)).submit('.content-form', apiKey);

  // Anyone can start a login, so that alone changes nothing.
  const before = await storedFor(institution);
  const login = new URLSearchParams({ iss: lms.url, client_id: clientId, login_hint: 'anyone' });
  await fetch(`${tool.url}/lti/login?${login}`, { redirect: 'manual' });
  assert.deepEqual(await storedFor(institution), before);

  const launches = await Promise.all([launchAsTeacher(lms), launchAsTeacher(lms)]);
  for (const launched of launches) assert.equal(sessionOf(launched).role, 'teacher');
  assert.equal((await contentAccessOf(await courseOf(launches[0]))).clientId, apiKey.id);
  await (await openInvitation(lms, institution)).page.submit('#by-hand form', fields);
  const stored = await storedFor(institution);
  assert.deepEqual(
    stored.map(({ issuer, siteGuid }) => [issuer, siteGuid]),
    [[lms.url, guid]],
  );
});

test('a site whose courses are known under one issuer cannot slip to another', async () => {
  const { lms } = await connectLms('canvas', {}, { sharedLoginHost: false });
  sessionOf(await launchAsTeacher(lms));
  lms.settings.ownIssuer = true;
  assertRefused(await launchAsTeacher(lms), 403, /not registered/);
});

test('a double click on Register registers once, and both land on the tests', async () => {
  const lms = await startLms('moodle');
  const { page } = await openInvitation(lms);
  const { clientId } = lms.installTool(toolConfiguration());
  const send = () => page.submit('#by-hand form', { kind: 'moodle', address: lms.url, clientId });
  for (const { status, url } of await Promise.all([send(), send()]))
    assert.deepEqual([status, url], [200, `${page.url}/tests`]);
});

test('a mistyped client id is corrected on the same page, until a course has been opened', async () => {
  const lms = await startLms('moodle');
  const { page, institution } = await openInvitation(lms);
  const { clientId, serviceToken } = lms.installTool(toolConfiguration());
  const typo = await page.submit('#by-hand form', {
    kind: 'moodle',
    address: lms.url,
    clientId: 'x',
  });
  assert.match(unfinished(typo)['Service token'], /^fails .*client id x/);
  await typo.submit('.content-form', { serviceToken });

  const refused = await typo.submit('.correction-form', {
    clientId,
    address: `${lms.url}/nowhere`,
  });
  assertRefused(refused, 422, /no signing keys/);
  const corrected = await refused.submit('.correction-form', { address: lms.url });
  assert.deepEqual(Object.keys(unfinished(corrected)), ['First launch']);
  assert.equal(sessionOf(await launchAsTeacher(lms)).institutionId, institution.id);

  for (const stale of [typo, corrected]) {
    const late = await stale.submit('.correction-form', { clientId: 'y' });
    assertRefused(late, 422, /nothing was changed/);
    assert.equal(late.document.querySelector('.correction-form'), null);
  }
  assert.deepEqual(
    (await storedFor(institution)).map((each) => each.clientId),
    [clientId],
  );
});

for (const [kind, mistyped] of [
  ['canvas', ({ apiKey }) => ({ id: apiKey.id, secret: 'mistyped' })],
  ['moodle', () => ({ serviceToken: 'mistyped' })],
]) {
  test(`${kind}: a mistyped secret does not replace a working one`, async () => {
    const { lms, institution, installed } = await connectLms(kind);
    const { page, tests } = await openInvitation(lms, institution);
    assertRefused(
      await page.submit('.content-form', mistyped(installed)),
      422,
      /earlier one is kept/,
    );
    assert.equal(unfinished(await tests())['Course content'], undefined);
  });
}

test('short role names count as course roles, and never as an administrator', async () => {
  const { lms } = await connectLms('moodle');
  for (const [roles, role] of [
    [['Instructor'], 'teacher'],
    [['Learner'], 'student'],
    [['Instructor', 'TeachingAssistant'], 'assistant'],
    [['Administrator', 'Instructor'], 'teacher'],
  ]) {
    const session = sessionOf(
      await launchAsTeacher(lms, { claims: (c) => (c[`${LTI}roles`] = roles) }),
    );
    assert.deepEqual([session.role, session.isAdmin], [role, false]);
  }
});

test('a Canvas that names no host is at its endpoints, unless all schools share those', async (t) => {
  const lms = await startLms('canvas', { sharedLoginHost: false, accountDomain: false });
  const { url, institution } = await openInvitation(lms);
  await lms.register(url);
  const stored = await Registrations.findOne({ institutionId: institution.id });
  assert.equal(stored.apiBaseUrl, lms.url);

  // Discovery only reads this reply, and calls none of the addresses in it.
  const configuration = JSON.stringify({
    issuer: stored.issuer,
    authorization_endpoint: stored.authUrl,
    token_endpoint: stored.tokenUrl,
    jwks_uri: stored.jwksUrl,
    registration_endpoint: 'https://sso.canvaslms.com/api/lti/registrations',
  });
  const site = createServer((_, response) => response.end(configuration)).listen(0, '127.0.0.1');
  t.after(() => site.close().closeAllConnections());
  await once(site, 'listening');
  const offer = { openid_configuration: `http://127.0.0.1:${site.address().port}/` };
  await assert.rejects(discoverSite(offer), /school's own address.*by hand/);
});

test('a copy of a self-hosted Canvas does not replace the original', async () => {
  const { lms, institution, installed } = await connectLms('canvas');
  const copy = await startLms('canvas');
  const { page } = await openInvitation(copy, institution);
  const fields = { kind: 'canvas-self-hosted', address: copy.url, clientId: installed.clientId };
  assertRefused(await page.submit('#by-hand form', fields), 422, /for another institution/);
  assert.equal(sessionOf(await launchAsTeacher(lms)).institutionId, institution.id);
});

test('a wrong Moodle address registers nothing, and keeps the invitation', async () => {
  const lms = await startLms('moodle');
  const { page, institution } = await openInvitation(lms);
  const { clientId } = lms.installTool(toolConfiguration());
  const fields = { kind: 'moodle', clientId, address: `${lms.url}/calendar/view.php` };
  const refused = await page.submit('#by-hand form', fields);
  assertRefused(refused, 422, /no signing keys.*front page/);
  await refused.submit('#by-hand form', { address: lms.url });
  const stored = await Registrations.find({ institutionId: institution.id });
  assert.deepEqual(
    stored.map(({ issuer }) => issuer),
    [lms.url],
  );
});

test('Canvas by JSON key and form, keeping what was typed when it is refused', async () => {
  const lms = await startLms('canvas');
  const { page, institution } = await openInvitation(lms);
  const { clientId } = lms.addJsonKey(page.document.querySelector('#canvas-key').textContent);
  const fields = { kind: 'canvas-self-hosted', clientId };
  const refused = await page.submit('#by-hand form', { ...fields, address: 'not an address' });
  assertRefused(refused, 422, /Give an address such as/);
  const done = await refused.submit('#by-hand form', { address: `${lms.url}/accounts/1` });
  assert.deepEqual(Object.keys(unfinished(done)), ['First launch', 'Course content']);
  const picker = sessionOf(await launchAsTeacher(lms, { placement: 'link_selection' }));
  assert.deepEqual([picker.institutionId, typeof picker.ticket], [institution.id, 'string']);
});

test('credentials do not follow a registration to another address', async () => {
  const { lms, institution, installed } = await connectLms('canvas');
  const course = await courseOf(await launchAsTeacher(lms));
  assert.equal((await contentAccessOf(course)).baseUrl, lms.url);
  const moved = { ...installed, apiKey: undefined, apiBaseUrl: tool.url };
  await registerPlatform({ institution, lms: 'canvas', ...moved });
  assert.equal(await contentAccessOf(course), null);
});

test('the standard endpoints follow from an address as people paste it', () => {
  const at = (kind, text) => {
    const { issuer, jwksUrl, apiBaseUrl } = platformAt(kind, siteAddress.parse(text), '1');
    return [issuer, new URL(jwksUrl).host, apiBaseUrl].join(' ');
  };
  assert.equal(
    at('canvas', ' canvas.school.example/courses/3 '),
    'https://canvas.instructure.com sso.canvaslms.com https://canvas.school.example',
  );
  assert.equal(
    at('canvas', 'https://school.beta.instructure.com/'),
    'https://canvas.beta.instructure.com sso.beta.canvaslms.com https://school.beta.instructure.com',
  );
  for (const page of ['', '/', '/my/', '/admin/search.php#linkmodules', '/index.php']) {
    assert.equal(
      at('moodle', `https://School.example/learn${page}`),
      'https://school.example/learn school.example https://school.example/learn',
    );
  }
});
