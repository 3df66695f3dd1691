// Walks the app's own routes, so that a new one is held to the same rules unasked.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startWorker } from '#itemwise/jobs/worker';
import { database } from '#itemwise/plumbing/database';
import { seal } from '#itemwise/plumbing/secrets';
import { createApp } from '#itemwise/web/app';
import { routes } from '#itemwise/web/routes';
import { invite, registrationCodeOf } from '#itemwise/workflows/install/invitations';
import { serve } from '../materials/lms/site.js';
import { sessionOf } from '../launch/tool.js';
import { busyQuiz } from '../support/busy-quiz.js';
import { openChromium } from '../support/chromium.js';
import { all, postForm, typedQuestion } from '../support/quiz.js';
import { lendSession, lendSessionToChromium } from '../support/same-browser.js';
import { useStack } from '../support/stack.js';
import { stopClock } from './clock.js';
import { addressesIn, getRoutes } from './visitors.js';

const context = await openChromium({ slowMo: 0 });
after(() => context.close());
const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');
const stopWorker = await startWorker();
const busy = await busyQuiz(lms).finally(stopWorker);
const urlOf = await addressesIn(lms, busy);
const browser = lms.browser();
const addresses = [busy.quiz.base, busy.taking.url, ...getRoutes.map(urlOf)];
for (const url of addresses) lendSession(browser, url);
const invitation = await invite({ id: lms.institutionId, name: 'College' });
const [{ issuer, clientId, id: registrationId }] = await database()
  .collection('registrations')
  .find()
  .toArray();
const login = { iss: issuer, client_id: clientId, login_hint: '1' };

/** Every record of every collection. The Grades page may ask for the gradebook to be read again. */
async function everything() {
  const records = {};
  for (const collection of await database().collections()) {
    const { collectionName: name } = collection;
    const filter = name === 'jobs' ? { name: { $ne: 'collect grades' } } : {};
    const projection = { collectionRequestedAt: 0 };
    records[name] = await collection.find(filter, { projection }).sort('_id').toArray();
  }
  return records;
}

async function assertStoresNothing(action) {
  const before = await everything();
  await action();
  assert.deepEqual(await everything(), before);
}

const send = (method, url, fields) =>
  method === 'get'
    ? browser.open(`${url}?${new URLSearchParams(fields)}`)
    : postForm(browser, url, fields);

test("no route of a session answers without the launch's token", async () => {
  const session = sessionOf({ url: busy.quiz.base });
  const real = busy.quiz.base.split('/').at(-1);
  const tokens = [
    real.slice(0, 40) + (real[40] === 'A' ? 'B' : 'A') + real.slice(41),
    seal('login', session),
    seal('session', { ...session, expiresAt: Date.now() - 1 }),
    seal('session', { ...session, browser: { secret: 'another browser', storage: null } }),
  ];
  const fields = { ...typedQuestion(9), ...busy.params, title: 'Intruded' };
  await assertStoresNothing(async () => {
    for (const route of routes) {
      for (const token of tokens) {
        const { status } = await send(
          route.method,
          `${stack.url}/s/${token}${busy.pathOf(route)}`,
          fields,
        );
        assert.equal(status, 401, `${route.method} ${route.path}`);
      }
    }
  });
});

test('no route answers at a copied address, whatever cookies its reader has', async () => {
  const { course, activity } = busy.quiz;
  const classmate = (await lms.launch({ person: lms.sample.students[5], course, activity }))
    .browser;
  const session = sessionOf({ url: busy.quiz.base });
  const storage = { target: null, origin: lms.url };
  const byScript = seal('session', { ...session, browser: { ...session.browser, storage } });
  const fields = { 'itemwise-proof': 'f'.repeat(32), ...typedQuestion(9), ...busy.params };
  await assertStoresNothing(async () => {
    for (const route of routes) {
      for (const url of [urlOf(route), `${stack.url}/s/${byScript}${busy.pathOf(route)}`]) {
        const reply = await (route.method === 'get'
          ? classmate.open(url)
          : postForm(classmate, url, fields));
        assert.equal(reply.status, 401, `${route.method} ${route.path}`);
        assert.ok(!reply.html.includes(session.browser.secret));
      }
    }
  });
});

/** What each route without a session says to a stranger. A new one must be added here. */
const WITHOUT_SESSION = {
  'get /': 200,
  'get /images/:token': 403,
  'get /lti/keys': 200,
  'get /lti/login{/:institutionId}': 303,
  'post /lti/login{/:institutionId}': 303,
  'get /lti/launch': 401,
  'post /lti/launch': 401,
  'get /lti/register/:code': 404,
  'get /canvas/consent': 401,
  'get /canvas/consent/return': 401,
  'get /setup/:token': 404,
  'get /setup/:token/tests': 404,
  'post /setup/:token/registrations': 404,
  'post /setup/:token/registrations/:id/content': 404,
  'post /setup/:token/registrations/:id/deployments': 404,
};

const routesOf = ({ stack: layers = [] }) =>
  layers.flatMap(({ route, handle }) =>
    route
      ? Object.keys(route.methods).map((method) => ({ method, path: route.path }))
      : routesOf(handle),
  );

test('the routes without a session store nothing, and call nobody, for a stranger', async (t) => {
  const site = await serve(t, () => ({}));
  const fields = new URLSearchParams({
    ...{ ...login, id_token: 'a.b.c', state: seal('session', busy.params), code: '1' },
    ...{ openid_configuration: site.url, kind: 'moodle', address: site.url, clientId: '1' },
    ...{ deploymentId: '9', serviceToken: 'intruded' },
  });
  // Each secret of an invitation in the other's place.
  const params = { token: registrationCodeOf(invitation), code: invitation, id: registrationId };
  const open = routesOf((await createApp()).router).filter(
    ({ path }) => !path.startsWith('/s/:token/'),
  );
  const statuses = {};
  await assertStoresNothing(async () => {
    for (const { method, path } of open) {
      const url =
        stack.url + path.replace(/\{.*\}/, '').replace(/:(\w+)/g, (_, name) => params[name]);
      const body = method === 'post' ? fields : undefined;
      const reply = await fetch(`${url}?${fields}`, { method, body, redirect: 'manual' });
      statuses[`${method} ${path}`] = reply.status;
    }
  });
  assert.deepEqual(statuses, WITHOUT_SESSION);
  assert.deepEqual(site.calls, []);
});

const setupPage = `${stack.url}/setup/${invitation}`;

test('opening a page changes nothing that is stored', () =>
  assertStoresNothing(async () => {
    const fields = { rule: 'drop', title: 'Changed', deploymentId: '9' };
    for (const url of [...getRoutes.map(urlOf), setupPage, `${setupPage}/tests`])
      assert.equal((await send('get', url, fields)).status, 200, url.slice(-60));
  }));

/** Puts a frame on a site's page. Gives the frame if it shows, and null if the policy refuses it. */
async function frameOn(page, src) {
  const element = await page.evaluateHandle(
    (address) =>
      new Promise((loaded) => {
        const frame = Object.assign(globalThis.document.createElement('iframe'), { src: address });
        frame.onload = () => loaded(frame);
        globalThis.document.body.replaceChildren(frame);
      }),
    src,
  );
  const frame = await element.contentFrame();
  return (await frame.locator('.brand, main').count()) > 0 && frame.url().startsWith(stack.url)
    ? frame
    : null;
}

const isPage = ({ headers }) =>
  /html/.test(headers.get('content-type')) && !headers.has('content-disposition');
const loginPage = `${stack.url}/lti/login?${new URLSearchParams({ ...login, tested: '1' })}`;
const REFUSALS = [
  `${stack.url}/lti/launch`,
  `${stack.url}/s/stale/take`,
  `${busy.quiz.base}/nowhere`,
];

test('every page shows in its LMS with no violation of the policy', async () => {
  const page = await context.newPage();
  const violations = [];
  await page.exposeFunction('violated', (what) => violations.push(what));
  await page.addInitScript(() =>
    globalThis.addEventListener('securitypolicyviolation', ({ violatedDirective, documentURI }) =>
      globalThis.violated(`${violatedDirective} on ${documentURI.slice(-60)}`),
    ),
  );
  for (const url of [stack.url, setupPage, `${setupPage}/tests`]) await page.goto(url);
  await page.goto(lms.pageUrl(lms.sample.instructor, busy.quiz.course));
  await page.evaluate(() => globalThis.document.head.replaceChildren());
  for (const url of addresses) await lendSessionToChromium(context, url, lms.url);
  let frame;
  for (const url of [...REFUSALS, ...getRoutes.map(urlOf), busy.taking.url]) {
    if (!isPage(await browser.open(url))) continue;
    frame = await frameOn(page, url);
    assert.ok(frame, `${url.slice(-60)} is blank`);
  }
  assert.deepEqual(violations, []);

  const violation = page.waitForEvent('console', (message) => /form-action/.test(message.text()));
  await frame.evaluate((action) => {
    const form = globalThis.document.querySelector('form');
    Object.assign(form, { action }).submit();
  }, lms.url);
  await violation;
});

test('a site that is not registered can frame no page', async (t) => {
  const site = await serve(t, () => ({ headers: { 'content-type': 'text/html' }, body: '<body>' }));
  const page = await context.newPage();
  await page.goto(site.url);
  const others = [
    stack.url,
    setupPage,
    `${stack.url}/canvas/consent`,
    `${stack.url}/lti/register/1`,
  ];
  for (const url of [busy.taking.url, `${loginPage}&from=${lms.url}`, ...others, ...REFUSALS]) {
    const refused = page.waitForEvent('console', (message) =>
      /frame-ancestors/.test(message.text()),
    );
    assert.equal(await frameOn(page, url), null, url.slice(-60));
    await refused;
  }
});

test('every download and upload counts as costly', async (t) => {
  const actions = new Map();
  for (const route of getRoutes) {
    const page = await browser.open(urlOf(route));
    if (isPage(page)) {
      // The question form may carry one small image, and is saved too often to count.
      for (const form of all(page, 'form:has([type=file][required])'))
        actions.set(new URL(form.getAttribute('action'), page.url).href, 'POST');
    } else if (page.headers.has('content-disposition')) actions.set(page.url, 'GET');
  }
  assert.deepEqual(new Set(actions.values()), new Set(['GET', 'POST']));
  stopClock(t);
  for (const [url, method] of actions) {
    const statusOf = async () => (await fetch(url, { method })).status;
    let tries = 0;
    while (tries <= 60 && (await statusOf()) !== 429) tries++;
    assert.ok(tries <= 60, `${method} ${url.slice(-60)} is not limited`);
  }
});
