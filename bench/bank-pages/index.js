// Times import and export through the pages, in a course that has a textbook to check keys against.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { zipSync } from 'fflate';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { imageNameOf, imageReference } from '#itemwise/domain/images';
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

async function courseWithTextbook(lms) {
  const [course, person] = [lms.addCourse(), lms.addPerson({ name: 'Sample Teacher' })];
  lms.enrol(course, person, 'teacher');
  const home = await lms.launch({ person, course });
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

export async function run(figure) {
  const stack = await startStack({ worker: false });
  try {
    const lms = await stack.addLms('moodle');
    for (const count of [10, 5000]) {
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
        await timed(`export as ${format}`, open(`/bank/export/file?format=${format}`));
      delay.disable();
    }
  } finally {
    await stack.close();
  }
}
