// A model that takes images reads scans and tables, and a question may show a figure.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Images } from '#itemwise/store/images';
import { loadOriginal } from '#itemwise/store/materials';
import { pdf } from '../materials/fixtures.js';
import { byTitle, newCourse } from '../materials/lms/site.js';
import { itemwise, scratchFolder } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { startModelServer } from '../support/model-server.js';
import { all, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const LECTURE = readFileSync(
  new URL('../../samples/geology/lecture-5-plate-tectonics.md', import.meta.url),
  'utf8',
).slice(0, 4000);
const RULES = [100, 200, 300, 400, 500].map((y) => `72 ${y} m 500 ${y} l S`);
const SCAN = pdf([RULES]);
const PROSE = [72, 80, 'The survey recorded how far each plate had moved along the coast.'];
const WITH_TABLE = pdf([[PROSE], [[72, 80, 'Distances moved by the plates in a year'], ...RULES]]);
const FIGURE = { description: 'A ridge in section', left: 10, top: 30, right: 90, bottom: 70 };

let transcription = LECTURE;
const model = await startModelServer({
  script: {
    read_page: () => ({ text: transcription, figures: [FIGURE] }),
    write: ({ plan, questions }, { prompt }) => ({
      plan,
      questions: questions.map((one) => ({
        ...one,
        question: prompt.includes('[Figure F1:')
          ? `![Five layers](F1) ${one.question}`
          : one.question,
      })),
    }),
  },
});
const env = { ...model.env, ITEMWISE_MODEL_IMAGES: 'true' };
Object.assign(process.env, env);
after(model.close);
const stack = await useStack();
let lms;
before(async () => (lms = await stack.addLms('moodle')));

const callsTo = (name) => model.calls.filter(({ task }) => task === name);
const isJpeg = (bytes) => bytes[0] === 0xff && bytes[1] === 0xd8;

async function write({ open }) {
  model.calls.length = 0;
  const page = await (await open('/quizzes/new')).submit('#write-questions', { count: '2' });
  return eventually(async () => {
    const latest = await page.browser.open(page.url);
    assert.equal(textOf(latest, '#writing'), undefined);
    return latest;
  });
}

test('an uploaded scan is read by the model, and its figure is shown to judge, solver and instructor', async () => {
  const course = await newCourse(lms);
  assert.match((await course.upload([['board.pdf', SCAN]])).html, /Kept 1 scan for the model/);
  const review = await write(course);
  assert.equal(all(review, '[data-item] img[alt="Five layers"]').length, 2, review.text);
  assert.equal(all(review, '[data-item] .source mark').length, 2);
  for (const task of ['read_page', 'judge', 'solve'])
    assert.ok(isJpeg(callsTo(task)[0].pictures[0]), task);
  const images = await Images.find({ institutionId: lms.institutionId }, 'inUse').lean();
  assert.deepEqual(images, [{ inUse: true }]);
  assert.match((await course.open('/materials')).text, /as a model read it/);

  await (await course.open('/materials')).submit('button[name=upload]');
  assert.equal(await loadOriginal(course.actor, 'Uploads/board.pdf'), null);
});

test('of a PDF in the LMS, only the page with a table is looked at', async () => {
  const course = await newCourse(lms);
  course.add('plates.pdf', { body: WITH_TABLE });
  await write(course);
  assert.deepEqual(
    callsTo('read_page').map(({ prompt }) => prompt),
    ['Page 2.'],
  );
  const [{ prompt }] = callsTo('write');
  assert.ok(prompt.includes(PROSE[2]) && prompt.includes(LECTURE.split('\n')[0]));
});

test('a scan that turns out to be an answer key is not written from unasked', async (t) => {
  transcription = `# Geology Exam 2: Solutions\n\n${LECTURE}`;
  t.after(() => (transcription = LECTURE));
  const course = await newCourse(lms);
  course.add('board.pdf', { body: SCAN });
  assert.match((await write(course)).text, /Looks like an answer key/);
  assert.deepEqual(callsTo('write'), []);
  assert.equal(byTitle(await course.rows())['board.pdf'].ticked, false);
});

test('without the setting no upload is kept, and a scan is refused with the reason', async (t) => {
  process.env.ITEMWISE_MODEL_IMAGES = 'false';
  t.after(() => Object.assign(process.env, env));
  const course = await newCourse(lms);
  const { html } = await course.upload([
    ['board.pdf', SCAN],
    ['plates.pdf', WITH_TABLE],
  ]);
  assert.match(html, /Read 1 file.*board\.pdf: Scanned.*Run OCR/s);
  assert.equal(await loadOriginal(course.actor, 'Uploads/plates.pdf'), null);
});

test('generate reads a scan, and each question carries its figure', async () => {
  const file = join(scratchFolder(), 'board.pdf');
  writeFileSync(file, SCAN);
  const { stdout, stderr } = await itemwise(['generate', file, '--count', '1', '--json'], env);
  assert.ok(stdout, stderr);
  const [{ stem, images, source }] = JSON.parse(stdout).items;
  const [, name] = /!\[Five layers\]\(image:(.+)\)/.exec(stem);
  assert.ok(isJpeg(Buffer.from(images[name], 'base64')));
  assert.match(source.locator, /^page 1/);
});
