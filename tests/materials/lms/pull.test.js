import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { storedDocuments } from '#itemwise/store/materials';
import { citablePaths } from '#itemwise/workflows/materials/citing';
import { pullMaterials } from '#itemwise/workflows/materials/pull';
import { studentVisiblePaths } from '#itemwise/workflows/materials/visibility';
import { strToU8, zipSync } from 'fflate';
import { byTitle, callsDuring, fromNow, newCourse, pathsOf, prose, useSite } from './site.js';

const site = useSite('canvas', 'moodle');
const DOWNLOADS = /\/download|pluginfile|\/pages\/[^/]+$/;
const DAY = 86_400_000;
const textOf = ({ passages }) => passages.map(({ text }) => text).join('\n');

for (const kind of ['canvas', 'moodle']) {
  describe(kind, () => {
    test("the picker follows the course's structure and ticks only open teaching material", async () => {
      const { section, add, rows } = await newCourse(site[kind]);
      const week = section('Rocks & <ice>');
      add('Lecture.md', { section: week });
      add('Moraines', { kind: 'page', section: week });
      add('Field report', { kind: 'assignment', section: week });
      add('Draft.md', { section: week, hidden: true });
      add('Group work.md', { section: week, locked: true });
      add('Next week.md', { section: week, unlockAt: fromNow(DAY) });
      add('Last week.md', { section: week, lockAt: fromNow(-DAY) });
      add('Opened.md', { section: week, unlockAt: fromNow(-DAY) });
      add('Midterm solutions.md', { section: week });
      add('Syllabus.md', { section: week });
      add('Map.png', { section: week });
      add('Survey site', { kind: 'url', section: week, body: 'http://127.0.0.1:9/' });
      add('Plans.md', { section: section('Unpublished', { hidden: true }) });
      add('Later.md', { section: section('Term two', { unlockAt: fromNow(DAY) }) });

      const listed = await rows();
      const row = byTitle(listed);
      assert.deepEqual(
        [...new Set(listed.map(({ group }) => group))],
        ['Rocks & <ice>', 'Unpublished', 'Term two'],
      );
      assert.deepEqual(
        listed.filter(({ ticked }) => ticked).map(({ title }) => title),
        ['Lecture.md', 'Moraines', 'Field report', 'Opened.md'],
      );
      assert.deepEqual(row['Draft.md'].marks, ['Hidden from students']);
      assert.deepEqual(row['Plans.md'].marks, ['Hidden from students']);
      assert.match(row['Group work.md'].marks[0], /Hidden|Locked/);
      assert.deepEqual(row['Next week.md'].marks, ['Not yet open']);
      // Moodle gives a section's rules only in words.
      assert.deepEqual(row['Later.md'].marks, [kind === 'canvas' ? 'Not yet open' : 'Locked']);
      assert.deepEqual(row['Last week.md'].marks, ['No longer open']);
      assert.deepEqual(row['Midterm solutions.md'].marks, ['Looks like an answer key']);
      assert.deepEqual(row['Syllabus.md'].marks, ['Looks like a syllabus']);
      assert.match(row['Map.png'].reason, /picture/);
      assert.match(row['Survey site'].reason, /link/);
      assert.equal(row['Map.png'].id ?? row['Survey site'].id, undefined);
    });

    test('a pull reads files, pages, assignments and the syllabus, then only what changed', async () => {
      const lms = site[kind];
      const { course, section, add, pull, rows, open, actor } = await newCourse(lms);
      const week = section('Week 1');
      const [lecture, page, essay] = [prose(), prose(), prose()];
      const file = add('Lecture – ice.md', { section: week, body: lecture });
      add('Moraines', { kind: 'page', section: week, body: `<p>${page} Café.</p>` });
      add('Essay', { kind: 'assignment', section: week, body: `<p>${essay}</p>` });
      course.syllabus = `<p>${prose()}</p>`;

      const progress = [];
      const chosen = ['Lecture – ice.md', 'Moraines', 'Essay'];
      const first = await pull(chosen, { onProgress: (...step) => progress.push(step) });
      const paths = ['Week 1/Lecture – ice.md', 'Week 1/Moraines.html', 'Week 1/Essay.html'];
      assert.deepEqual(pathsOf(first.documents), paths);
      [lecture, `${page} Café.`, essay].forEach((text, n) =>
        assert.ok(textOf(first.documents[n]).includes(text)),
      );
      assert.deepEqual(
        progress,
        [0, 1, 2, 3].map((done) => [done, 3]),
      );
      assert.deepEqual(await storedDocuments(actor, paths), first.documents);
      assert.equal((await pull(['Syllabus', 'Course summary'])).documents.length, 1);

      const again = async () => assert.deepEqual(await pull(chosen), first);
      assert.equal((await callsDuring(lms, DOWNLOADS, again)).length, 0);

      const { id } = byTitle(await rows())['Lecture – ice.md'];
      const revised = prose();
      lms.changeContent(file, revised);
      assert.match((await open('/materials')).text, /Changed since read/);
      assert.equal(byTitle(await rows())['Lecture – ice.md'].id, id);
      assert.equal((await callsDuring(lms, DOWNLOADS, () => pull(chosen))).length, 1);
      assert.equal(textOf((await storedDocuments(actor, paths))[0]), revised);
    });

    test('paths are unique, and outlast the renaming of a section', async () => {
      const { section, add, pull } = await newCourse(site[kind]);
      const one = section('Week');
      add('Notes.md', { section: one });
      add('Notes.md', { section: one });
      add('A/B tests', { kind: 'page', section: section('Uploads') });
      const paths = ['Week/Notes.md', 'Week/Notes (2).md', 'Uploads (course)/A-B tests.html'];
      const chosen = ['Notes.md', 'A/B tests'];
      const first = await pull(chosen);
      assert.deepEqual(pathsOf(first.documents), paths);
      one.name = 'Week one';
      assert.deepEqual(await pull(chosen), first);
    });

    test('a pull goes on past bad files, and the Course files page gives each reason', async () => {
      const { add, pull, open, rows } = await newCourse(site[kind]);
      add('Behind a login.pdf', { loginPage: true });
      add('Behind a login.md', { loginPage: true });
      add('Saved login.pdf', {
        body: '<!DOCTYPE html><html><body>Sign in to continue</body></html>',
      });
      add('Broken.docx');
      add('Good.md');
      const { documents, skipped } = await pull();
      assert.deepEqual(
        documents.map(({ path }) => path.split('/').at(-1)),
        ['Good.md'],
      );
      assert.deepEqual(
        skipped.map(({ reason }) => /login or error page/.test(reason)),
        [true, true, true, false],
      );
      const { text } = await open('/materials');
      for (const { reason } of skipped) assert.ok(text.includes(reason), reason);
      const row = byTitle(await rows());
      assert.ok(row['Behind a login.pdf'].ticked, 'a failed download is worth another try');
      assert.equal(row['Broken.docx'].id, undefined);
    });

    test('a change that cannot be downloaded is skipped, not served from the old text', async () => {
      const { add, pull, actor } = await newCourse(site[kind]);
      const file = add('Lecture.md');
      const { documents } = await pull();
      site[kind].changeContent(file, prose());
      file.loginPage = true;
      assert.deepEqual((await pull()).documents, []);
      assert.deepEqual(await storedDocuments(actor), documents);
      file.loginPage = false;
      assert.notEqual(textOf((await pull()).documents[0]), textOf(documents[0]));
    });

    test('a file hidden since it was read is not cited, though no instructor has looked', async () => {
      const { add, pull, actor } = await newCourse(site[kind]);
      const [, later] = [add('Open.md'), add('Hidden later.md')];
      const paths = pathsOf((await pull()).documents);
      later.hidden = true;
      const listings = await callsDuring(site[kind], /./, async () => {
        const asked = await Promise.all([citablePaths(actor, paths), citablePaths(actor, paths)]);
        assert.deepEqual(asked, Array(2).fill(new Set([paths[0]])));
      });
      assert.ok(listings.length > 0);
      assert.deepEqual(await callsDuring(site[kind], /./, () => citablePaths(actor, paths)), []);
    });

    test('students see a path only while the LMS shows it to them', async (t) => {
      const lms = site[kind];
      const { course, add, pull, rows, actor } = await newCourse(lms);
      const [open, gone] = [add('Open.md'), add('Gone.md')];
      const key = add('Key.md', { hidden: true });
      add('Soon.md', { unlockAt: fromNow(DAY) });
      const paths = pathsOf((await pull(['Open.md', 'Gone.md', 'Key.md', 'Soon.md'])).documents);
      const visible = async () =>
        [...(await studentVisiblePaths(actor, [...paths, 'Unknown.md']))].map((path) =>
          path.split('/').at(-1),
        );
      assert.deepEqual(await visible(), ['Open.md', 'Gone.md']);

      open.hidden = true;
      course.contents.splice(course.contents.indexOf(gone), 1);
      lms.changeContent(key, prose());
      key.hidden = false;
      await rows();
      assert.deepEqual(await visible(), [], 'the text kept of Key.md is still the hidden one');
      await pull(['Key.md']);
      assert.deepEqual(await visible(), ['Key.md']);
      assert.equal((await storedDocuments(actor, paths)).length, 4);

      t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 2 * DAY });
      assert.deepEqual(await visible(), ['Key.md', 'Soon.md']);
    });

    test("another course's ids and text are out of reach", async () => {
      const [mine, theirs] = [await newCourse(site[kind]), await newCourse(site[kind])];
      mine.add('Mine.md');
      theirs.add('Theirs.md');
      await theirs.upload([['Upload.md', prose()]]);
      const paths = pathsOf((await theirs.pull()).documents);
      const foreign = (await theirs.rows()).map(({ id }) => id);
      await assert.rejects(pullMaterials(mine.actor, foreign), /None of the chosen files/);
      const mixed = await pullMaterials(mine.actor, [(await mine.rows())[0].id, ...foreign]);
      assert.equal(mixed.documents.length, 1);
      assert.deepEqual(mixed.skipped, [
        { path: '2 chosen files', reason: 'No longer in this course.' },
      ]);
      assert.deepEqual(await storedDocuments(mine.actor, paths), []);
      assert.equal((await studentVisiblePaths(mine.actor, paths)).size, 0);
    });

    test('TeX finds macros in a file that was not ticked, and a zip loses its answer key', async () => {
      const { add, pull, actor } = await newCourse(site[kind]);
      add('macros.tex', { body: String.raw`\newcommand{\rock}{granodiorite}` });
      add('talk.tex', {
        body: String.raw`\input{macros} The cliff is made of \rock{}. ${prose()}`,
      });
      const zip = zipSync({ 'notes.md': strToU8(prose()), 'exam answers.md': strToU8(prose()) });
      add('pack.zip', { body: Buffer.from(zip) });
      const { documents, skipped } = await pull(['talk.tex', 'pack.zip']);
      assert.match(textOf(documents[0]), /made of granodiorite/);
      assert.match(documents[1].path, /pack\.zip\/notes\.md$/);
      assert.match(skipped[0].reason, /answer key/);
      assert.equal((await storedDocuments(actor)).length, 2);
    });

    test('a pull outlasts an LMS that fails 30% of calls', async () => {
      const lms = site[kind];
      const { add, rows, actor } = await newCourse(lms);
      for (let n = 0; n < 10; n++) add(`Lecture ${n}.md`);
      const ids = (await rows()).map(({ id }) => id);
      lms.injectFaults({ share: 0.3, seed: 5, hangMs: 20 });
      const calls = await callsDuring(lms, /./, async () => {
        assert.equal((await pullMaterials(actor, ids)).documents.length, 10);
      });
      assert.ok(calls.some(({ fault }) => fault));
    });

    test('a cancelled pull stops downloading and keeps what it had read', async () => {
      const { add, pull, actor } = await newCourse(site[kind]);
      for (let n = 0; n < 20; n++) add(`Lecture ${n}.md`);
      const controller = new AbortController();
      const onProgress = (done) => done > 0 && controller.abort(new Error('Cancelled'));
      await assert.rejects(pull(undefined, { onProgress, signal: controller.signal }), /Cancelled/);
      const { length } = await storedDocuments(actor);
      assert.ok(length > 0 && length <= 4, String(length));
    });

    test('a failing LMS is named, and uploads still work', async () => {
      const lms = site[kind];
      const { add, upload, open, pull } = await newCourse(lms);
      add('Lecture.md');
      await pull();
      await upload([['Mine.md', prose()]]);
      lms.injectFaults({ share: 1, kinds: ['500'] });
      const page = await open('/materials');
      assert.match(page.text, /not listed now.*Lecture\.md/);
      assert.match(page.text, /busy or failing \(status 500\).* You can upload files instead/);
      assert.deepEqual(pathsOf((await pull()).documents), ['Uploads/Mine.md']);
    });

    test('a course of 1,000 files is listed whole, in few calls', async () => {
      const lms = site[kind];
      const { section, add, rows } = await newCourse(lms);
      const weeks = Array.from({ length: 10 }, (_, n) => section(`Week ${n}`));
      for (let n = 0; n < 1000; n++) add(`Reading ${n}.md`, { section: weeks[n % 10] });
      const calls = await callsDuring(lms, /./, async () => {
        assert.equal(new Set((await rows()).map(({ id }) => id)).size, 1000);
      });
      assert.equal(calls.length, kind === 'canvas' ? 15 : 3);
    });

    test('no token or secret is stored in the clear', async () => {
      const lms = site[kind];
      const { add, pull } = await newCourse(lms);
      add('Lecture.md');
      const [{ headers, body }] = await callsDuring(lms, DOWNLOADS, pull);
      const token = body?.token ?? headers.authorization.replace('Bearer ', '');
      for (const collection of await database().collections()) {
        const dump = JSON.stringify(await collection.find().toArray());
        assert.ok(!dump.includes(token), collection.collectionName);
      }
    });
  });
}
