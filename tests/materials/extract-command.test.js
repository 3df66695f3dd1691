import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { itemwise, scratchFolder } from '../support/cli.js';
import { needsShared, sharedPath } from '../support/shared.js';
import { pdf } from './fixtures.js';

const course = scratchFolder();
const LECTURE = 'Dunes move downwind as sand rolls over their crests.';
for (const [path, text] of Object.entries({
  'week 10/dunes.md': `# Dunes\n\n${LECTURE}`,
  'week 10/dunes.txt': LECTURE,
  'week 2/wind.tex': '\\input{../macros}\\section{Wind} A \\term{gust} is brief.',
  'macros.tex': '\\newcommand{\\term}[1]{\\textbf{#1}}',
  'photo.jpg': 'x',
  '.git/notes.md': 'Hidden.',
})) {
  mkdirSync(dirname(join(course, path)), { recursive: true });
  writeFileSync(join(course, path), text);
}
symlinkSync(course, join(course, 'loop'));

const wind = { locator: 'Wind', text: '## Wind\n\nA **gust** is brief.' };

test('a folder gives its documents in natural order, with relative paths', async () => {
  const { status, stdout } = await itemwise(['extract', course, '--json']);
  const { documents, skipped } = JSON.parse(stdout);
  assert.equal(status, 0);
  const teaching = { purpose: 'teaching', notices: [] };
  assert.deepEqual(documents, [
    { path: 'week 2/wind.tex', passages: [wind], ...teaching },
    {
      path: 'week 10/dunes.md',
      passages: [{ locator: 'Dunes', text: `# Dunes\n\n${LECTURE}` }],
      ...teaching,
    },
  ]);
  assert.deepEqual(
    skipped.map(({ path }) => path),
    ['macros.tex', 'photo.jpg', 'week 10/dunes.txt'],
  );
});

test('one TeX file still finds the macros beside it', async () => {
  const { stdout } = await itemwise(['extract', join(course, 'week 2/wind.tex'), '--json']);
  assert.deepEqual(JSON.parse(stdout).documents, [
    { path: 'wind.tex', passages: [wind], purpose: 'teaching', notices: [] },
  ]);
});

test('with nothing to read, the command fails and names the cause', async () => {
  const missing = await itemwise(['extract', join(course, 'nowhere')]);
  const picture = await itemwise(['extract', join(course, 'photo.jpg')]);
  assert.deepEqual([missing.status, picture.status], [1, 1]);
  assert.match(missing.stderr, /nowhere: there is no such file or folder/);
  assert.match(picture.stderr, /photo\.jpg: A picture/);
});

test('old Word and PowerPoint files are read', needsShared('courses'), async () => {
  const lectures = sharedPath('courses/biology-bio180/lecture-materials');
  for (const [file, expected] of [
    ['04-natural-selection/worksheet/HIV_exercise.doc', /reverse transcriptase/],
    ['03-evidence-for-evolution/Clicker 1st day.ppt', /green light/],
  ]) {
    assert.match((await itemwise(['extract', join(lectures, file), '--json'])).stdout, expected);
  }
});

test('a PDF says which of its pages gave no text', async () => {
  const file = join(scratchFolder(), 'part scanned.pdf');
  writeFileSync(file, pdf([[[72, 300, LECTURE]], [], []]));
  const { status, stdout } = await itemwise(['extract', file]);
  assert.equal(status, 0);
  assert.match(stdout, /1 passage\. No text on 2 of its 3 pages \(2, 3\)/);
});
