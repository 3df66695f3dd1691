import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toolConfiguration } from '#itemwise/lms/tool';
import { forgetCachedRegistrations, Registrations } from '#itemwise/store/registrations';
import { reportViewers } from '#itemwise/web/access';
import { assertRefused, connectLms, sessionOf, startLms, startTool } from '../launch/tool.js';
import { itemwise } from '../support/cli.js';
import { startModelServer } from '../support/model-server.js';

const tool = await startTool();
const lms = await startLms('moodle');
const { clientId } = lms.installTool(toolConfiguration());
const { instructor, admin, course } = lms.sample;
const launch = (options) => lms.launch({ person: instructor, course, ...options });

async function succeeds(...args) {
  const { status, stdout, stderr } = await itemwise(args, tool.env);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function fails(words, ...args) {
  const { status, stderr } = await itemwise(args, tool.env);
  assert.match(stderr, words);
  assert.equal(status, 1);
}

test('register makes an institution, which invite then finds by name', async () => {
  const details = ['--lms', 'moodle', '--address', lms.url, '--client-id', clientId];
  await fails(/--token-url/, 'register', 'North College', ...details, '--token-url', 'nowhere');
  await succeeds('register', 'North College', ...details);
  assert.equal(sessionOf(await launch()).role, 'teacher');
  await fails(/under another name/, 'register', 'North Colege', ...details);
  const printed = await succeeds('invite', 'north  college');
  assert.match(printed, /North College \(which keeps/);
  const page = await lms.browser().open(/http\S+/.exec(printed)[0]);
  assert.ok(page.text.includes(clientId));
});

test('doctor passes with steps to do, and fails naming each broken connection', async (t) => {
  let answer = { body: { choices: [{ message: { content: '{"ready":true}' } }] } };
  const model = await startModelServer({ intercept: () => answer });
  t.after(() => model.close());
  const env = { ...tool.env, ...model.env };
  const well = await itemwise(['doctor'], env);
  assert.match(well.stdout, /works +Model: .* answers/);
  assert.match(well.stdout, /to do +Course content: Enter the web service token/);
  assert.equal(well.status, 0, well.stdout);

  answer = { status: 401 };
  lms.settings.keysetReachable = false;
  const ill = await itemwise(['doctor', '--json'], { ...env, PUBLIC_URL: lms.url });
  lms.settings.keysetReachable = true;
  const checks = JSON.parse(ill.stdout).sections.flatMap((section) => section.checks);
  assert.deepEqual(
    checks.filter(({ state }) => state === 'fails').map(({ name }) => name),
    ['Public address', 'Model', 'Service token'],
  );
  assert.equal(ill.status, 1);
});

test('grant opens the reports across courses, and revoke closes them', async () => {
  const session = sessionOf(await launch({ person: admin }));
  const { institutionId, personId } = session;
  await assert.rejects(reportViewers(session), new RegExp(`grant ${institutionId} ${personId}`));
  await succeeds('grant', institutionId, personId);
  await reportViewers(session);
  await succeeds('revoke', 'North College', personId);
  await assert.rejects(reportViewers(session), /need a grant/);
});

test('approve reaches a running server at once, and unregister shuts the LMS out', async () => {
  const [, id] = /registration (\w+):/.exec(await succeeds('institutions'));
  const claims = (c) => (c['https://purl.imsglobal.org/spec/lti/claim/deployment_id'] = '8');
  assertRefused(await launch({ claims }), 403, /deployment 8/);
  await succeeds('approve', id, '8');
  assert.equal(sessionOf(await launch({ claims })).role, 'teacher');
  await succeeds('unregister', id);
  forgetCachedRegistrations();
  assertRefused(await launch(), 403, /not registered/);
});

test('rotate-key publishes a second key, and refuses the wrong secret', async () => {
  const wrong = await itemwise(['rotate-key'], { ...tool.env, ITEMWISE_SECRET: 'x'.repeat(32) });
  assert.match(wrong.stderr, /ITEMWISE_SECRET is not the one/);
  await succeeds('rotate-key');
  assert.equal((await (await fetch(`${tool.url}/lti/keys`)).json()).keys.length, 2);
});

test('register keeps the endpoints at a new address, and says that the API key is gone', async () => {
  const issuer = 'https://own-issuer.invalid';
  const { lms, institution, installed } = await connectLms('canvas', { issuer });
  const again = async (address, ...flags) => {
    const details = ['--lms', 'canvas-self-hosted', '--client-id', installed.clientId, ...flags];
    const printed = await succeeds('register', institution.id, ...details, '--address', address);
    const [stored, another] = await Registrations.find({ institutionId: institution.id });
    assert.equal(another, undefined);
    return { printed, kept: [stored.issuer, stored.authUrl, stored.tokenUrl, stored.jwksUrl] };
  };
  const { authUrl, tokenUrl, jwksUrl } = installed;
  const flagged = await again(lms.url, '--token-url', `${tokenUrl}/2`);
  assert.deepEqual(flagged.kept, [issuer, authUrl, `${tokenUrl}/2`, jwksUrl]);
  assert.doesNotMatch(flagged.printed, /API key/);
  const moved = await again(tool.url);
  assert.deepEqual(moved.kept, flagged.kept);
  assert.match(moved.printed, /API key .* must be entered again/);
});
