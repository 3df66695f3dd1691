// Before release, nothing that a student is sent depends on a key, for any kind of question.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KIND_NAMES } from '#itemwise/domain/kinds/index';
import { Attempts } from '#itemwise/store/attempts';
import { ItemVersions } from '#itemwise/store/items';
import { routes } from '#itemwise/web/routes';
import { unzip } from '../privacy/unzip.js';
import { addQuestions, SECRETS } from '../support/kinds.js';
import { all, assign, baseOf, draftQuiz, startQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const owned = { institutionId: lms.institutionId };
const settings = { score: 'withheld', questions: 'on-submit' };
const quiz = await draftQuiz(lms, { questions: 0, settings });
const items = await addQuestions(lms, quiz);
quiz.activity = await assign(lms, quiz);
const attempt = await startQuiz(lms, quiz, lms.sample.students[0]);
const attemptId = attempt.url.split('/').at(-1);

/** Without tokens and times, which differ at each request. */
const steady = (text) =>
  text.replace(
    /\d{4}-\d\d-\d\dT[\d:.]+Z|\d\d:\d\d(:\d\d)?|[\w-]{25,}|\d{13}|"sentFrom" value="\w+/g,
    '',
  );

async function textAt(url, options) {
  const reply = await fetch(url, options);
  if (!reply.headers.has('content-disposition')) return steady(await reply.text());
  const files = await unzip(Buffer.from(await reply.arrayBuffer()));
  return steady(`${files['data.html']} ${files['data.json']}`);
}

/** Every page and download that the student can ask for, as HTML and as JSON. */
async function everythingSent() {
  const params = { attemptId, quizId: quiz.id, itemId: items[0].itemId };
  const paths = routes
    .filter(({ method }) => method === 'get')
    .map(({ path }) => path.replace(/:(\w+)/g, (_, name) => params[name] ?? 'x'));
  const texts = [];
  for (const path of paths) {
    for (const accept of ['text/html', 'application/json'])
      texts.push(await textAt(baseOf(attempt) + path, { headers: { accept } }));
  }
  return texts;
}

function assertNoSecret(sent) {
  // An id can hold any digits.
  const texts = sent.map((text) => text.replace(/[0-9a-f]{12,}/g, ''));
  for (const secret of [...SECRETS, 'About the '])
    assert.ok(!texts.some((text) => text.includes(secret)), secret);
}

/** A key that names options has no telling words, so this gives each other options. */
function otherKey({ key, body }) {
  const ids = [...(body.options ?? []), ...(body.gaps ?? []).flatMap(({ options }) => options)].map(
    ({ id }) => id,
  );
  const next = (id) => (ids.includes(id) ? ids[(ids.indexOf(id) + 1) % ids.length] : id);
  return JSON.parse(JSON.stringify(key).replace(/[0-9a-f]{24}/g, next));
}

async function sentWithKeys(keyOf) {
  for (const item of items) {
    const [{ itemId }, key] = [item, keyOf(item)];
    await ItemVersions.collection.updateOne({ ...owned, itemId }, { $set: { key } });
    await Attempts.collection.updateOne(
      { ...owned, 'shown.itemId': itemId },
      { $set: { 'shown.$.key': key } },
    );
  }
  return everythingSent();
}

async function assertKeysTellNothing() {
  const [other, real] = [await sentWithKeys(otherKey), await sentWithKeys(({ key }) => key)];
  for (const { stem } of items) assert.ok(real.join().includes(stem.split(/\[\[|\{\{|'/)[0]), stem);
  assertNoSecret(real);
  assert.deepEqual(other, real);
}

test('during an attempt: pages, scripts and the reply to each saved answer', async () => {
  assert.deepEqual(new Set(items.map(({ kind }) => kind)), new Set(KIND_NAMES));
  const scripts = all(attempt, 'script[src]').map(
    (script) => stack.url + script.getAttribute('src'),
  );
  const replies = [];
  for (const { itemId, kind } of items) {
    const controls = all(attempt, `[name^="answer-${itemId}"]`);
    const body = new URLSearchParams({ [`kind-${itemId}`]: kind, answeredAt: Date.now() });
    for (const control of controls.toReversed()) {
      const choice = control.querySelector('option:last-child') ?? control;
      body.set(control.getAttribute('name'), choice.getAttribute('value') || '7');
    }
    const url = `${attempt.url}/answer`;
    replies.push(
      await textAt(url, { method: 'POST', body, headers: { accept: 'application/json' } }),
    );
    assert.match(replies.at(-1), /"outcome":"saved"/, kind);
  }
  assertNoSecret([...replies, ...(await Promise.all(scripts.map((url) => textAt(url))))]);
  await assertKeysTellNothing();
});

test('after submitting, with the questions shown', async () => {
  const result = await (await attempt.browser.open(attempt.url)).submit('#attempt');
  assert.ok(result.document.querySelector('#receipt'), result.text);
  await assertKeysTellNothing();
});

test('once released the keys show, and a marking guide still does not', async () => {
  await quiz.set({ score: 'on-submit', key: 'on-submit' });
  const [other, real] = [await sentWithKeys(otherKey), await sentWithKeys(({ key }) => key)];
  assert.notDeepEqual(other, real);
  for (const answer of ['perigee', 'neap', '12.42'])
    assert.ok(real.join().includes(answer), answer);
  assert.ok(!real.join().includes('names both bodies'));
});
