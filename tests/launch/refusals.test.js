import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import supertest from 'supertest';
import { toolConfiguration } from '#itemwise/lms/tool';
import { configure } from '#itemwise/plumbing/settings';
import { registerPlatform } from '#itemwise/workflows/install/register';
import {
  assertRefused,
  connectLms,
  newInstitution,
  sessionOf,
  startLms,
  startTool,
} from './tool.js';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const tool = await startTool();
const sites = { canvas: await connectLms('canvas'), moodle: await connectLms('moodle') };

const post = (path, fields) => supertest(tool.server).post(path).type('form').send(fields);

for (const [kind, { lms, course, instructor: person, installed }] of Object.entries(sites)) {
  describe(`a launch from ${kind}`, () => {
    const launch = (options) => lms.launch({ person, course, ...options });
    const hold = (options) => lms.holdLaunch({ person, course, ...options });

    test('is accepted 30 s late, or from a clock 30 s ahead', async () => {
      assert.equal(sessionOf(await launch({ clockOffset: -30 })).role, 'teacher');
      assert.equal(sessionOf(await launch({ clockOffset: 30 })).role, 'teacher');
    });

    test('is refused when forged', async () => {
      assertRefused(await launch({ forged: true }), 401, /could not be verified|not signed/);
    });

    test('is refused when expired, and when old but not yet expired', async () => {
      assertRefused(await launch({ clockOffset: -4000 }), 401, /has expired/);
      assertRefused(await launch({ claims: (c) => (c.iat -= 900) }), 401, /has expired/);
    });

    test('is refused when a claim was changed after signing, or nothing signed it', async () => {
      const held = await hold();
      const [header, , signature] = held.fields.id_token.split('.');
      const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
      const { kid } = JSON.parse(Buffer.from(header, 'base64url'));
      const changed = encode({ ...held.claims, sub: 'somebody else' });
      const cookie = await held.browser.jar.getCookieString(held.action);
      for (const id_token of [
        `${header}.${changed}.${signature}`,
        `${encode({ alg: 'none', kid })}.${changed}.`,
        'not a token',
      ]) {
        await post('/lti/launch', { ...held.fields, id_token })
          .set({ cookie })
          .expect(401, /could not be verified|not signed/);
      }
    });

    test('works once, even when sent several times at once with its cookie', async () => {
      const held = await hold();
      const cookie = await held.browser.jar.getCookieString(held.action);
      const send = () => post('/lti/launch', held.fields).set({ cookie });
      const replies = await Promise.all([send(), send(), send(), send()]);
      assert.deepEqual(replies.map(({ status }) => status).sort(), [303, 401, 401, 401]);
      assertRefused(await held.send(), 401, /already used/);
    });

    test('is refused in another browser, and still works in its own', async () => {
      const held = await hold();
      assertRefused(await held.send({ browser: lms.browser() }), 401, /another browser/);
      assert.equal(sessionOf(await held.send()).role, 'teacher');
    });

    test("is refused with another login's state", async () => {
      const first = await hold();
      const second = await hold({ browser: first.browser });
      const fields = { ...second.fields, id_token: first.fields.id_token };
      assertRefused(await second.send({ fields }), 401, /WRONG_NONCE/);
      const madeUp = { ...first.fields, state: 'made up' };
      assertRefused(await first.send({ fields: madeUp }), 401, /did not start at Itemwise/);
    });

    for (const [what, claims] of Object.entries({
      'another audience': (c) => (c.aud = 'another-tool'),
      'another authorised party': (c) => Object.assign(c, { aud: [c.aud, 'x'], azp: 'x' }),
      'another issuer': (c) => (c.iss = 'https://lms.invalid'),
      'another LTI version': (c) => (c[`${LTI}version`] = '1.1'),
      'an unknown message type': (c) => (c[`${LTI}message_type`] = 'LtiStartProctoring'),
    })) {
      test(`is refused with ${what}`, async () => {
        assertRefused(await launch({ claims }), 401, /could not be verified/);
      });
    }

    test('from a visitor who is not logged in says to log in', async () => {
      assertRefused(await launch({ claims: (c) => delete c.sub }), 403, /Log in/);
    });

    test('from a deployment that is not approved names it', async () => {
      const page = await launch({ claims: (c) => (c[`${LTI}deployment_id`] = '77:abc') });
      assertRefused(page, 403, new RegExp(`deployment 77:abc of client ${installed.clientId}`));
    });

    test('follows the LMS to a new key', async () => {
      await lms.rotateKey();
      assert.equal(sessionOf(await launch()).role, 'teacher');
    });
  });
}

test('an error posted in place of a token is explained, but its words are not repeated', async () => {
  const { lms, course, instructor: person } = sites.canvas;
  assertRefused(await lms.launch({ person, course, error: 'login_required' }), 401, /Log in again/);
  const words = { error: 'Call 555 0100', error_description: 'Call 555 0100' };
  const { text } = await post('/lti/launch', words).expect(401, /refused the launch/);
  assert.doesNotMatch(text, /555/);
});

test('missing, repeated and oversized fields get a readable page', async () => {
  await supertest(tool.server)
    .get('/lti/launch')
    .expect(400, /Open Itemwise from your course/);
  await post('/lti/login', 'iss=a&iss=b&login_hint=1').expect(400, /from your course/);
  await post('/lti/login', 'iss[$ne]=a&login_hint=1').expect(400, /from your course/);
  await post('/lti/launch', { id_token: 'x'.repeat(300_000), state: 's' }).expect(413, /<h1>/);
  await post('/lti/login', { iss: 'https://lms.invalid', login_hint: '1' }).expect(
    403,
    /not registered/,
  );
});

test('the key set is downloaded once, however many launches or unknown keys arrive', async () => {
  const { lms, course, students, installed } = await connectLms('canvas');
  const downloads = () => lms.requests.filter(({ url }) => installed.jwksUrl.endsWith(url)).length;
  const launches = students.slice(0, 5).map((person) => lms.launch({ person, course }));
  for (const page of await Promise.all(launches)) sessionOf(page);
  assert.equal(downloads(), 1);

  const held = await lms.holdLaunch({ person: students[0], course });
  const cookie = await held.browser.jar.getCookieString(held.action);
  const unknown = ['a', 'b', 'c'].map((kid) => {
    const header = Buffer.from(JSON.stringify({ alg: 'RS256', kid })).toString('base64url');
    const id_token = held.fields.id_token.replace(/^[^.]+/, header);
    return () => post('/lti/launch', { ...held.fields, id_token }).set({ cookie });
  });
  for (const send of unknown) await send().expect(401, /not signed by your LMS/);
  assert.equal(downloads(), 2);
});

test('over HTTPS, both cookies are partitioned and only this host can set them', async (t) => {
  configure({ ...tool.env, PUBLIC_URL: 'https://itemwise.invalid' });
  t.after(() => configure(tool.env));
  const { issuer, clientId } = sites.moodle.installed;
  const first = await post('/lti/login', { iss: issuer, client_id: clientId, login_hint: '1' });
  const [tester] = first.headers['set-cookie'];
  const second = await supertest(tool.server)
    .get(first.headers.location)
    .set({ cookie: tester.split(';')[0] });
  const query = new URL(second.headers.location).searchParams;
  assert.equal(query.get('redirect_uri'), 'https://itemwise.invalid/lti/launch');
  for (const cookie of [tester, second.headers['set-cookie'][0]]) {
    assert.match(cookie, /^__Host-.*; Path=\/;.* HttpOnly; Secure; Partitioned; SameSite=None$/);
  }
});

test('a proof kept by script counts only when our own page posts it', async () => {
  const { lms, course, instructor: person } = sites.moodle;
  const browser = lms.browser({ cookies: false });
  const login = await lms.launch({ person, course, browser });
  const { proof, next } = login.document.querySelector('#login').dataset;
  const answer = await browser.go({ url: next }, () => true);
  const fields = Object.fromEntries(answer.submission(answer.autoForm).body);

  const { text } = await post('/lti/launch', fields).expect(200);
  assert.ok(!text.includes(proof));
  const send = (value, origin, secret = 'a'.repeat(32)) =>
    post('/lti/launch', { ...fields, proof: value, secret }).set({ origin });
  await send(proof, lms.url).expect(401);
  await send(proof, 'null').expect(401);
  await send('', tool.url).expect(401);
  await send(proof, tool.url, '').expect(401);
  await send(proof, tool.url).expect(303);
});

describe('schools on one issuer', () => {
  test('that share a key are told apart by deployment', async () => {
    const { lms, institution, course, instructor } = await connectLms('canvas');
    const school = await lms.addSchool();
    const theirCourse = lms.addCourse({ school });
    const person = lms.addPerson({ school, admin: true });
    lms.enrol(theirCourse, person, 'teacher');
    const installed = lms.installTool({ ...toolConfiguration(institution.id), school });
    const launch = () => lms.launch({ person, course: theirCourse });
    assertRefused(await launch(), 403, /has not been approved/);

    const other = newInstitution();
    await registerPlatform({ institution: other, lms: 'canvas', ...installed });
    assert.equal(sessionOf(await launch()).institutionId, other.id);
    const ours = await lms.launch({ person: instructor, course });
    assert.equal(sessionOf(ours).institutionId, institution.id);
    await assert.rejects(
      registerPlatform({ institution: newInstitution(), lms: 'canvas', ...installed }),
      /belongs to another institution/,
    );
  });

  for (const knownBy of ['guid', 'host']) {
    test(`cannot take another's launches by entering its deployment, if known by ${knownBy}`, async () => {
      const lms = await startLms('canvas');
      const theirs = lms.installTool(toolConfiguration());
      const ours = lms.installTool({ ...toolConfiguration(), school: await lms.addSchool() });
      await registerPlatform({
        ...{ ...ours, institution: newInstitution(), lms: 'canvas' },
        siteGuid: knownBy === 'guid' ? ours.guid : undefined,
        deploymentId: theirs.deploymentId,
      });
      const page = await lms.launch({ person: lms.sample.instructor, course: lms.sample.course });
      assertRefused(page, 403, new RegExp(`another school or address than ${lms.url}`));
    });
  }

  test('that are self-hosted with the same client id are never guessed between', async () => {
    const twins = [];
    for (const lms of [await startLms('canvas'), await startLms('canvas')]) {
      const institution = newInstitution();
      const { tool: key } = lms.installTool(toolConfiguration());
      key.clientId = '10000000000001';
      key.deployments[0].id = '1:same';
      await registerPlatform({ institution, lms: 'canvas', ...lms.installation(key) });
      twins.push({ lms, key, institution });
    }
    for (const { lms, key, institution } of twins) {
      const launch = () => lms.launch({ person: lms.sample.instructor, course: lms.sample.course });
      assertRefused(await launch(), 409, /login address shown on its set-up page/);
      key.loginUrl = toolConfiguration(institution.id).loginUrl;
      assert.equal(sessionOf(await launch()).institutionId, institution.id);
    }
  });
});
