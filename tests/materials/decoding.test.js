import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeText } from '#itemwise/archives/text';

const bytes = (text) => Buffer.from(text, 'latin1');

test('one character of Windows text is read as itself, wherever it is', () => {
  const rows = 'Ada,1,0\n'.repeat(40_000);
  for (const [saved, meant] of [
    ['Jos\xe9', 'José'],
    ['isn\x92t', 'isn’t'],
    ['3 \xd7 4', '3 × 4'],
    ['\xe0 la', 'à la'],
    ['\x805', '€5'],
  ]) {
    assert.equal(decodeText(bytes(`${saved},1\r\n`)), `${meant},1\n`);
    assert.ok(decodeText(bytes(rows + saved)).endsWith(`\n${meant}`), meant);
    assert.ok(decodeText(Buffer.from(rows + meant)).endsWith(`\n${meant}`), meant);
  }
});

test('Unicode is read with or without its mark', () => {
  const text = 'Zoë,光合作用\n';
  const wide = Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const saved of [text, `\uFEFF${text}`, wide, Buffer.from(wide).swap16()]) {
    assert.equal(decodeText(Buffer.from(saved)), text);
  }
});

test('markup may declare its encoding, and a cell that quotes markup may not', () => {
  const declaration = '<?xml version="1.0" encoding="windows-1251"?>';
  assert.equal(decodeText(bytes(`${declaration}\xe4\xe0`), 'markup'), `${declaration}да`);
  const quoted = 'a,<meta charset="windows-1252">é';
  assert.equal(decodeText(Buffer.from(quoted)), quoted);
});

test('what is not text is refused with its line', () => {
  assert.throws(() => decodeText(bytes('a\nb\0')), /Line 2 is not text/);
  assert.throws(() => decodeText(bytes('\xef\xbb\xbfa\nb\n\xe9 c')), /Line 3 is not text/);
});

test("another alphabet's code page is refused, and not read as Western letters", () => {
  // Луна in Windows-1251, Σελήνη in Windows-1253, pływy in Windows-1250 and 潮汐 in GBK.
  for (const saved of [
    '\xcb\xf3\xed\xe0',
    '\xd3\xe5\xeb\xde\xed\xe7',
    'p\xb3ywy',
    '\xb3\xb1\xcf\xab',
  ])
    assert.throws(() => decodeText(bytes(`Question,Answer\n${saved},A`)), /Line 2 .* as UTF-8/);
});
