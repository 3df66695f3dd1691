import assert from 'node:assert/strict';
import test from 'node:test';
import fc from 'fast-check';
import { readingOrder } from '#itemwise/authoring/model/excerpts';
import { madeUpCourse, requestFor, scripted } from './fixtures.js';

const pathsOf = (excerpts) => excerpts.map(({ path }) => path);

test('every passage is in exactly one excerpt, whatever the lengths and the seed', () => {
  const lengths = fc.array(fc.array(fc.integer({ min: 0, max: 3000 }), { maxLength: 12 }));
  const property = fc.property(lengths, fc.nat(), (files, seed) => {
    const documents = files.map((sizes, file) => ({
      path: `week-${file}.md`,
      passages: sizes.map((size, at) => ({ locator: `${file}.${at}`, text: 'x'.repeat(size) })),
    }));
    const locators = (parts) => parts.flatMap(({ passages }) => passages.map((p) => p.locator));
    const read = readingOrder(requestFor({ documents, seed }));
    assert.deepEqual(locators(read).sort(), locators(documents).sort());
  });
  fc.assert(property, { seed: 1 });
});

test('a course far larger than a prompt is covered to its end, in small prompts', async (t) => {
  const { write, calls } = await scripted(t);
  const documents = madeUpCourse({ files: 40, passages: 100 });
  const { items } = await write({ documents, count: 20 });
  const weeks = items.map(({ source }) => Number(/\d+/.exec(source.path)));
  assert.equal(new Set(weeks.map((week) => Math.ceil(week / 10))).size, 4);
  assert.ok(new Set(weeks).size >= 17);
  assert.ok(calls.every(({ usage }) => usage.prompt_tokens < 4000));
});

test('one long book does not crowd out the lectures, and the syllabus is not read', () => {
  const [book] = madeUpCourse({ files: 1, passages: 800 });
  const lectures = madeUpCourse({ files: 10 });
  const documents = [
    { ...book, path: 'book.pdf' },
    { ...lectures[0], path: 'syllabus.pdf' },
    ...lectures,
  ];
  const order = pathsOf(readingOrder(requestFor({ documents })));
  assert.ok(!order.includes('syllabus.pdf'));
  assert.ok(new Set(order.slice(0, 16)).size >= 8);
});

test('topics take turns, and passages on neither are not read', () => {
  const documents = madeUpCourse();
  documents[1].passages[0].text += ' Glaciers carve valleys.';
  documents[1].passages[7].text += ' A glacier retreats.';
  documents[4].passages[3].text += ' Volcanoes erupt.';
  const order = readingOrder(requestFor({ documents, topics: ['glacier', 'volcanoes'] }));
  assert.deepEqual(pathsOf(order), ['week-2.md', 'week-5.md', 'week-2.md']);
});
