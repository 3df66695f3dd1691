import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MEGABYTE } from '#itemwise/domain/sizes';
import { MAX_FILE_BYTES, unreadableReason } from '#itemwise/materials/file-types';
import { createPool, PARSE_LIMITS } from '#itemwise/plumbing/parsing/pool';
import { docx, extract, openDocument, pdf, zip } from './fixtures.js';

const GOOD = 'Glaciers carve valleys.';
const paths = (files) => files.map(({ path }) => path);

/** Overwrites a field of each entry in a zip's directory. */
function patched(archive, write) {
  const bytes = Buffer.from(archive);
  for (let at = -1; (at = bytes.indexOf('PK\x01\x02', at + 1)) >= 0;) write(bytes.subarray(at));
  return bytes;
}
const claiming = (size, archive) => patched(archive, (entry) => entry.writeUInt32LE(size, 24));

test('each bad file is named with its reason, and the rest go on', async () => {
  const key = `(${'x'.repeat(32)})`;
  const encryption = `/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`;
  const manifest = { 'META-INF/manifest.xml': '<manifest:encryption-data/>' };
  const bad = {
    'scan.pdf': [pdf([[], []]), /^Scanned/],
    'locked.pdf': [pdf([[[72, 100, GOOD]]], encryption), /password/],
    'locked.odt': [openDocument('text', '', manifest), /password/],
    'cut.docx': [docx('<w:p/>').subarray(0, 60), /^Damaged/],
    'page.pdf': ['<html>Please log in</html>', /^Damaged/],
    'noise.doc': ['not a document', /^Damaged/],
    'broken.ipynb': ['{"cells": [', /^Damaged/],
    'old.ipynb': ['{"worksheets": []}', /version 4/],
    'binary.txt': [Buffer.from([65, 0, 1, 2, 200]), /not text/],
    'untimed.srt': [GOOD, /no timed captions/],
    'loop.tex': ['\\def\\a{\\b\\b}\\def\\b{\\a\\a}\\a', /without end/],
    'deep.html': [`${'<div>'.repeat(20_000)}Deep`, /nested/],
    'empty.md': ['', /empty/],
    'picture.md': ['![](a.png)', /no text/],
    'lecture.mp4': ['x', /captions/],
    'LICENSE.txt': [GOOD, /licence/],
    'bomb.docx': [claiming(60 * MEGABYTE, docx('')), /more than 50 MB/],
    'bomb.zip': [
      claiming(90 * MEGABYTE, zip({ 'a.md': GOOD, 'b.md': GOOD, 'c.md': GOOD })),
      /250 MB/,
    ],
    'many.zip': [zip({ ...Array.from({ length: 5001 }, () => '') }), /5,000 files/],
  };
  const files = Object.fromEntries(Object.entries(bad).map(([path, [content]]) => [path, content]));
  const { documents, skipped } = await extract({ ...files, 'good.md': GOOD });
  assert.deepEqual(paths(documents), ['good.md']);
  assert.deepEqual(paths(skipped), Object.keys(bad));
  for (const { path, reason } of skipped) assert.match(reason, bad[path][1], path);
});

test('a file over the size limit need not be fetched', () => {
  assert.equal(unreadableReason('a.PDF', MAX_FILE_BYTES), null);
  assert.match(unreadableReason('a.pdf', MAX_FILE_BYTES + 1), /100 MB/);
});

test('zips are opened two deep, and a bad entry costs only itself', async () => {
  const inner = zip({ 'b.md': GOOD, 'third.zip': zip({ 'c.md': GOOD }) });
  const locked = patched(zip({ 'a.md': GOOD }), (entry) => entry.writeUInt16LE(1, 8));
  const lying = claiming(3, zip({ 'a.md': GOOD }));
  const { documents, skipped } = await extract({
    'all.zip': zip({
      'día 1/a.md': GOOD,
      '__MACOSX/._a.md': 'x',
      'inner.zip': inner,
      'x.png': 'x',
    }),
    'locked.zip': locked,
    'lying.zip': lying,
  });
  assert.deepEqual(paths(documents), ['all.zip/día 1/a.md', 'all.zip/inner.zip/b.md']);
  assert.deepEqual(
    skipped.map(({ path, reason }) => `${path}: ${reason.split(' ')[0]}`),
    [
      'all.zip/inner.zip/third.zip: Zips',
      'all.zip/x.png: A',
      'locked.zip/a.md: Protected',
      'lying.zip/a.md: Damaged',
    ],
  );
});

const READERS = new URL(import.meta.resolve('#itemwise/materials/readers/index'));
const parser = (limits) => createPool({ ...PARSE_LIMITS, ...limits })(READERS, 'parseFile');
const job = (text) => ({ path: 'a.md', bytes: Buffer.from(text), macros: [] });
const HUGE = job('- *a* b\n'.repeat(1_000_000));

test('long lists reach a parsing process and come back whole, wherever they stand', async () => {
  const module = new URL('data:text/javascript,export const echo = (...inputs) => inputs');
  const echo = createPool({ ...PARSE_LIMITS, processes: 1 })(module, 'echo');
  const list = (length) => Array.from({ length }, (_, at) => ({ at, when: new Date(at) }));
  const first = [list(1001), { bank: { items: list(51), images: new Map([['a', list(60)]]) } }, []];
  const second = [null, [list(50), list(120)], Buffer.from('bytes')];
  assert.deepEqual(await Promise.all([echo(...first), echo(...second)]), [first, second]);
  await assert.rejects(echo([...list(60), () => 'not plain data']), /could not be cloned/);
  assert.deepEqual(await echo(list(70)), [list(70)]);
});

test('a parse past the time limit is stopped while this thread stays free', async () => {
  let ticks = 0;
  const ticking = setInterval(() => ticks++, 10);
  const refusal = await parser({ seconds: 0.5 })(HUGE).catch((error) => error);
  clearInterval(ticking);
  assert.match(refusal.message, /over 0.5 seconds/);
  assert.ok(ticks > 1);
});

test('a parser that runs out of memory dies alone, and the next file gets a new one', async () => {
  const parse = parser({ megabytes: 250, processes: 1 });
  const [first, second] = await Promise.allSettled([parse(HUGE), parse(job(GOOD))]);
  assert.match(first.reason.message, /over 250 MB of memory/);
  assert.equal(second.value.passages[0].text, GOOD);
});
