import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { newId } from '#itemwise/plumbing/ids';
import { configure } from '#itemwise/plumbing/settings';
import { loadItems } from '#itemwise/store/items';
import { CourseObjectives } from '#itemwise/store/objectives';
import { Quizzes } from '#itemwise/store/quizzes';
import { ModelCalls, WritingJobs } from '#itemwise/store/writing-jobs';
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
  const review = await finished(await write({ count: '4' }));
  const [rejected, ...kept] = stems(review);
  const paid = model.calls.length;
  let replaced = await review.submit('[data-item] form[action$=replace]');
  assert.equal(model.calls.length, paid, 'a spare takes its place at once');
  assert.notEqual(stems(replaced)[0], rejected);
  assert.deepEqual(stems(replaced).slice(1), kept);

  await WritingJobs.updateMany({ institutionId: lms.institutionId }, { $set: { spares: [] } });
  const second = stems(replaced)[0];
  replaced = await finished(await replaced.submit('[data-item] form[action$=replace]'));
  assert.ok(![rejected, second].includes(stems(replaced)[0]));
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

test("one person's third job waits, and leaves slots for others", async () => {
  let release;
  const held = new Promise((resume) => (release = resume));
  intercept = () => held;
  const pages = [
    await write({ count: '1' }),
    await write({ count: '1' }),
    await write({ count: '1' }),
  ];
  const running = { institutionId: lms.institutionId, state: 'running' };
  await eventually(async () => {
    const jobs = await WritingJobs.find(running).sort('createdAt');
    const queued = await database().collection('jobs').countDocuments({ name: 'write questions' });
    assert.deepEqual([jobs.map(({ runs }) => runs), queued], [[1, 1, 0], 2]);
  });
  release();
  for (const page of pages) assert.equal(stems(await finished(page)).length, 1);
});

test('a link fills the form in, and what is written is tagged as asked', async () => {
  const form = await newQuizForm();
  const scope = { institutionId: lms.institutionId };
  const { courseId } = await WritingJobs.findOne(scope);
  const objectives = ['Explain how rocks form', 'Date a layer'].map((text) => ({
    id: newId(),
    text,
  }));
  await CourseObjectives.updateOne({ ...scope, courseId }, { objectives }, { upsert: true });
  const query = `?objective=${objectives[1].id}&count=2&kinds=text,riddle&level=analyse&use=practice`;
  const asked = await form.browser.open(form.url + query);
  const review = await finished(await asked.submit('#write-questions'));
  const items = await loadItems(
    { ...scope, courseId },
    (await Quizzes.findOne({ ...scope, id: review.url.split('/').at(-1) }).lean()).entries,
  );
  assert.deepEqual(
    items.map(({ kind, tags }) => [kind, tags.objectiveId, tags.level, tags.use]),
    Array(2).fill(['text', objectives[1].id, 'analyse', 'practice']),
  );
});

test('a question ticked in the bank becomes an example of style', async () => {
  const { browser, url } = await newQuizForm();
  const bank = await browser.open(url.replace('quizzes/new', 'bank'));
  const item = bank.document.querySelector('[name=item]').getAttribute('value');
  const form = await bank.submit('#write-like', { item });
  assert.equal(all(form, '#examples[open] [name=likeQuestion][checked]').length, 1);
  model.calls.length = 0;
  await finished(await form.submit('#write-questions', { count: '1' }));
  assert.match(model.calls[0].prompt, /<style>\n[^<]+\?/);
});

test('after a crash the job goes on, and pays for no reply twice', async () => {
  const ofInstitution = { institutionId: lms.institutionId };
  await ModelCalls.deleteMany(ofInstitution);
  const stalled = stallAfter(4);
  const running = await write({ count: '4' });
  await stalled;
  await eventually(async () => assert.equal(await ModelCalls.countDocuments(ofInstitution), 4));
  const early = await eventually(async () => {
    const page = await running.browser.open(running.url);
    assert.ok(stems(page).length > 0 && textOf(page, '#writing'), 'questions show as they pass');
    return stems(page);
  });
  await worker.stop('SIGKILL');
  intercept = () => undefined;
  worker = startWorker();
  const written = stems(await finished(running));
  assert.equal(written.length, 4);
  assert.deepEqual(written.slice(0, early.length), early);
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
