import assert from 'node:assert/strict';
import test from 'node:test';
import fc from 'fast-check';
import { planReadings } from '#itemwise/authoring/model/readings';
import { sectionsOf } from '../../support/model-server.js';
import { madeUpCourse, requestFor, scripted } from './fixtures.js';

const passagesOf = (documents) => documents.flatMap(({ passages }) => passages);
const placesByPath = (readings) => {
  const places = {};
  for (const { documents, places: count } of readings)
    places[documents[0].path] = (places[documents[0].path] ?? 0) + count;
  return places;
};

test('every passage is in one reading, in order, and every question has a place', () => {
  const lengths = fc.array(fc.array(fc.nat(3000), { minLength: 1, maxLength: 12 }), {
    minLength: 1,
  });
  const property = fc.property(
    lengths,
    fc.nat(),
    fc.integer({ min: 1, max: 50 }),
    (files, seed, count) => {
      const documents = files.map((sizes, file) => ({
        path: `week-${file}.md`,
        passages: sizes.map((size, at) => ({ locator: `${file}.${at}`, text: 'x'.repeat(size) })),
      }));
      const readings = planReadings(requestFor({ documents, seed, count }), 2000);
      assert.deepEqual(passagesOf(readings.flatMap((one) => one.documents)), passagesOf(documents));
      assert.equal(
        readings.reduce((sum, { places }) => sum + places, 0),
        count,
      );
      if (readings.length <= count) assert.ok(readings.every(({ places }) => places > 0));
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a course larger than the context is read whole, and asked about to its end', async (t) => {
  const { write, calls, callsTo } = await scripted(t);
  const documents = madeUpCourse({ files: 8, passages: 20 });
  const { items } = await write({ documents, count: 10 }, {}, { contextTokens: 8192 });
  const read = callsTo('write')
    .flatMap(({ prompt }) => sectionsOf(prompt, 'material'))
    .join();
  assert.ok(passagesOf(documents).every(({ text }) => read.includes(text)));
  assert.equal(new Set(items.map(({ source }) => source.path)).size, 8);
  assert.ok(calls.every(({ usage }) => usage.prompt_tokens < 6000));
});

test('one long book does not crowd out the lectures, and no syllabus or exam is read', () => {
  const [book] = madeUpCourse({ files: 1, passages: 400 });
  const lectures = madeUpCourse({ files: 10, passages: 20 });
  const documents = [
    { ...book, path: 'book.pdf' },
    { ...lectures[0], path: 'syllabus.pdf' },
    { ...lectures[0], path: 'midterm-exam.pdf' },
    ...lectures,
  ];
  const places = placesByPath(planReadings(requestFor({ documents, count: 15 }), 2000));
  assert.deepEqual(Object.keys(places), ['book.pdf', ...lectures.map(({ path }) => path)]);
  assert.ok(places['book.pdf'] <= 6);
});

test('topics share the questions, and lectures on neither are not read', () => {
  const documents = madeUpCourse({ passages: 20 });
  documents[1].passages[0].text += ' Glaciers carve valleys.';
  documents[1].passages[7].text += ' A glacier retreats.';
  documents[4].passages[3].text += ' Volcanoes erupt.';
  const request = requestFor({ documents, count: 6, topics: ['glacier', 'volcanoes'] });
  assert.deepEqual(placesByPath(planReadings(request, 2000)), { 'week-2.md': 3, 'week-5.md': 3 });
});

test('with more readings than questions, the model chooses from an outline of them all', async (t) => {
  const { write, callsTo } = await scripted(t, {
    script: { outline: () => ({ parts: [2, 7, 99] }) },
  });
  const documents = madeUpCourse({ files: 8, passages: 20 });
  const { items } = await write({ documents, count: 2 }, {}, { contextTokens: 8192 });
  assert.ok(documents.every(({ path }) => callsTo('outline')[0].prompt.includes(path)));
  assert.deepEqual(
    items.map(({ source }) => source.path),
    ['week-2.md', 'week-7.md'],
  );
});
