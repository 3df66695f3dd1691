// Times import, export and typing through the pages, in courses that have files to check keys against.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { zipSync } from 'fflate';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { imageNameOf, imageReference } from '#itemwise/domain/images';
import { Courses } from '#itemwise/store/courses';
import { saveMaterials } from '#itemwise/store/materials';
import { madeUpCourse } from '../../tests/authoring/model/fixtures.js';
import { write } from '../../tests/import-export/formats/banks.js';
import { png, postFile, uploadBank } from '../../tests/support/bank-files.js';
import { baseOf } from '../../tests/support/quiz.js';
import { sharedPath } from '../../tests/support/shared.js';
import { startStack } from '../../tests/support/stack.js';

const BIOLOGY = sharedPath('questions/biology');

/** The textbook's questions, numbered so that none repeats. Every tenth has an image of its own. */
async function bankOf(count) {
  const lines = readFileSync(`${BIOLOGY}/questions.jsonl`, 'utf8').trim().split('\n');
  const images = new Map();
  const items = Array.from({ length: count }, (_, n) => {
    const { stem, options, answer } = JSON.parse(lines[n % lines.length]);
    const item = { id: `q${n}`, stem: `Case ${n}. ${stem}`, options, answer, concept: '' };
    if (n % 10 === 0) {
      const bytes = png(n, 300 + n / 10, 100);
      images.set(imageNameOf(bytes), bytes);
      item.stem += `\n\n${imageReference({ name: imageNameOf(bytes), alt: 'A diagram' })}`;
    }
    return { ...item, explanation: `It is ${options[answer]}.`, rationales: options.map(() => '') };
  });
  return (await write('moodle', { title: 'Biology', items, images })).bytes;
}

function newCourse(lms, title) {
  const [course, person] = [lms.addCourse({ title }), lms.addPerson({ name: 'Sample Teacher' })];
  lms.enrol(course, person, 'teacher');
  return lms.launch({ person, course });
}

async function courseWithTextbook(lms) {
  const home = await newCourse(lms, 'Biology');
  const chapters = readdirSync(`${BIOLOGY}/materials`).map((name) => [
    name,
    readFileSync(`${BIOLOGY}/materials/${name}`),
  ]);
  const book = zipSync(Object.fromEntries(chapters));
  assert.equal(
    (await postFile(home, `${baseOf(home)}/materials/upload`, 'book.zip', book)).status,
    200,
  );
  return home;
}

/** Saves a typed question among files of 30 passages. The first save starts a parsing process, and is not timed. */
async function timeTyping(figure, lms, files) {
  const title = `${files} files`;
  const home = await newCourse(lms, title);
  const course = await Courses.findOne({ institutionId: lms.institutionId, title }).lean();
  const documents = madeUpCourse({ files, passages: 30, sentences: 12 });
  await saveMaterials(course, [], documents);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  let seconds;
  for (const { passages } of documents.slice(-2)) {
    const [, asked, answer] = /^(.*? into) (\w+)\./.exec(passages[0].text);
    const editor = await home.browser.open(`${baseOf(home)}/bank/items/new`);
    const typed = { stem: `${asked} what?`, option: [answer, 'nothing'], answer: '0' };
    delay.reset();
    delay.enable();
    const start = performance.now();
    const { url, body } = editor.submission(editor.document.querySelector('#item'), typed);
    const reply = await fetch(url, { method: 'POST', body, redirect: 'manual' });
    seconds = (performance.now() - start) / 1000;
    delay.disable();
    assert.equal(reply.status, 303);
  }
  figure(`${files} files, save a typed question`, seconds, { unit: ' s' });
  figure('  longest pause of the server', delay.max / 1e6, { atMost: 50, unit: ' ms' });
}

/** `typing` as the argument runs that part alone. */
export async function run(figure, [part]) {
  const stack = await startStack({ worker: false });
  try {
    const lms = await stack.addLms('moodle');
    for (const files of [50, 500]) await timeTyping(figure, lms, files);
    for (const count of part === 'typing' ? [] : [10, 5000]) {
      const [home, file] = [await courseWithTextbook(lms), await bankOf(count)];
      const delay = monitorEventLoopDelay();
      delay.enable();
      const timed = async (label, request) => {
        delay.reset();
        const start = performance.now();
        const page = await request();
        figure(`${count} questions, ${label}`, (performance.now() - start) / 1000, { unit: ' s' });
        assert.equal(page.status, 200);
        if (count > 10) figure('  longest pause of the server', delay.max / 1e6, { unit: ' ms' });
        return page;
      };
      const open = (path) => () => home.browser.open(baseOf(home) + path);
      for (const round of ['', ' again']) {
        const preview = await timed(`upload and preview${round}`, () =>
          uploadBank(home, 'a.xml', file),
        );
        await timed(`import${round}`, () => preview.submit('#import', { into: 'bank' }));
      }
      await timed('search the bank', open('/bank?words=cell'));
      for (const format of Object.keys(BANK_FORMATS))
        await timed(`export as ${format}`, open(`/bank/export/file?which=all&format=${format}`));
      delay.disable();
    }
  } finally {
    await stack.close();
  }
}
