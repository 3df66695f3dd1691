import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse as parseGift } from 'gift-pegjs';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { imagesOf } from '#itemwise/domain/images';
import { ORDER_NOT_HELD } from '#itemwise/formats/banks/writer';
import { ITEMS, literalText, seeded } from './arbitrary.js';
import { IMAGES, item, read, SAMPLE, shown, write } from './banks.js';

async function throughFormat(format, bank) {
  const written = await write(format, bank);
  const reading = await read(`bank.${BANK_FORMATS[format].extension}`, written.bytes);
  assert.equal(reading.format, format);
  assert.deepEqual(reading.leftOut, []);
  assert.equal(reading.bank.items.length, written.written);
  return { ...reading.bank, leftOut: written.leftOut };
}

const withTexts = (one, change) => ({
  ...one,
  stem: change(one.stem),
  options: one.options.map(change),
  explanation: change(one.explanation),
  rationales: one.rationales.map(change),
});

const HOLDS = {
  ...{ qti: 'everything', moodle: 'everything', gift: 'everything', jsonl: 'everything' },
  ...{ csv: 'withoutImages', xlsx: 'withoutImages', aiken: 'plain' },
};

for (const [format, kind] of Object.entries(HOLDS)) {
  const meaning = (one) => ({ ...withTexts(one, shown), ...(format === 'aiken' && { id: '' }) });

  test(`arbitrary items show the same after a trip through ${format}`, () =>
    fc.assert(
      fc.asyncProperty(ITEMS[kind], async (items) => {
        const back = await throughFormat(format, { title: 'Bank', items, images: IMAGES });
        assert.deepEqual(
          back.leftOut.filter(({ reason }) => reason !== ORDER_NOT_HELD),
          [],
        );
        assert.deepEqual(back.items.map(meaning), items.map(meaning));
        for (const { name } of items.flatMap(imagesOf)) {
          assert.deepEqual(Buffer.from(back.images.get(name)), IMAGES.get(name));
        }
      }),
      seeded(40),
    ));
}

test('ordinary questions come back letter for letter, or are listed', async () => {
  const refused = { csv: ['image'], xlsx: ['image'], aiken: ['code', 'table', 'image'] };
  for (const format of Object.keys(BANK_FORMATS)) {
    const { items, leftOut } = await throughFormat(format, SAMPLE);
    const gone = leftOut.filter(({ kept }) => !kept).map(({ name }) => name);
    assert.deepEqual(gone, refused[format] ?? [], format);
    const expected = SAMPLE.items.filter(({ id }) => !gone.includes(id));
    const bare = ({ stem, options, answer }, place) => item(place + 1, stem, options, answer);
    assert.deepEqual(items, format === 'aiken' ? expected.map(bare) : expected, format);
  }
});

test('Aiken names the feedback, concepts and formatting that it loses', async () => {
  const items = [
    item('a', 'Which is **not** 2*3*4?', ['24', '25'], 1, { explanation: 'Why', concept: 'Sums' }),
  ];
  const { bytes, leftOut } = await write('aiken', { ...SAMPLE, items });
  assert.equal(String(bytes), 'Which is not 2*3*4?\nA) 24\nB) 25\nANSWER: B\n');
  assert.deepEqual(
    leftOut.map(({ name, place, reason, kept }) => [name, place, kept, reason.split(' ')[3]]),
    ['formatting', 'feedback.', 'concepts.'].map((what) => ['a', 'question 1', true, what]),
  );
});

test('options that depend on their order are not shuffled in Moodle, or are listed', async () => {
  const items = [item('a', 'Q', ['x', 'y', 'All of the above'], 2), item('b', 'Q', ['x', 'y'], 0)];
  const xml = String((await write('moodle', { ...SAMPLE, items })).bytes);
  assert.deepEqual(xml.match(/(?<=<shuffleanswers>)\w+/g), ['false', 'true']);
  const { leftOut } = await write('gift', { ...SAMPLE, items });
  assert.deepEqual(
    leftOut.map(({ name }) => name),
    ['a'],
  );
});

test('a question whose image is missing is not written without it', async () => {
  const { written, leftOut } = await write('moodle', { ...SAMPLE, images: new Map() });
  assert.equal(written, SAMPLE.items.length - 1);
  assert.match(leftOut[0].reason, /images is missing/);
});

test('literal text in HTML is shown as it was written', () => {
  const escape = (text) =>
    text.replace(/[&<>"]/g, (one) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[one]};`);
  const notMaths = literalText.filter((text) => !/\$\$.+\$\$|\\[([].+\\[)\]]/.test(text));
  return fc.assert(
    fc.asyncProperty(notMaths, notMaths, async (one, other) => {
      const html = `<p>${escape(one)}</p><p>${escape(other)}</p>`;
      const { bank } = await read('a.gift', `[html]${html.replace(/[\\:#={}~]/g, '\\$&')}{T}`);
      assert.equal(shown(bank.items[0].stem), `${escape(one)}¶${escape(other)}`);
    }),
    seeded(300),
  );
});

test("another project's GIFT parser finds the same keys", async () => {
  const { bytes } = await write('gift', SAMPLE);
  const questions = parseGift(String(bytes)).filter(({ type }) => type !== 'Category');
  assert.deepEqual(
    questions.map(({ title, type, isTrue, choices }) => [
      title,
      type === 'TF' ? Number(!isTrue) : choices.findIndex(({ isCorrect }) => isCorrect),
    ]),
    SAMPLE.items.map(({ id, answer }) => [id, answer]),
  );
});
