import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { CanvasApi } from '#itemwise/lms/content/canvas/api';
import { DOWNLOAD_SCOPE, PAGE_DATES_SCOPE, PAGE_SCOPE } from '#itemwise/lms/content/requirements';
import { testContentAccess } from '#itemwise/lms/content/check-access';
import { briefly } from '#itemwise/lms/content/transport';
import { pullMaterials } from '#itemwise/workflows/materials/pull';
import { z } from 'zod';
import {
  approve,
  byTitle,
  callsDuring,
  install,
  newCourse,
  pathsOf,
  serve,
  useSite,
  visit,
} from './site.js';

const site = useSite('canvas');
const needsConsent = async ({ open }) =>
  (await open('/materials')).document.querySelector('#connect') !== null;
const apiKey = () => site.canvas.installed.tool.apiKey;
const dropScope = (scope) => (apiKey().scopes = apiKey().scopes.filter((other) => other !== scope));
const accessOf = ({ installed }) => ({
  lms: 'canvas',
  baseUrl: installed.apiBaseUrl,
  clientId: installed.apiKey.id,
  clientSecret: installed.apiKey.secret,
});

test('each teacher consents once, for all their courses, even with ids past 2^53', async () => {
  const lms = site.canvas;
  lms.settings.largeIds = true;
  const first = await newCourse(lms, { connect: false });
  first.add('Lecture.md', { section: first.section('Week 1') });
  assert.ok(await needsConsent(first));
  assert.match(
    (await approve(await first.open('/materials'), first.teacher)).text,
    /Canvas is connected/,
  );
  assert.deepEqual(pathsOf((await first.pull()).documents), ['Week 1/Lecture.md']);

  const second = lms.addCourse({ title: 'Second' });
  lms.enrol(second, first.teacher, 'teacher');
  assert.ok(!(await needsConsent(await visit(lms, second, first.teacher))));
  lms.enrol(first.course, lms.sample.assistant, 'assistant');
  assert.ok(await needsConsent(await visit(lms, first.course, lms.sample.assistant)));
});

test("someone else's approval is refused and revoked", async () => {
  const lms = site.canvas;
  const course = await newCourse(lms, { connect: false });
  const calls = await callsDuring(lms, /oauth2\/token/, async () => {
    const page = await approve(await course.open('/materials'), lms.sample.instructor);
    assert.equal(page.status, 403);
    assert.match(page.text, /someone other than/);
  });
  assert.deepEqual(
    calls.map(({ method, status }) => `${method} ${status}`),
    ['POST 200', 'DELETE 200'],
  );
  assert.ok(await needsConsent(course));
});

test('a declined, altered or repeated return connects nothing new', async () => {
  const course = await newCourse(site.canvas, { connect: false });
  const consent = await (await course.open('/materials')).follow('#connect');
  assert.ok(!consent.url.includes(course.base.split('/').at(-1)), 'Canvas never sees the session');
  assert.match((await consent.submit('#cancel')).text, /You did not approve/);
  const altered = await consent.browser.open(
    `${site.env.PUBLIC_URL}/canvas/consent/return?code=1&state=x`,
  );
  assert.equal(altered.status, 401);
  assert.ok(await needsConsent(course));
  const done = await consent.submit('#authorize', { person: course.teacher.id });
  assert.match((await done.browser.open(done.url)).text, /has been used/);
  assert.ok(!(await needsConsent(course)));
});

test('a grant that has died, or lacks a scope, asks for consent again', async () => {
  const lms = site.canvas;
  const course = await newCourse(lms);
  course.add('Lecture.md');
  const ids = (await course.rows()).map(({ id }) => id);
  lms.revokeGrants();
  await assert.rejects(pullMaterials(course.actor, ids), /Connect it under Course files/);
  await approve(await course.open('/materials'), course.teacher);
  assert.equal((await course.pull()).documents.length, 1);

  // As if the person had consented before the other scopes were added to the key.
  const narrow = await newCourse(lms, { connect: false });
  const consent = await (await narrow.open('/materials')).follow('#connect');
  const fewer = new URL(consent.url);
  fewer.searchParams.set('scope', DOWNLOAD_SCOPE);
  const done = await (
    await consent.browser.open(fewer.href)
  ).submit('#authorize', { person: narrow.teacher.id });
  assert.match(done.text, /Canvas is connected/);
  assert.ok(await needsConsent(narrow));
});

test('an expired token is refreshed once, however many processes need it', async () => {
  const lms = site.canvas;
  const { actor, add, rows } = await newCourse(lms);
  add('Lecture.md');
  const module = (name) => JSON.stringify(import.meta.resolve(`#itemwise/${name}`));
  const script = `
    const { connectDatabase, disconnectDatabase } = await import(${module('plumbing/database')});
    const { materialsOverview } = await import(${module('workflows/materials/overview')});
    await connectDatabase(process.env.MONGODB_URI);
    process.stdout.write('ready');
    await process.stdin.toArray();
    process.stdout.write(String((await materialsOverview(${JSON.stringify(actor)})).materials.length));
    await disconnectDatabase();`;
  const other = promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    env: site.env,
  });
  await Promise.race([other, once(other.child.stdout, 'data')]);
  lms.expireTokens();
  // The first try is held up and then cut off, so everyone meets a refresh that is under way.
  lms.injectFaults({ share: 1, kinds: ['timeout'], match: /oauth2\/token/, times: 1, hangMs: 500 });
  const calls = await callsDuring(lms, /oauth2\/token/, async () => {
    other.child.stdin.end();
    const [{ stdout }, ...lists] = await Promise.all([other, rows(), rows()]);
    assert.deepEqual([stdout, ...lists.map(({ length }) => length)], ['ready1', 1, 1]);
  });
  assert.deepEqual(
    calls.map(({ fault, status }) => fault ?? status),
    ['timeout', 200],
  );
});

test('a wrong secret is blamed on the key, and the grant outlasts it', async () => {
  const course = await newCourse(site.canvas);
  const { secret } = apiKey();
  site.canvas.expireTokens();
  apiKey().secret = 'changed';
  assert.match(
    (await course.open('/materials')).text,
    /does not accept the API key's id and secret/,
  );
  apiKey().secret = secret;
  assert.ok(!(await needsConsent(course)));
});

test('a token is never offered to a newly entered host', async (t) => {
  const course = await newCourse(site.canvas);
  const other = await serve(t, () => ({ body: [] }));
  await install(site.canvas, { apiBaseUrl: other.url });
  assert.ok(await needsConsent(course));
  assert.deepEqual(other.calls, []);
});

test('disconnecting ends the grant in Canvas too', async () => {
  const course = await newCourse(site.canvas);
  site.canvas.expireTokens();
  const page = await course.open('/materials');
  const calls = await callsDuring(site.canvas, /oauth2\/token/, async () => {
    assert.match((await page.submit('#disconnect')).text, /Canvas is disconnected/);
  });
  assert.deepEqual(
    calls.map(({ method, status }) => `${method} ${status}`),
    ['DELETE 200'],
  );
  assert.ok(await needsConsent(course));
});

for (const throttleStatus of [429, 403]) {
  test(`a key that ignores include[] still gives modules, when throttled with ${throttleStatus}`, async () => {
    const lms = site.canvas;
    const { section, add, rows, pull } = await newCourse(lms);
    for (let n = 0; n < 3; n++) add(`Page ${n}`, { kind: 'page', section: section(`Week ${n}`) });
    apiKey().allowIncludes = false;
    Object.assign(lms.settings, { throttleStatus, rateLimit: 160, lastLink: false });
    const calls = await callsDuring(lms, /./, async () => {
      assert.match(byTitle(await rows()).Syllabus.reason, /Allow Include Parameters/);
      assert.deepEqual(
        pathsOf((await pull(['Page 0', 'Page 1', 'Page 2'])).documents),
        [0, 1, 2].map((n) => `Week ${n}/Page ${n}.html`),
      );
    });
    assert.ok(calls.some(({ status }) => status === throttleStatus));
  });
}

test('an older Canvas with no download scope is read through signed links', async () => {
  const lms = site.canvas;
  lms.settings.downloadScope = false;
  dropScope(DOWNLOAD_SCOPE);
  const { add, pull } = await newCourse(lms);
  add('Lecture.md');
  const calls = await callsDuring(lms, /public_url/, async () =>
    assert.equal((await pull()).documents.length, 1),
  );
  assert.equal(calls.length, 1);
});

test('a page starts ticked only if Canvas says that it is assigned to everyone', async () => {
  const marksOf = async () => {
    const { add, rows } = await newCourse(site.canvas);
    add('Open', { kind: 'page' });
    add('Make-up notes', { kind: 'page' }).forSomeOnly = true;
    return (await rows()).map(({ ticked, marks }) => [ticked, ...marks]);
  };
  assert.deepEqual(await marksOf(), [[true], [false, 'Locked']]);
  dropScope(PAGE_DATES_SCOPE);
  assert.deepEqual(await marksOf(), Array(2).fill([false, 'May be restricted']));
});

test('unpublished folders, quizzes and block-editor pages', async () => {
  const { section, add, rows, pull } = await newCourse(site.canvas);
  add('Worked.md', { section: section('Private', { folderLocked: true }) });
  add('Old quiz', { kind: 'assignment' }).quiz = 'classic';
  add('New quiz', { kind: 'assignment' }).quiz = 'new';
  add('Blocks', { kind: 'page' }).blockEditor = true;
  const listed = await rows();
  assert.deepEqual(
    listed.map(({ title }) => title),
    ['Worked.md', 'Blocks'],
  );
  assert.deepEqual(listed[0].marks, ['Hidden from students']);
  assert.match((await pull(['Blocks'])).skipped[0].reason, /block editor/);
});

test('the token goes to the pinned host only, and downloads are bounded', async (t) => {
  const file = { headers: { 'content-disposition': 'attachment' }, body: 'x'.repeat(100) };
  const elsewhere = await serve(t, () => file);
  const redirect = (location) => ({ status: 302, headers: { location } });
  const canvas = await serve(t, ({ url }) => {
    if (url.startsWith('/files/1/')) return redirect(`${elsewhere.url}/stored`);
    if (url.startsWith('/files/2/')) return redirect(url);
    if (url.startsWith('/files/3/')) return redirect('data:text/plain,notes');
    if (url.includes('public_url')) return { status: 404 };
    if (url.includes('page=2')) return { body: [2] };
    return { headers: { link: `<${elsewhere.url}/api/v1/things?page=2>; rel="next"` }, body: [1] };
  });
  const api = new CanvasApi({ baseUrl: canvas.url }, { current: async () => 'secret' }, briefly);
  assert.deepEqual(await api.list('things', z.number()), [1, 2]);
  assert.equal((await api.download('1', 'a.txt', 100)).length, 100);
  await assert.rejects(api.download('1', 'a.txt', 99), { kind: 'too-large' });
  await assert.rejects(api.download('2', 'a.txt', 100), /redirected too many times/);
  await assert.rejects(api.download('3', 'a.txt', 100), /not secure/);
  assert.ok(
    canvas.calls.every(
      ({ headers }) => headers.authorization === 'Bearer secret' && headers['user-agent'],
    ),
  );
  assert.deepEqual(
    elsewhere.calls.map(({ url, headers }) => [url, headers.authorization]),
    Array(2).fill(['/stored', undefined]),
  );
});

test('the connection test names the missing step', async (t) => {
  const access = accessOf(site.canvas);
  assert.equal(await testContentAccess(access), null);
  assert.match(await testContentAccess({ ...access, clientSecret: 'wrong' }), /id and secret/);
  const website = await serve(t, () => ({ body: '<h1>Welcome</h1>' }));
  assert.match(
    await testContentAccess({ ...access, baseUrl: website.url }),
    /does not answer as Canvas/,
  );

  dropScope(PAGE_SCOPE);
  assert.ok((await testContentAccess(access)).includes(`lacks these scopes: ${PAGE_SCOPE}.`));
  apiKey().scopes.push(PAGE_SCOPE.replace(':url_or_id', ':url'));
  assert.equal(await testContentAccess(access), null);
  apiKey().redirectUri = `${site.env.PUBLIC_URL}/elsewhere`;
  assert.match(await testContentAccess(access), /redirect URI .*\/canvas\/consent\/return/);
});
