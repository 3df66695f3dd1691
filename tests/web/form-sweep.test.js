// Finds the forms on every page in the app's own list, and sends each twice, and from a stale page.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startWorker } from '#itemwise/jobs/worker';
import { database } from '#itemwise/plumbing/database';
import { freePort } from '#itemwise/plumbing/ports';
import { newStamp, STAMP } from '#itemwise/web/forms/stamp';
import { routes } from '#itemwise/web/routes';
import { startMonitored } from '../operations/processes.js';
import { SHEET } from '../past-results/upload.js';
import { addressesIn, getRoutes } from '../security/visitors.js';
import { busyQuiz } from '../support/busy-quiz.js';
import { all, draftQuiz } from '../support/quiz.js';
import { lendSession } from '../support/same-browser.js';
import { useStack } from '../support/stack.js';

let second;
after(() => second?.stop());
const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const stopWorker = await startWorker();
const busy = await busyQuiz(lms).finally(stopWorker);
const draft = await draftQuiz(lms, { questions: 3 });
const urlOf = await addressesIn(lms, busy);
const secondPort = await freePort();
second = await startMonitored('serve', { ...stack.env, PORT: String(secondPort) });

const AIKEN = 'What raises the tides on the earth?\nA. The moon\nB. The wind\nANSWER: A\n';

const open = (url) => lendSession(lms.browser(), url).open(url);
const postRoutes = routes.filter(({ method }) => method === 'post');
const routeAt = (url) =>
  postRoutes.find(({ path }) =>
    new RegExp(`^/s/[^/]+${path.replace(/:\w+/g, '[^/]+')}$`).test(new URL(url).pathname),
  );

/** Each button that posts to one of our routes. */
const buttonsOn = (page) =>
  all(page, 'form[method=post] button:not([type=button]), button[form]').flatMap((button) => {
    const { url, body } = page.submission(button);
    const route = body && routeAt(url);
    const form = button.closest('form') ?? all(page, `#${button.getAttribute('form')}`)[0];
    return route ? { page, button, form, route, url } : [];
  });

const offered = [];
for (const url of [...getRoutes.map(urlOf), busy.taking.url, (await draft.open()).url]) {
  const page = await open(url);
  if (/html/.test(page.headers.get('content-type'))) offered.push(...buttonsOn(page));
}

const controlsOf = (form) => [
  ...form.querySelectorAll(
    'input[name]:not([type=hidden], [type=file]), select[name], textarea[name]',
  ),
];

async function post(url, body, port) {
  const to = Object.assign(new URL(url), port && { port }).href;
  const reply = await fetch(to, { method: 'POST', body, redirect: 'manual' });
  await reply.arrayBuffer();
  const place = reply.headers.get('location')?.replace(/notice=[\w-]+/, 'notice');
  return { status: reply.status, place, isFile: reply.headers.has('content-disposition') };
}

/** Presses a button as a browser would, with something in each field that must be filled. */
function sender({ page, button, form }, values = {}) {
  const { url, body: fields } = page.submission(button, values);
  for (const control of controlsOf(form)) {
    const name = control.getAttribute('name');
    if (control.hasAttribute('required') && !fields.get(name)) fields.set(name, '2');
  }
  let body = fields;
  if (form.getAttribute('enctype') === 'multipart/form-data') {
    body = new FormData();
    for (const [name, value] of fields) body.append(name, value);
    if (form.querySelector('[type=file][required]'))
      body.append(
        'files',
        ...(/results$/.test(url) ? [new Blob([SHEET]), 'a.csv'] : [new Blob([AIKEN]), 'a.txt']),
      );
  }
  return (port) => post(url, body, port);
}

/** Other values for a control, of which its form may take one. */
function changesTo(control) {
  const value = control.getAttribute('value');
  const type = control.getAttribute('type');
  if (control.localName === 'select')
    return [...control.querySelectorAll('option')].map((option) => option.getAttribute('value'));
  if (type === 'checkbox' || type === 'radio')
    return [control.hasAttribute('checked') ? [] : (value ?? 'on')];
  if (type === 'number') return [String(Number(value) + 1), '0'];
  return [{ 'datetime-local': '2099-01-01T10:00', email: 'a@example.edu' }[type] ?? 'Changed'];
}

/** The same button on its page as it is now, and what its form shows. */
async function reloaded({ page, url }) {
  const found = buttonsOn(await open(page.url)).find((other) => other.url === url);
  if (found === undefined) return null;
  const parts = [...controlsOf(found.form), ...found.form.querySelectorAll('button[name]')];
  return { ...found, shows: parts.map(({ outerHTML }) => outerHTML).join('\n') };
}

const holds = ({ page, button }, values) =>
  Object.entries(values).every(
    ([name, value]) => String(page.submission(button).body.getAll(name)) === String(value),
  );

const firstOfEachRoute = (buttons) =>
  buttons.filter(({ route }, at) => buttons.findIndex((other) => other.route === route) === at);

test("no stale form undoes another person's change", async () => {
  const overwriting = [];
  const editable = offered.filter(
    ({ form }) => controlsOf(form).length > 0 || form.querySelector('button[name]'),
  );
  // A student's own answers have tests of their own, and sending them ends the attempt.
  for (const one of firstOfEachRoute(editable).filter(({ page }) => page.url !== busy.taking.url)) {
    const stale = await reloaded(one);
    if (stale === null) continue;
    const changes = controlsOf(stale.form)
      .flatMap((control) =>
        changesTo(control).map((value) => ({ [control.getAttribute('name')]: value })),
      )
      .filter((values) => !holds(stale, values));
    // A form overwrites if its page then shows what was sent.
    let changed;
    for (const values of changes.length > 0 ? changes.slice(0, 3) : [{}]) {
      await sender(stale, values)();
      const now = await reloaded(one);
      if (now && now.shows !== stale.shows && holds(now, values)) {
        changed = now;
        break;
      }
    }
    if (changed === undefined) continue;
    overwriting.push(one.route.path);
    const button = [...stale.form.querySelectorAll('button[name]')].at(-1) ?? stale.button;
    await sender({ ...stale, button })();
    assert.equal(
      (await reloaded(one))?.shows,
      changed.shows,
      `${one.route.path} needs refuseIfStale`,
    );
  }
  for (const known of [
    'settings',
    'students/:personId',
    'reply',
    'items/:itemId',
    'reviews/:wordingId',
  ])
    assert.ok(
      overwriting.some((path) => path.endsWith(known)),
      `${known} is not in ${overwriting}`,
    );
});

/** Every record. The same file of results is one record, which each upload of it renews. */
async function everything() {
  const records = {};
  for (const collection of await database().collections()) {
    const { collectionName: name } = collection;
    const projection = name === 'pastResults' ? { createdAt: 0, expiresAt: 0 } : {};
    records[name] = await collection.find({}, { projection }).sort('_id').toArray();
  }
  return records;
}

/** Sends at once to two processes, and again later. Gives the first reply. */
async function assertActsOnce(path, send) {
  const before = (await everything()).audit.length;
  const [first, other] = await Promise.all([send(), send(secondPort)]);
  assert.ok(first.status < 500, path);
  assert.deepEqual(other, first, path);
  if (first.isFile || first.status >= 400) return first;
  const stored = await everything();
  const noted = stored.audit.slice(before).map(({ summary, studentId }) => summary + studentId);
  assert.equal(new Set(noted).size, noted.length, path);
  assert.deepEqual(await send(), first, path);
  assert.deepEqual(await everything(), stored, path);
  return first;
}

test('every form can be sent twice', async () => {
  const takesAway = ({ route }) => /(delete|remove|reject|undo|close|withdraw)$/.test(route.path);
  const buttons = firstOfEachRoute(offered).sort((one, other) => takesAway(one) - takesAway(other));
  const isNew = (route) => !buttons.some((known) => known.route === route);
  let acted = 0;
  for (const one of buttons) {
    const fresh = (await reloaded(one)) ?? one;
    const { status, place } = await assertActsOnce(one.route.path, sender(fresh));
    if (status < 400) acted++;
    // What a form leads to can offer more, such as Undo.
    const next = await open(place ? new URL(place, stack.url).href : fresh.page.url);
    buttons.push(...firstOfEachRoute(buttonsOn(next)).filter(({ route }) => isNew(route)));
  }
  assert.ok(acted > 0.75 * buttons.length, `Only ${acted} of ${buttons.length} forms were taken.`);

  for (const route of postRoutes.filter(isNew)) {
    const body = new URLSearchParams({ ...busy.params, rule: 'drop', [STAMP]: newStamp('') });
    await assertActsOnce(route.path, (port) => post(urlOf(route), body, port));
  }
});
