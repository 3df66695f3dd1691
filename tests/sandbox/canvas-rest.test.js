import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { post, practice, send } from './practice-tool.js';

const world = await practice('canvas');
const { lms, tool, install, course, instructor } = world;
const { apiKey } = install.tool;
const client = { client_id: apiKey.id, client_secret: apiKey.secret };
after(world.close);

function askConsent(scopes = apiKey.scopes) {
  const query = new URLSearchParams({
    ...{ client_id: apiKey.id, response_type: 'code', state: 's' },
    ...{ redirect_uri: tool.registration.oauthRedirectUri, scope: scopes.join(' ') },
  });
  return lms.browser().open(`${lms.url}/login/oauth2/auth?${query}`);
}

async function grant(scopes) {
  const { code } = JSON.parse((await (await askConsent(scopes)).submit('#authorize')).html);
  return (await post(install.tokenUrl, { ...client, grant_type: 'authorization_code', code })).body;
}

const refresh = ({ refresh_token }) =>
  post(install.tokenUrl, { ...client, grant_type: 'refresh_token', refresh_token });
const get = (url, { access_token }, headers) =>
  send(new URL(url, lms.url), { headers: { authorization: `Bearer ${access_token}`, ...headers } });
const api = (path, where = course) => `/api/v1/courses/${where.id}${path}`;
const token = await grant();

function setting(t, object, name, value) {
  const before = object[name];
  t.after(() => (object[name] = before));
  object[name] = value;
}

test('consent can be declined, and needs scopes that the key has', async () => {
  assert.equal(token.user.id, Number(instructor.id));
  const declined = await (await askConsent()).submit('#cancel');
  assert.deepEqual(JSON.parse(declined.html), { error: 'access_denied', state: 's' });
  for (const scopes of [[], ['url:GET|/api/v1/users']]) {
    assert.equal(JSON.parse((await askConsent(scopes)).html).error, 'invalid_scope');
  }
});

test('a refresh replaces the access token and gives no refresh token', async (t) => {
  const first = await grant();
  const second = (await refresh(first)).body;
  assert.equal(second.refresh_token, undefined);
  const stale = await get(api('/files'), first);
  assert.deepEqual([stale.status, stale.headers.has('www-authenticate')], [401, true]);
  assert.equal((await get(api('/files'), second)).status, 200);
  setting(t, apiKey, 'scopes', apiKey.scopes.slice(1));
  assert.equal((await get(api('/files'), second)).status, 401);
  assert.equal((await refresh(first)).body.error_description, 'refresh_token not found');
});

test('a missing scope, permission or user agent each has its own reply', async () => {
  const narrow = await get(api('/files'), await grant(apiKey.scopes.slice(0, 1)));
  assert.deepEqual([narrow.status, narrow.headers.has('www-authenticate')], [401, false]);
  assert.equal(narrow.body.errors[0].message, 'Insufficient scopes on access token.');
  assert.equal((await get(api('/files', lms.addCourse()), token)).status, 403);
  assert.match((await get(api('/files'), token, { 'user-agent': '' })).text, /user agent/);
});

test('include[] is ignored unless the key allows it', async (t) => {
  const read = async () => [
    'syllabus_body' in (await get(api('?include[]=syllabus_body'), token)).body,
    'items' in (await get(api('/modules?include[]=items'), token)).body[0],
    'body' in (await get(api('/pages?include[]=body'), token)).body[0],
  ];
  assert.deepEqual(await read(), [true, true, true]);
  setting(t, apiKey, 'allowIncludes', false);
  assert.deepEqual(await read(), [false, false, false]);
  const [page] = (await get(api('/pages'), token)).body;
  assert.match((await get(api(`/pages/${page.url}`), token)).body.body, /protolith/);
});

test('lists hold ten rows, and large ids are bare numbers unless strings are asked for', async (t) => {
  setting(t, lms.settings, 'largeIds', true);
  const large = lms.addCourse();
  lms.enrol(large, instructor, 'teacher');
  const files = Array.from({ length: 12 }, (_, n) => lms.addContent(large, { name: `${n}.txt` }));
  const { body, text, headers } = await get(api('/files', large), token);
  assert.equal(body.length, 10);
  assert.ok(!Number.isSafeInteger(body[0].id) && text.includes(`"id":${files[0].id},`));
  const next = /<([^>]+)>; rel="next"/.exec(headers.get('link'))[1];
  const rest = await get(next, token, { accept: 'application/json+canvas-string-ids' });
  assert.deepEqual(
    rest.body.map(({ id }) => id),
    [files[10].id, files[11].id],
  );
});

test('a download goes by another host, or ends on a login page', async (t) => {
  const key = (await get(api('/files?search_term=answer'), token)).body[0];
  assert.deepEqual([key.hidden, key.hidden_for_user], [true, false]);
  const file = await get(key.url, token);
  assert.ok(file.text.startsWith('%PDF') && !file.url.startsWith(lms.url));
  assert.equal((await get(file.url, token)).status, 400);
  const anonymous = await send(key.url);
  assert.deepEqual([anonymous.status, anonymous.url], [200, `${lms.url}/login`]);

  setting(t, lms.settings, 'downloadScope', false);
  assert.equal((await get(key.url, token)).status, 401);
  const { public_url } = (await get(`/api/v1/files/${key.id}/public_url`, token)).body;
  assert.equal((await send(public_url)).text, file.text);
});

test('calls in turn pass the throttle, and a full bucket does not', async (t) => {
  setting(t, lms.settings, 'rateLimit', 60);
  for (let call = 0; call < 5; call++) assert.equal((await get(api(''), token)).status, 200);
  const together = await Promise.all(Array.from({ length: 30 }, () => get(api(''), token)));
  const throttled = together.find(({ status }) => status === 429);
  assert.match(throttled.text, /Rate Limit Exceeded/);
  assert.equal(throttled.headers.has('retry-after'), false);
});

test('only its folder shows that a file is in an unpublished one', async () => {
  const section = lms.addSection(course, { name: 'Keys', folderLocked: true });
  lms.addContent(course, { name: 'solutions.txt', section });
  const [file] = (await get(api('/files?search_term=solutions'), token)).body;
  const folder = (await get(api('/folders'), token)).body.find(({ id }) => id === file.folder_id);
  assert.deepEqual(
    [file.locked, folder.locked, folder.full_name],
    [false, true, 'course files/Keys'],
  );
});
