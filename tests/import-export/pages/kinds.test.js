import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { imageNameOf } from '#itemwise/domain/images';
import { questionsPerAttempt } from '#itemwise/domain/quiz';
import { database } from '#itemwise/plumbing/database';
import { ItemVersions } from '#itemwise/store/items';
import { bankImportConversions } from '#itemwise/store/migrations/format-2/bank-imports';
import { Quizzes } from '#itemwise/store/quizzes';
import { uploadBank } from '../../support/bank-files.js';
import { all, baseOf, textOf } from '../../support/quiz.js';
import { useStack } from '../../support/stack.js';
import { everyKind, item, read, readLines, SAMPLE, SMALL, write } from '../formats/banks.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');
const owned = { institutionId: lms.institutionId };

async function newCourse() {
  const [course, person] = [lms.addCourse(), lms.addPerson({ name: 'Sample Teacher' })];
  lms.enrol(course, person, 'teacher');
  return lms.launch({ person, course });
}

const statusesOn = (page) =>
  all(page, '[data-status]').map((card) => card.getAttribute('data-status'));
const fileOf = async (format, items) => [
  `bank.${BANK_FORMATS[format].extension}`,
  (await write(format, { ...SAMPLE, items })).bytes,
];

const POOL = { title: 'Numbers', draw: 2 };
const kinds = everyKind().map((one) =>
  /numeric|calculated/.test(one.kind) ? { ...one, section: POOL } : one,
);
const awkward = await readLines([
  {
    id: 'spelled',
    stem: `Find \\( x \\) in\n![a plot](image:${SMALL})\n\n\\[\nx^2\n\\]`,
    options: ['__one__', 'two', 'None of the above'],
    answer: 0,
    credits: [1, 0.5, 0],
  },
  {
    id: 'passage',
    stimulus: 'A bay fills twice a day.',
    stem: 'Why?',
    options: ['tides', 'rain'],
    answer: 0,
    credits: [1, 1],
    keepOrder: true,
    points: 3,
  },
  {
    id: 'pattern',
    kind: 'text',
    stem: 'Which tide?',
    answers: ['Neap', { text: 'neap*', wildcard: true }],
    exact: true,
  },
]);

test('every kind is previewed, joins its pool with its points, and goes out again', async () => {
  const home = await newCourse();
  const preview = await uploadBank(home, ...(await fileOf('jsonl', kinds)));
  for (const words of [
    '1437 m/s ± 5',
    'perigee',
    'neap',
    'Rising water',
    'Essay, 4 marks',
    'In Numbers, which draws 2',
  ])
    assert.ok(preview.text.includes(words), words);
  const submit = () => preview.submit('#import', { title: 'Kinds' });
  const [review] = await Promise.all([submit(), submit()]);
  await review.submit('#approve-all');
  const quiz = await Quizzes.findOne({ ...owned, title: 'Kinds' }).lean();
  assert.deepEqual(
    quiz.sections.map(({ id, title, draw }) => [
      title,
      draw,
      quiz.entries.filter(({ sectionId }) => sectionId === id).map(({ points }) => points),
    ]),
    [
      ['', null, [1, 2]],
      ['Numbers', 2, [1, 1, 1]],
      ['', null, [1, 3, 2, 4]],
    ],
  );
  assert.equal(questionsPerAttempt(quiz), 8);

  const reply = await fetch(`${baseOf(home)}/quizzes/${quiz.id}/export/file?format=moodle`);
  const { bank } = await read('bank.xml', await reply.arrayBuffer());
  assert.deepEqual(
    bank.items.map(({ kind, points, section }) => [kind, points, section ?? null]),
    kinds.map(({ kind, points, section }) => [kind, points, section]),
  );
});

test('a file that opens with a pool leaves no empty section', async () => {
  const preview = await uploadBank(await newCourse(), ...(await fileOf('qti', kinds.slice(2, 4))));
  await preview.submit('#import', { title: 'Pool only' });
  const { sections } = await Quizzes.findOne({ ...owned, title: 'Pool only' }).lean();
  assert.deepEqual(
    sections.map(({ title, draw }) => ({ title, draw })),
    [POOL],
  );
});

test("the bank's own questions are known in every format, and a new key of any kind is seen", async () => {
  const home = await newCourse();
  const items = [...kinds, ...awkward];
  await (
    await uploadBank(home, ...(await fileOf('jsonl', items)))
  ).submit('#import', { into: 'bank' });
  for (const format of Object.keys(BANK_FORMATS)) {
    const statuses = statusesOn(await uploadBank(home, ...(await fileOf(format, items))));
    assert.deepEqual([...new Set(statuses)], ['known'], `${format}: ${statuses}`);
  }
  const [single, , number, , , text] = structuredClone(kinds);
  single.keepOrder = true;
  number.key.answers[0].value = 1500;
  text.key.answers.push({ text: 'periapsis', credit: 1 });
  const preview = await uploadBank(home, ...(await fileOf('moodle', [single, number, text])));
  assert.deepEqual(statusesOn(preview), ['changed', 'changed', 'changed']);
  assert.match((await preview.submit('#import', { into: 'bank' })).text, /1500 m\/s/);
  const versions = await ItemVersions.find({ ...owned, stem: single.stem })
    .sort('-createdAt')
    .limit(2)
    .lean();
  assert.deepEqual([versions[0].keepOrder, versions[0].wordingId], [true, versions[1].wordingId]);
});

test('pasted questions are read, and kept on the page if none is understood', async () => {
  const home = await newCourse();
  const page = await home.browser.open(`${baseOf(home)}/bank/import`);
  const refused = await page.submit('#paste', { text: '1. Which?\r\na. oak\r\nb. elm' });
  assert.match(textOf(refused, '[role=alert]'), /line 1: No option has a star/);
  assert.match(textOf(refused, 'textarea'), /b\. elm/);
  const preview = await page.submit('#paste', { text: '1. Which?\r\na. oak\r\n*b. elm' });
  assert.match(textOf(preview, 'li:has(> .badge.good)'), /elm/);
});

test('an upload that waited through the upgrade is previewed and imported', async () => {
  const old = item('Rock', 'Which is igneous?', ['shale', 'basalt'], 1, {
    rationales: ['From mud.', ''],
  });
  const { url, browser } = await uploadBank(await newCourse(), 'a.jsonl', JSON.stringify(old));
  const { id, stem, options, answer, explanation, rationales, concept } = old;
  await database()
    .collection('bankImportRows')
    .updateOne(
      { 'row.item.id': 'Rock' },
      { $set: { 'row.item': { id, stem, options, answer, explanation, rationales, concept } } },
    );
  for (const convert of [...bankImportConversions, ...bankImportConversions]) await convert();
  const bank = await (await browser.open(url)).submit('#import', { into: 'bank' });
  assert.match(textOf(bank, 'li:has(> .badge.good)'), /basalt/);
});

test('an export that would be too large to import is offered as files that are not', async () => {
  const bytes = Buffer.concat([SAMPLE.images.get(SMALL), Buffer.alloc(4 * 2 ** 20)]);
  const name = imageNameOf(bytes);
  const items = Array.from({ length: 10 }, (_, id) =>
    item(id, `${id} ![a](image:${name})`, ['a', 'b'], 0),
  );
  const home = await newCourse();
  const file = await write('qti', { title: '', items, images: new Map([[name, bytes]]) });
  await (await uploadBank(home, 'a.zip', file.bytes)).submit('#import', { into: 'bank' });
  const page = await home.browser.open(`${baseOf(home)}/bank/export?format=jsonl&which=all`);
  const [, second, third] = all(page, '#parts a').map(
    (link) => new URL(link.getAttribute('href'), page.url),
  );
  const reply = await fetch(second);
  assert.match(reply.headers.get('content-disposition'), /2 of 2\.jsonl/);
  assert.deepEqual([(await reply.text()).trim().split('\n').length, third], [5, undefined]);
});
