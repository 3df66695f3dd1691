import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { configure } from '#itemwise/plumbing/settings';
import { ModelCalls } from '#itemwise/store/writing-jobs';
import { spawnItemwise } from '../support/command-process.js';
import { eventually } from '../support/eventually.js';
import { startModelServer } from '../support/model-server.js';
import { all, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

/** What the model server does with a call in place of answering it, if anything. */
let intercept = () => undefined;
const model = await startModelServer({ intercept: (call) => intercept(call) });
Object.assign(process.env, model.env);
let lms, worker;
after(() => Promise.all([worker.stop(), model.close()]));
const stack = await useStack({ worker: false });
const startWorker = () =>
  spawnItemwise(['worker'], { ...stack.env, ...model.env, LOG_LEVEL: 'error' });

before(async () => {
  worker = startWorker();
  lms = await stack.addLms('moodle');
});

const newQuizForm = async () =>
  (await lms.launch({ person: lms.sample.instructor, course: lms.sample.course })).follow(
    '#new-quiz',
  );
const write = async (fields) =>
  (await newQuizForm()).submit('#write-questions', { count: '3', ...fields });
const stems = (page) => all(page, '.stem').map((stem) => stem.textContent);

const finished = (page) =>
  eventually(async () => {
    const latest = await page.browser.open(page.url);
    assert.equal(textOf(latest, '#writing'), undefined);
    return latest;
  });

/** Lets some calls through and leaves the rest unanswered. Resolves once one is waiting. */
function stallAfter(calls) {
  let seen = 0;
  return new Promise((stalled) => {
    intercept = () => (++seen <= calls ? undefined : new Promise(() => stalled()));
  });
}

test('the page shows an estimate before, and the writer and its usage after', async () => {
  assert.match(
    textOf(await newQuizForm(), '#estimate'),
    /Expect about [\d,]+ tokens for 5 questions/,
  );
  const review = await finished(await write({ instructions: 'Use field scenarios' }));
  assert.equal(all(review, '[data-item] .source mark').length, 3);
  assert.match(review.text, new RegExp(`Written by ${model.settings.name}`));
  assert.match(textOf(review, '#usage'), /used [1-9][\d,]+ input tokens/);
  const sent = JSON.stringify(model.calls);
  assert.match(sent, /Use field scenarios/);
  assert.doesNotMatch(sent, /Sample Student|Sample Instructor/);
});

test('one question or one option is written again, and the rejected one becomes a bad example', async () => {
  const review = await finished(await write());
  const [rejected, ...kept] = stems(review);
  const replaced = await finished(await review.submit('[data-item] form[action$=replace]'));
  assert.notEqual(stems(replaced)[0], rejected);
  assert.deepEqual(stems(replaced).slice(1), kept);

  const optionsOf = (page) =>
    all(page, '[data-item]:first-of-type .option > div').map((option) => option.textContent);
  const form = await replaced.follow('[data-item] a.button');
  const rewritten = await finished(await form.submit('form[action$=replace]'));
  const changed = optionsOf(rewritten).filter((text, at) => text !== optionsOf(replaced)[at]);
  assert.equal(changed.length, 1);

  model.calls.length = 0;
  await finished(await write());
  assert.ok(JSON.stringify(model.calls).includes(JSON.stringify(rejected.slice(-30)).slice(1, -1)));
});

test('a failing model is an error that names the fix, never a switch of writer', async (t) => {
  intercept = () => ({ status: 401 });
  t.after(() => (intercept = () => undefined));
  const review = await finished(await write());
  assert.match(textOf(review, '#writing-outcome'), /Writing failed.*OPENAI_API_KEY/s);
  assert.deepEqual(stems(review), []);
});

test('a job can be cancelled, and adds nothing afterwards', async () => {
  const stalled = stallAfter(1);
  const running = await write();
  await stalled;
  assert.equal((await running.submit('form[action$=cancel]')).status, 200);
  intercept = () => undefined;
  await eventually(async () =>
    assert.equal(
      await database().collection('jobs').countDocuments({ name: 'write questions' }),
      0,
    ),
  );
  assert.deepEqual(stems(await finished(running)), []);
});

test('after a crash the job goes on, and pays for no reply twice', async () => {
  const ofInstitution = { institutionId: lms.institutionId };
  await ModelCalls.deleteMany(ofInstitution);
  const stalled = stallAfter(8);
  const running = await write();
  await stalled;
  await eventually(async () => assert.equal(await ModelCalls.countDocuments(ofInstitution), 8));
  await worker.stop('SIGKILL');
  intercept = () => undefined;
  worker = startWorker();
  assert.equal(stems(await finished(running)).length, 3);
  const keys = (await ModelCalls.find(ofInstitution)).map(({ key }) => key);
  assert.equal(new Set(keys).size, keys.length);
});

for (const budget of ['COURSE_TOKEN_BUDGET', 'INSTITUTION_TOKEN_BUDGET']) {
  test(`${budget} refuses a quiz before anything is spent, and keeps what was typed`, async (t) => {
    configure({ ...stack.env, [budget]: '1000' });
    t.after(() => configure(stack.env));
    const refused = await write({ title: 'Kept title' });
    assert.match(textOf(refused, '[role=alert]'), /budget has 0 left/);
    assert.equal(
      refused.document.querySelector('[name=title]').getAttribute('value'),
      'Kept title',
    );
  });
}
