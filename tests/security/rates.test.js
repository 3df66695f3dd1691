import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import supertest from 'supertest';
import { database } from '#itemwise/plumbing/database';
import { MOST_CALLERS, rateLimit } from '#itemwise/plumbing/rate-limit';
import { Attempts } from '#itemwise/store/attempts';
import { imageAddress } from '#itemwise/web/image-address';
import { addressOf, addressRequests, personRequests } from '#itemwise/web/limits';
import { invite } from '#itemwise/workflows/install/invitations';
import { sessionOf } from '../launch/tool.js';
import { openChromium } from '../support/chromium.js';
import { eventually } from '../support/eventually.js';
import { baseOf, publishedQuiz, startQuiz } from '../support/quiz.js';
import { cookieHeaderFor } from '../support/same-browser.js';
import { useStack } from '../support/stack.js';
import { upload } from '../support/upload.js';
import { stopClock } from './clock.js';
import { beginUpload } from './oversized.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const quiz = await publishedQuiz(lms, { questions: 2 });
const { course, students } = lms.sample;

/** Uses up an allowance, and gives its size. */
function useUp(limit, caller) {
  for (let spent = 0; ; spent++) {
    try {
      limit.spend(caller);
    } catch {
      return spent;
    }
  }
}

/** As a proxy on this machine passes a request on. The address is only ever a header. */
const from = (address, path) => supertest(stack.url).get(path).set('x-forwarded-for', address);

async function statusesOf(times, send) {
  const counts = {};
  for (let n = 0; n < times; n++) {
    const { status } = await send(n);
    counts[status] = (counts[status] ?? 0) + 1;
  }
  return counts;
}

test('an allowance comes back evenly, and the refusal says when', (t) => {
  const clock = stopClock(t);
  const limit = rateLimit(6, 'things');
  assert.equal(useUp(limit, 'one'), 6);
  assert.throws(() => limit.spend('one'), { seconds: 10, message: /Try again in 10 seconds/ });
  assert.equal(useUp(limit, 'other'), 6);
  clock.now += 10_000;
  assert.equal(useUp(limit, 'one'), 1);
  clock.now += 3600_000;
  assert.equal(useUp(limit, 'one'), 6);
});

test('a limit remembers a bounded number of callers, and the busy ones longest', () => {
  const limit = rateLimit(1, 'things');
  for (const caller of ['quiet', 'busy']) limit.spend(caller);
  for (let n = 0; n < MOST_CALLERS; n++) {
    limit.spend(String(n));
    if (n % 10_000 === 0) assert.throws(() => limit.check('busy'));
  }
  limit.spend('quiet');
  assert.throws(() => limit.spend('busy'));
});

test('an IPv6 caller is counted by network, and an IPv4 one by address', () => {
  const [a, b, c, d, e, f] = [
    ...['2001:db8:0:1::1', '2001:db8:0:1:ffff::2', '2001:db8:0:2::1'],
    ...['192.0.2.1', '::ffff:192.0.2.1', '192.0.2.2'],
  ].map((ip) => addressOf({ ip }));
  assert.deepEqual([a === b, a === c, d === e, d === f], [true, false, true, false]);
});

test('a student past the limit is told when to try again, and the one beside them goes on', async (t) => {
  const [one, other] = [
    await startQuiz(lms, quiz, students[0]),
    await startQuiz(lms, quiz, students[1]),
  ];
  const clock = stopClock(t);
  useUp(personRequests, sessionOf(one).personId);
  const refused = await one.browser.open(one.url);
  assert.deepEqual([refused.status, refused.headers.get('retry-after')], [429, '1']);
  assert.match(refused.text, /Try again in 1 second/);
  assert.ok(refused.headers.get('content-security-policy').includes(lms.url));
  assert.equal((await other.browser.open(other.url)).status, 200);
  assert.equal((await fetch(stack.url + imageAddress(baseOf(one), 'any.png'))).status, 404);
  clock.now += 1000;
  assert.equal((await one.browser.open(one.url)).status, 200);
});

test('an address may launch a hall of 1,000 many times over, and its limit ends no session', async (t) => {
  const page = await startQuiz(lms, quiz, students[2]);
  stopClock(t);
  assert.ok(useUp(addressRequests, '192.0.2.1') >= 1000 * 4 * 7);
  await from('192.0.2.1', '/lti/keys').expect(429);
  await from('192.0.2.2, 192.0.2.1', '/lti/keys').expect(429);
  await from('192.0.2.2', '/lti/keys').expect(200);
  await from('192.0.2.1', new URL(page.url).pathname).set(cookieHeaderFor(page.url)).expect(200);
});

test('the browser keeps a refused answer, and sends it again', async (t) => {
  const browser = await openChromium();
  t.after(() => browser.close());
  const attempt = await startQuiz(lms, quiz, students[3]);
  const page = await browser.newPage();
  await page.goto(attempt.url);
  const clock = stopClock(t);
  useUp(personRequests, sessionOf(attempt).personId);
  const refusal = page.waitForResponse((reply) => reply.status() === 429);
  await page.getByRole('radio', { name: 'right 1' }).check();
  await refusal;
  await page.getByText('Not saved yet').waitFor();
  const filter = { institutionId: lms.institutionId, personId: sessionOf(attempt).personId };
  const saved = async () => Object.keys((await Attempts.findOne(filter)).answers).length;
  assert.equal(await saved(), 0);
  clock.restart();
  await page.getByText('Saved', { exact: true }).waitFor();
  assert.equal(await saved(), 1);
});

test('costly actions share an allowance, which leaves other pages open', async (t) => {
  const person = lms.addPerson();
  lms.enrol(course, person, 'teacher');
  const base = `${baseOf(await lms.launch({ person, course }))}/quizzes/${quiz.id}`;
  stopClock(t);
  const exports = await statusesOf(62, () => fetch(`${base}/grades/export`));
  assert.deepEqual(exports, { 200: 60, 429: 2 });
  for (const path of ['/report/recalibrate', '/add'])
    assert.equal((await fetch(base + path, { method: 'POST' })).status, 429, path);
  assert.equal((await fetch(base)).status, 200);
});

test('one person can have only so many launches stored', async (t) => {
  const held = await lms.holdLaunch({ person: students[4], course });
  stopClock(t);
  const replays = await statusesOf(120, () => held.send({ browser: lms.browser() }));
  assert.deepEqual(replays, { 401: 120 });
  const nonces = () => database().collection('spent_nonces').countDocuments();
  const before = await nonces();
  assert.equal((await lms.launch({ person: students[4], course })).status, 429);
  assert.equal(await nonces(), before);
  assert.equal((await lms.launch({ person: students[5], course })).status, 200);
});

test('an LMS whose keys cannot be read is not asked without end', async (t) => {
  const failing = await stack.addLms('moodle');
  const held = await failing.holdLaunch({
    person: failing.sample.instructor,
    course: failing.sample.course,
  });
  failing.injectFaults({ share: 1, kinds: ['500'], match: /certs/ });
  const clock = stopClock(t);
  assert.deepEqual(await statusesOf(35, () => held.send()), { 502: 30, 429: 5 });
  assert.equal(failing.requests.filter(({ url }) => /certs/.test(url)).length, 30);
  failing.injectFaults(null);
  clock.now += 2000;
  assert.equal((await held.send()).status, 200);
});

test('guesses at an invitation stop for their address, and its holder has a limit too', async (t) => {
  const page = `/setup/${await invite({ id: 'college', name: 'College' })}`;
  stopClock(t);
  const guess = (n) => from('192.0.2.3', n % 2 ? `/setup/${n}` : `/lti/register/${n}`);
  assert.deepEqual(await statusesOf(22, guess), { 404: 20, 429: 2 });
  await from('192.0.2.3', page).expect(429);
  assert.deepEqual(await statusesOf(61, () => from('192.0.2.4', page)), { 200: 60, 429: 1 });
});

test('uploads under way share a bounded room, which a broken one gives back', async (t) => {
  t.mock.method(process, 'constrainedMemory', () => 2 ** 30);
  const url = `${quiz.base}/materials/upload`;
  const stalled = [beginUpload(url, 100), beginUpload(url, 100)];
  const [refusal] = await Promise.any(stalled.map((begun) => once(begun, 'response')));
  assert.deepEqual([refusal.statusCode, refusal.headers['retry-after']], [429, '30']);
  const small = () => upload(url, [['picture.png', Buffer.alloc(3 * 2 ** 20)]]);
  assert.equal((await small()).status, 429);
  for (const begun of stalled) begun.destroy();
  await eventually(async () => assert.match(await (await small()).text(), /A picture/));
});
