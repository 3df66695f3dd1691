import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { storedDocuments } from '#itemwise/store/materials';
import { Registrations } from '#itemwise/store/registrations';
import { pathDispenser, pathStep } from '#itemwise/workflows/materials/paths';
import { studentVisiblePaths } from '#itemwise/workflows/materials/visibility';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { pdf } from '../fixtures.js';
import { cookieHeaderFor } from '../../support/same-browser.js';
import { byTitle, newCourse, pathsOf, prose, useSite, visit } from './site.js';

const site = useSite('moodle');
const zipOf = (...names) =>
  zipSync(Object.fromEntries(names.map((name) => [name, strToU8(prose())])));

test('with no API access, the page says so and uploads do the job', async () => {
  const { actor, open, upload, rows, pull } = await newCourse(site.moodle);
  await Registrations.updateMany({ institutionId: actor.institutionId }, { content: null });
  assert.match(
    (await open('/materials/picker')).text,
    /not yet given Itemwise access.*upload files/,
  );

  const { html } = await upload([
    ['Géologie <b>.md', prose()],
    ['photo.jpg', 'x'],
    ['course.zip', zipOf('week 10/notes.md', 'week 2/notes.md', 'exam answers.md', 'data.xlsx')],
  ]);
  assert.match(html, /Read 4 files\. Skipped 2 files\. photo\.jpg: A picture/);
  assert.ok(!html.includes('<b>'));
  const row = byTitle(await rows());
  assert.deepEqual(
    [row['exam answers.md'].ticked, row['exam answers.md'].marks],
    [false, ['Looks like an answer key']],
  );
  assert.match(row['data.xlsx'].reason, /spreadsheet/);
  const paths = pathsOf((await pull()).documents);
  assert.deepEqual(paths, [
    'Uploads/course.zip/week 2/notes.md',
    'Uploads/course.zip/week 10/notes.md',
    'Uploads/Géologie <b>.md',
  ]);
  assert.equal((await studentVisiblePaths(actor, paths)).size, 0);
});

test('the page says which pages of a partly scanned PDF gave no text, uploaded or pulled', async () => {
  const { add, upload, open, pull } = await newCourse(site.moodle);
  const typed = () => [0, 1, 2, 3].map((line) => [20, 200 + 12 * line, prose().slice(0, 110)]);
  add('handout.pdf', { body: pdf([typed(), typed(), []]) });
  await upload([['reader.pdf', pdf([typed(), [], [], typed(), typed()])]]);
  assert.equal((await pull()).documents.length, 2);
  const { text } = await open('/materials');
  assert.match(text, /handout\.pdf \(in part\) ?: No text on 1 of its 3 pages \(3\)/);
  assert.match(text, /reader\.pdf \(in part\) ?: No text on 2 of its 5 pages \(2, 3\).*OCR/);
});

test('an upload replaces its namesake, unless it cannot be read', async () => {
  const { actor, upload } = await newCourse(site.moodle);
  await upload([
    ['notes.md', prose()],
    ['notes.md', prose()],
    ['pack.zip', zipOf('a.md', 'b.md')],
  ]);
  const revised = prose();
  await upload([
    ['notes.md', revised],
    ['pack.zip', zipOf('b.md', 'c.md')],
  ]);
  const stored = await storedDocuments(actor);
  assert.deepEqual(
    pathsOf(stored).map((path) => path.replace('Uploads/', '')),
    ['notes (2).md', 'notes.md', 'pack.zip/b.md', 'pack.zip/c.md'],
  );
  assert.equal(stored[1].passages[0].text, revised);

  const refused = await upload([
    ['notes.md', ''],
    ['pack.zip', 'not a zip'],
  ]);
  assert.equal(refused.status, 422);
  assert.match(refused.html, /Nothing could be read\. notes\.md: The file is empty/);
  assert.deepEqual(await storedDocuments(actor), stored);
});

test('removing an upload deletes its text, in this course only', async () => {
  const [mine, theirs] = [await newCourse(site.moodle), await newCourse(site.moodle)];
  for (const { upload } of [mine, theirs])
    await upload([
      ['notes.md', prose()],
      ['pack.zip', zipOf('a.md', 'b.md')],
    ]);
  const page = await (await mine.open('/materials')).submit('button[value="pack.zip"]');
  assert.deepEqual(pathsOf(await storedDocuments(mine.actor)), ['Uploads/notes.md']);
  assert.match(
    (await page.submit('button[value="notes.md"]')).text,
    /Removed notes\.md.*No files yet/,
  );
  assert.equal((await storedDocuments(theirs.actor)).length, 3);
});

test('an upload past a limit is refused, a large one before its body is sent', async () => {
  const { actor, base, upload } = await newCourse(site.moodle);
  assert.match((await upload([])).html, /Choose one or more files/);
  const many = Array.from({ length: 101 }, (_, n) => [`${n}.md`, prose()]);
  assert.match((await upload(many)).html, /at most 100 files/);
  assert.equal((await upload(many.slice(1))).status, 200);

  const headers = {
    ...cookieHeaderFor(base),
    'content-type': 'multipart/form-data; boundary=x',
    'content-length': 101 * 2 ** 20,
  };
  const large = request(`${base}/materials/upload`, { method: 'POST', headers });
  large.flushHeaders();
  const [reply] = await once(large, 'response');
  assert.match((await reply.toArray()).join(''), /at most 100 MB/);
  large.destroy();
  assert.equal((await storedDocuments(actor)).length, 100);
});

test('a student can neither list nor upload', async () => {
  const lms = site.moodle;
  const student = await visit(lms, lms.sample.course, lms.sample.students[0]);
  for (const path of ['/materials', '/materials/picker', '/materials/connection']) {
    assert.equal((await student.open(path)).status, 403);
  }
  assert.equal((await student.upload([['notes.md', prose()]])).status, 403);
});

test('any titles give distinct, short path steps that keep their extension', () => {
  const title = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 200, size: 'max' }),
    fc.constantFrom('a', 'a (2)', '', '..'),
  );
  fc.assert(
    fc.property(fc.array(title), (titles) => {
      const dispense = pathDispenser();
      const paths = titles.map((name) => dispense(pathStep(`${name}.pdf`)));
      assert.equal(new Set(paths).size, titles.length);
      for (const path of paths) assert.match(path, /^[^/\\\n]{1,110}\.pdf$/u);
    }),
    { seed: 1 },
  );
});
