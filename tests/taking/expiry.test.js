// A page that is still in use when its session's eight hours are up.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { baseOf, choicesOn, publishedQuiz, startQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
let lms, quiz;
before(async () => {
  lms = await stack.addLms('canvas');
  quiz = await publishedQuiz(lms, { settings: { attempts: '2' } });
});

const HOUR = 3600_000;
const wait = (t, hours) => t.mock.timers.enable({ apis: ['Date'], now: Date.now() + hours * HOUR });

test('a session lasts as long as its attempt, and for nothing else', async (t) => {
  const attempt = await startQuiz(lms, quiz, lms.sample.students[0]);
  wait(t, 30);
  assert.equal((await attempt.browser.open(`${baseOf(attempt)}/take`)).status, 401);
  const result = await attempt.submit(
    '#attempt',
    choicesOn(attempt, () => 'right'),
  );
  assert.equal(textOf(result, '#score'), '10 out of 10');
  t.mock.timers.tick(2 * HOUR);
  assert.equal((await result.browser.open(result.url)).status, 401);
});

test('an instructor who saves after expiry keeps what they typed, and sends it after a launch', async (t) => {
  const { person, course } = quiz;
  const settings = await quiz.open('/settings');
  const { browser } = settings;
  wait(t, 9);
  const expired = await settings.submit('#settings', { title: 'Typed <b>overnight</b>' });
  assert.equal(expired.status, 401);
  assert.match(textOf(expired, '#typed'), /Typed <b>overnight<\/b>/);

  await lms.launch({ person, course });
  await lms.launch({ person: lms.sample.students[0], course, activity: quiz.activity, browser });
  assert.equal((await expired.submit('#send-again')).status, 401);

  await lms.launch({ person, course, browser });
  assert.match((await expired.submit('#send-again')).text, /Settings saved.*overnight/);
});

test('the text of a form with a file comes back too', async (t) => {
  const { browser, url } = await quiz.open('/items/new');
  const body = new FormData();
  body.append('files', new Blob(['not kept']), 'figure.png');
  body.append('stem', 'A long question');
  wait(t, 20);
  const expired = await browser.go({ url, body });
  assert.match(expired.text, /Files must be attached afresh.*A long question/);
});
