import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { imageNameOf, imagesOfQuestion } from '#itemwise/domain/images';
import { faultOf } from '#itemwise/domain/question';
import { writeBank } from '#itemwise/formats/banks/write';
import { literalText, seeded } from './arbitrary.js';
import { asQuestion, everyKind, item, read, SAMPLE, write } from './banks.js';
import { FOREIGN } from './foreign.js';

const damage = fc.array(
  fc.record({
    at: fc.noBias(fc.integer({ min: 0, max: 9999 })),
    cut: fc.constantFrom(0, 1, 1, 5, 40, Infinity),
    put: fc.oneof(literalText, fc.uint8Array({ maxLength: 3 }), fc.constantFrom('', '\n', '\n\n')),
  }),
  { minLength: 1, maxLength: 3 },
);

const harmed = (bytes, harms) =>
  harms.reduce((whole, { at, cut, put }) => {
    const start = Math.floor((at / 10_000) * whole.length);
    return Buffer.concat([whole.subarray(0, start), Buffer.from(put), whole.subarray(start + cut)]);
  }, bytes);

async function assertSoundOrRefused(name, bytes) {
  const reading = await read(name, bytes).catch((error) => {
    assert.equal(error.name, 'Problem', error.stack);
    assert.ok(error.message.startsWith(name), error.message);
  });
  for (const one of reading?.questions ?? []) {
    assert.equal(faultOf(one), null);
    assert.ok(imagesOfQuestion(one).every((image) => reading.bank.images.has(image.name)));
  }
  for (const { name, place, reason } of reading?.leftOut ?? []) assert.ok(name && place && reason);
}

const FILES = { ...FOREIGN };
for (const [format, { extension }] of Object.entries(BANK_FORMATS)) {
  const items = [...SAMPLE.items, ...everyKind()];
  FILES[`${format}.${extension}`] = (await write(format, { ...SAMPLE, items })).bytes;
}

for (const [file, content] of Object.entries(FILES)) {
  test(`a damaged ${file} is read soundly, or refused by name`, async () => {
    const [bytes, extension] = [Buffer.from(content), file.split('.')[1]];
    const parts = /zip|xlsx|docx/.test(extension) ? Object.entries(unzipSync(bytes)) : [];
    await fc.assert(
      fc.asyncProperty(damage, fc.nat(), async (harms, which) => {
        await assertSoundOrRefused(`bank.${extension}`, harmed(bytes, harms));
        if (parts.length === 0) return;
        const [name, part] = parts[which % parts.length];
        const repacked = zipSync(
          { ...Object.fromEntries(parts), [name]: harmed(part, harms) },
          { level: 0 },
        );
        await assertSoundOrRefused(`bank.${extension}`, repacked);
      }),
      seeded(40),
    );
  });
}

test('any soup of tags is converted or listed', () => {
  const names =
    'p b i u s sub sup pre code table tr td ul ol li blockquote a h2 math mi mfrac br img span';
  const tag = fc
    .tuple(fc.constantFrom('', '/'), fc.constantFrom(...names.split(' ')))
    .map(([end, name]) => `<${end}${name}>`);
  return fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(tag, tag, literalText), { maxLength: 25, size: 'max' }),
      (pieces) =>
        assertSoundOrRefused(
          'a.gift',
          `[html]${pieces.join('').replace(/[\\:#={}~]/g, '\\$&')}{T}`,
        ),
    ),
    seeded(300),
  );
});

/** A zip whose every entry claims to unpack to this many bytes. */
function claiming(size, names) {
  const bytes = Buffer.from(
    zipSync(Object.fromEntries(names.map((name) => [name, Buffer.alloc(999)]))),
  );
  for (let at = 0; (at = bytes.indexOf('PK\x01\x02', at + 1)) > 0;)
    bytes.writeUInt32LE(size, at + 24);
  return bytes;
}

test('files past a limit, or of another kind, are refused with the cause', async () => {
  const numbered = (count, extension) =>
    Array.from({ length: count }, (_, at) => `${at}.${extension}`);
  for (const [name, content, cause] of [
    [
      'a.xml',
      '<!DOCTYPE quiz [<!ENTITY a SYSTEM "secret.txt">]><quiz>&a;</quiz>',
      /defines entities/,
    ],
    ['a.xml', '<!DOCTYPE quiz SYSTEM "quiz.dtd"><quiz>&a;</quiz>', /line 1: undefined entity/],
    ['a.xml', `<quiz>${'<a>'.repeat(100)}`, /nested more than 100 deep/],
    ['a.xml', '<quiz>\n<question>', /damaged at line 2/],
    ['a.xml', '<html/>', /<html>, not a bank/],
    ['a.gift', Buffer.alloc(50 * 2 ** 20 + 1), /over 50 MB/],
    ['a.gift', 'q{}\n\n'.repeat(50_001), /50,000 questions/],
    ['a.gift', 'Q{T}\n\nCaf\0{T}', /Line 3 is not text/],
    ['a.txt', 'Dear colleague,', /not a question bank/],
    ['a.zip', claiming(999, numbered(5001, 'xml')), /5,000 files/],
    ['a.zip', claiming(5_000_000, numbered(60, 'png')), /250 MB/],
    ['a.zip', claiming(60_000_000, ['q.xml']), /XML unpacks to more than 50 MB/],
    ['a.zip', claiming(10, ['q.xml']), /Damaged/],
    ['a.zip', claiming(999, ['notes.pdf']), /holds no QTI/],
  ]) {
    await assert.rejects(read(name, content), { name: 'Problem', message: cause });
  }
});

test('one image copied into many questions cannot swell an export without limit', async () => {
  const name = `${'0'.repeat(64)}.png`;
  const items = Array.from({ length: 30 }, (_, id) =>
    item(id, `![](image:${name})`, ['a', 'b'], 0),
  );
  const bank = { title: '', items, images: new Map([[name, new Uint8Array(4 * 2 ** 20)]]) };
  await assert.rejects(write('gift', bank), /over 100 MB/);
});

test('an export that is too large to import comes as several files', async () => {
  const bytes = Buffer.concat([SAMPLE.images.values().next().value, Buffer.alloc(4 * 2 ** 20)]);
  const name = imageNameOf(bytes);
  const items = Array.from({ length: 10 }, (_, id) =>
    asQuestion(item(id, `![](image:${name})`, ['a', 'b'], 0)),
  );
  const bank = { title: '', items, images: new Map([[name, bytes]]) };
  const { files, written } = await writeBank('moodle', bank);
  const readings = await Promise.all(files.map((file) => read('bank.xml', file)));
  assert.deepEqual([written, ...readings.map(({ questions }) => questions.length)], [10, 5, 5]);
  assert.equal((await writeBank('qti', bank, 4)).files.length, 4);
});
