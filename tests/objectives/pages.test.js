import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { postFile } from '../support/bank-files.js';
import { eventually } from '../support/eventually.js';
import { sectionsOf, startModelServer } from '../support/model-server.js';
import { confirmObjectives, listed } from '../support/objectives.js';
import {
  all,
  baseOf,
  draftQuiz,
  publishedQuiz,
  takeQuiz,
  textOf,
  typedQuestion,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

/** It puts the first question that it is sent under the second objective, and no other under any. */
function intercept({ task, prompt }) {
  if (task !== 'tag') return undefined;
  const tags = sectionsOf(prompt, 'question').map((_, at) => ({
    question: at + 1,
    objective: at === 0 ? 2 : null,
  }));
  const message = { content: JSON.stringify({ tags }) };
  return { body: { choices: [{ finish_reason: 'stop', message }] } };
}
const script = { objectives: () => ({ objectives: [TIDES, ROCKS] }) };
const model = await startModelServer({ script, intercept });
after(() => model.close());
Object.assign(process.env, model.env);
const stack = await useStack();
const lms = await stack.addLms('moodle');

const [TIDES, ROCKS, MAPS] = ['Predict the tides', 'Classify igneous rocks', 'Read a map'];

async function newCourse(person = lms.addPerson()) {
  const course = lms.addCourse();
  lms.enrol(course, person, 'teacher');
  const home = await lms.launch({ person, course });
  return { course, person, home, open: (path) => home.browser.open(baseOf(home) + path) };
}

const proposed = (page) => all(page, '#confirm textarea').map((box) => box.textContent);
const idsOn = (page, form) => all(page, `${form} [name=id]`).map((id) => id.getAttribute('value'));

test('pasted objectives count once confirmed, and can be reworded, moved and removed', async () => {
  const { open } = await newCourse();
  const text = `1. ${TIDES}\n2. ${ROCKS}\n3. Bring boots\n4. ${'Long '.repeat(70)}`;
  const pasted = await (await open('/objectives')).submit('#paste', { text });
  assert.deepEqual(listed(pasted), []);
  const [tides, rocks, , long] = idsOn(pasted, '#confirm');
  const refused = await pasted.submit('#confirm', { [`text-${tides}`]: 'Typed over' });
  assert.match(textOf(refused, '[role=alert]'), /at most 300 characters/);
  assert.equal(proposed(refused)[0], 'Typed over');

  const keep = [tides, rocks, long];
  const page = await pasted.submit('#confirm', { keep, [`text-${long}`]: MAPS });
  assert.deepEqual([listed(page), proposed(page)], [[TIDES, ROCKS, MAPS], []]);
  assert.match((await page.submit('#paste', { text: `${TIDES}.` })).text, /Nothing was added/);

  const moved = await page.submit(`[name=up][value="${long}"]`, { remove: tides });
  assert.deepEqual(listed(moved), [MAPS, ROCKS]);
  const stale = await page.submit('#objectives', { [`text-${rocks}`]: 'Name rocks' });
  assert.match(textOf(stale, '[role=alert]'), /which objectives there are/);
  assert.deepEqual(listed(await stale.submit('#objectives')), [MAPS, 'Name rocks']);
});

test("a syllabus, an upload and last term's course each propose their objectives", async () => {
  const { open, course, person, home } = await newCourse();
  const body = `<h2>Rules</h2><ul><li>No phones</ul><h2>Learning outcomes</h2><ol><li>${TIDES}<li>${ROCKS}</ol>`;
  lms.addContent(course, { name: 'Syllabus.html', body });
  const read = await (await open('/objectives/add')).submit('#read');
  assert.deepEqual(proposed(read), [TIDES, ROCKS]);
  const page = await postFile(home, `${baseOf(home)}/objectives/upload`, 'aims.txt', MAPS);
  const ids = idsOn(await page.submit('#confirm'), '#objectives');
  assert.equal(ids.length, 3);

  const next = await newCourse(person);
  const taken = await (await next.open('/objectives/add')).submit('#copy');
  assert.deepEqual(idsOn(await taken.submit('#confirm'), '#objectives'), ids);
});

test('a question is suggested the objective whose files share its words', async () => {
  const { open, course, person, home } = await newCourse();
  const quiz = await draftQuiz(lms, { course, person, questions: 1 });
  for (const stem of ['What is basalt made of?', 'When is a neap lowest?'])
    await quiz.post('/items/new', { ...typedQuestion(2), stem });
  const [tides, rocks] = await confirmObjectives(home, [TIDES, ROCKS]);
  const upload = (name, text) => postFile(home, `${baseOf(home)}/materials/upload`, name, text);
  await upload('one.md', '# Tides\n\nA neap follows the quarter moon, and its range is small.');
  await upload(
    'two.md',
    '# Igneous rocks\n\nBasalt cools quickly from lava, so its grains are fine.',
  );

  const page = await eventually(async () => {
    const shown = await open('/objectives/tag');
    const chosen = all(shown, 'select').map((one) => one.querySelector('[selected]')?.value);
    assert.deepEqual(chosen, [tides, rocks, undefined]);
    return shown;
  });
  assert.match((await page.submit('#tag')).text, /Tagged 2 questions.*objective: 1 question/s);
  const overview = await open('/objectives');
  assert.match(textOf(overview, `[data-objective="${rocks}"]`), /1 approved question/);

  const name = all(page, 'select')[0].getAttribute('name');
  assert.match((await page.submit('#tag', { [name]: rocks })).text, /1 did not change/);
});

test('the model proposes objectives and suggests tags, and neither counts unconfirmed', async () => {
  const { open, course, person } = await newCourse();
  lms.addContent(course, {
    name: 'Shores.md',
    body: '# Shores\n\nThe moon raises the sea twice a day.',
  });
  await (await open('/objectives/add')).submit('#propose');
  const page = await eventually(async () => {
    const shown = await open('/objectives');
    assert.deepEqual([proposed(shown), listed(shown)], [[TIDES, ROCKS], []]);
    return shown;
  });
  assert.match(model.calls.at(-1).prompt, /Shores\.md.*moon raises/s);
  const [, rocks] = idsOn(await page.submit('#confirm'), '#objectives');

  const quiz = await draftQuiz(lms, { course, person, questions: 0 });
  for (const stem of ['Are tides tidy?', 'What is gabbro?'])
    await quiz.post('/items/new', { ...typedQuestion(1), stem });
  await (await open('/objectives/tag')).submit('#ask-model');
  await eventually(async () => {
    const shown = await open('/objectives/tag');
    const chosen = all(shown, 'select').map((one) => one.querySelector('[selected]')?.value);
    assert.deepEqual([chosen, all(shown, '#ask-model').length], [[rocks, undefined], 0]);
  });
  assert.match(textOf(await open('/objectives'), '#untagged'), /2 questions/);
});

test('the report groups by objective as soon as tags change, and a course copy keeps both', async () => {
  const { course, person, home } = await newCourse();
  const [tides, rocks] = await confirmObjectives(home, [TIDES, ROCKS, MAPS]);
  const quiz = await publishedQuiz(lms, { course, person });
  for (const [at, student] of lms.sample.students.slice(0, 4).entries()) {
    lms.enrol(course, student, 'student');
    await takeQuiz(lms, quiz, student, at + 1);
  }
  await quiz.post('/report/recalibrate');
  await eventually(
    async () => assert.match((await quiz.open('/report')).text, /class learned/),
    120_000,
  );

  const page = await (await quiz.open('/report')).follow('#tag-questions');
  const names = all(page, 'select').map((one) => one.getAttribute('name'));
  await page.submit('#tag', { [names[3]]: tides, [names[2]]: tides, [names[1]]: rocks });
  const rows = all(await quiz.open('/report'), '.mastery tbody tr').map((row) =>
    row.textContent.replace(/\s+/g, ' ').trim(),
  );
  assert.deepEqual(rows, [
    `${ROCKS} Question 3 50%`,
    `${TIDES} Questions 1, 2 88%`,
    'No objective Question 4 25%',
  ]);
  assert.match((await quiz.open('/report.csv')).html, /objective\r?\n.*Predict the tides/);

  const copy = lms.copyCourse(course);
  lms.enrol(copy, person, 'teacher');
  const landing = await lms.launch({ person, course: copy, activity: copy.activities.at(-1) });
  const copied = await landing.browser.open(`${baseOf(landing)}/objectives`);
  assert.deepEqual(listed(copied), [TIDES, ROCKS, MAPS]);
  assert.match(textOf(copied, `[data-objective="${tides}"]`), /2 approved questions/);
});
