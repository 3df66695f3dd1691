// Each caller that is told an address by somebody else, against a second server that must not be
// called, or must not be given a secret. Downloads are in tests/materials/lms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { z } from 'zod';
import { CanvasApi } from '#itemwise/lms/content/canvas/api';
import { refresh } from '#itemwise/lms/content/canvas/oauth';
import { MoodleService } from '#itemwise/lms/content/moodle/service';
import { briefly } from '#itemwise/lms/content/transport';
import { readAll } from '#itemwise/lms/gradebook/reading';
import { discoverSite, requestRegistration } from '#itemwise/lms/install/dynamic-registration';
import { downloadKeys } from '#itemwise/lms/launch/platform-keys';
import { createServiceClient } from '#itemwise/lms/service-client';
import { requestServiceToken } from '#itemwise/lms/service-tokens';
import { configure } from '#itemwise/plumbing/settings';
import { generateKeyPair } from 'jose';
import { serve } from '../materials/lms/site.js';

const env = { PUBLIC_URL: 'http://localhost:4100', ITEMWISE_SECRET: 'x'.repeat(32) };
const allowPrivate = (allowed) => configure({ ...env, ALLOW_PRIVATE_ADDRESSES: String(allowed) });
const key = { kid: 'key', privateKey: (await generateKeyPair('RS256')).privateKey };

const platformAt = (url) => ({ lms: 'canvas', clientId: '1', apiBaseUrl: url, tokenUrl: url });
const offerAt = (url) => ({ openid_configuration: url, registration_token: 'secret' });
const canvasAt = (baseUrl) =>
  new CanvasApi({ baseUrl }, { current: async () => 'secret' }, briefly);
const rowsAt = (url) =>
  readAll(
    createServiceClient(platformAt(url), async () => key),
    { scope: 'rows', mediaType: 'application/json', page: z.array(z.number()) },
    `${url}/rows`,
  );

const CALLERS = {
  'key set': downloadKeys,
  'service token': (url) => requestServiceToken(platformAt(url), key, 'rows'),
  'grade and roster services': rowsAt,
  'registration, reading': (url) => discoverSite(offerAt(url)),
  'registration, posting': (url) =>
    requestRegistration({ lms: 'moodle', registrationUrl: url }, offerAt(url)),
  "Canvas's API": (url) => canvasAt(url).get('things', z.unknown()),
  "Canvas's API token": (baseUrl) => refresh({ baseUrl, clientSecret: 'secret' }, 'secret'),
  "Moodle's web service": (baseUrl) =>
    new MoodleService({ baseUrl, token: 'secret' }, briefly).call('things', {}, z.unknown()),
};

const granted = ({ form }) => form.scope && { body: { access_token: 'secret' } };

for (const [name, call] of Object.entries(CALLERS)) {
  test(`${name}: reaches a private address only if allowed, and follows no redirect`, async (t) => {
    const elsewhere = await serve(t, () => ({}));
    const moved = { status: 307, headers: { location: elsewhere.url } };
    const lms = await serve(t, (request) => (call === rowsAt && granted(request)) || moved);
    allowPrivate(false);
    await assert.rejects(call(lms.url), /ALLOW_PRIVATE_ADDRESSES/);
    assert.deepEqual(lms.calls, []);
    allowPrivate(true);
    await call(lms.url).catch((error) => assert.equal(error.name, 'Problem', error.stack));
    assert.ok(lms.calls.length > 0);
    assert.deepEqual(elsewhere.calls, []);
  });
}

test("a service's next page is not fetched from another host", async (t) => {
  allowPrivate(true);
  const elsewhere = await serve(t, () => ({ body: [] }));
  const page = { headers: { link: `<${elsewhere.url}/rows>; rel="next"` }, body: [1] };
  const lms = await serve(t, (request) => granted(request) || page);
  await assert.rejects(rowsAt(lms.url), /tokens go nowhere else/);
  assert.deepEqual(elsewhere.calls, []);
});

test("nor is Canvas's, even by a link whose path reads as a host", async (t) => {
  allowPrivate(true);
  const elsewhere = await serve(t, () => ({ body: [] }));
  const link = `<page:@${new URL(elsewhere.url).host}/more>; rel="next"`;
  const lms = await serve(t, ({ url }) =>
    url.includes('more') ? { body: [2] } : { headers: { link }, body: [1] },
  );
  assert.deepEqual(await canvasAt(lms.url).list('things', z.number()), [1, 2]);
  assert.deepEqual(elsewhere.calls, []);
});
