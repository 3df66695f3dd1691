import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AGS, practice, send } from './practice-tool.js';

const CONFIGURATION = 'https://purl.imsglobal.org/spec/lti-tool-configuration';
const SCORE_SCOPE = 'https://purl.imsglobal.org/spec/lti-ags/scope/score';

/** Gives the practice tool a registration page, and opens it from the admin's page. */
async function registering(t, kind) {
  const world = await practice(kind);
  t.after(world.close);
  const { lms, tool, admin } = world;
  let body;
  tool.app.get('/register', async ({ query }, response) => {
    const headers = {
      authorization: `Bearer ${query.registration_token}`,
      'content-type': 'application/json',
    };
    const { registration_endpoint } = (await send(query.openid_configuration, { headers })).body;
    const reply = await send(registration_endpoint, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    response.status(reply.status).json(reply.body);
  });
  const adminPage = () => lms.browser().open(`${lms.pageUrl(admin)}/admin`);
  async function register(messages, update = '', client_name = 'Second') {
    body = {
      ...{ application_type: 'web', response_types: ['id_token'], client_name, scope: SCORE_SCOPE },
      grant_types: ['implicit', 'client_credentials'],
      token_endpoint_auth_method: 'private_key_jwt',
      initiate_login_uri: `${tool.url}/login`,
      redirect_uris: [`${tool.url}/launch`],
      jwks_uri: `${tool.url}/keys`,
      [CONFIGURATION]: {
        domain: 'localhost',
        target_link_uri: `${tool.url}/launch`,
        claims: ['sub'],
        messages,
      },
    };
    const framed = await (
      await adminPage()
    ).submit('#register', { url: `${tool.url}/register`, update });
    const { status, html } = await framed.follow('#tool-frame');
    return { status, body: JSON.parse(html) };
  }
  return { ...world, register, adminPage };
}

test('Canvas wants placements, shares no names by default and names the deployment at the top', async (t) => {
  const { lms, register, claims, instructor } = await registering(t, 'canvas');
  const refused = await register([{ type: 'LtiResourceLinkRequest' }]);
  assert.equal(refused.status, 422);
  assert.match(refused.body.errors[0], /placements\. /);

  const { body } = await register([
    { type: 'LtiResourceLinkRequest', placements: ['course_navigation'] },
  ]);
  assert.equal(Number.isSafeInteger(Number(body.client_id)), false);
  assert.equal(body[CONFIGURATION].deployment_id, undefined);
  assert.equal(body.deployment_id, lms.tools[1].deployments[0].id);
  const launched = await claims({ person: instructor });
  assert.deepEqual(
    [launched.aud, launched.name, launched[AGS].scope],
    [body.client_id, undefined, [SCORE_SCOPE]],
  );
  await assert.rejects(
    claims({ person: instructor, placement: 'link_selection' }),
    /not registered for/,
  );
  assert.equal((await send(`${lms.url}/api/lti/security/openid-configuration`)).status, 401);
});

test('Canvas takes a JSON key, and says what a bad one lacks', async (t) => {
  const { lms, tool, adminPage, course, instructor } = await registering(t, 'canvas');
  const settings = { placements: [{ placement: 'course_navigation' }] };
  const key = {
    ...{ title: 'Pasted', description: '', public_jwk_url: `${tool.url}/keys` },
    ...{ oidc_initiation_url: `${tool.url}/login`, target_link_uri: `${tool.url}/launch` },
    extensions: [{ platform: 'canvas.instructure.com', privacy_level: 'public', settings }],
  };
  const paste = async (json) =>
    (await adminPage()).submit('#add-json-key', { json: JSON.stringify(json) });
  assert.match(
    (await paste({ ...key, public_jwk_url: undefined })).text,
    /public_jwk_url or public_jwk/,
  );
  await paste(key);
  assert.equal((await lms.launch({ person: instructor, course })).text, 'Launched');
  assert.equal(tool.login.client_id, lms.tools.find(({ name }) => name === 'Pasted').clientId);
});

test('a Moodle tool is Pending until activated, and "Update" keeps its client id', async (t) => {
  const { lms, register, adminPage, course, instructor } = await registering(t, 'moodle');
  const messages = [{ type: 'LtiDeepLinkingRequest' }];
  const { body } = await register(messages);
  const launch = () => lms.launch({ person: instructor, course });
  const pickers = async () =>
    (await lms.browser().open(lms.pageUrl(instructor, course))).document.querySelectorAll(
      '.add-activity',
    ).length;
  await assert.rejects(launch, /not installed and active/);
  const activated = await (await adminPage()).submit('[value="enable"]');
  assert.deepEqual([(await launch()).text, await pickers()], ['Launched', 1]);
  await activated.submit('[value="offer"]');
  assert.equal(await pickers(), 2);

  const updated = await register(messages, body.client_id, 'Renamed');
  assert.deepEqual(
    [updated.body.client_id, lms.tools.map(({ name }) => name)],
    [body.client_id, ['Itemwise', 'Renamed']],
  );
  assert.equal(await pickers(), 1);
});
