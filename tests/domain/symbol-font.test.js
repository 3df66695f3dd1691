import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromSymbolFont, isSymbolFont, UNREAD_SIGN } from '#itemwise/domain/symbol-font';

test('Symbol gives the signs that it draws, from either range', () => {
  assert.equal(fromSymbolFont('m b D W 25', 'Symbol'), 'μ β Δ Ω 25');
  assert.equal(fromSymbolFont('\uF06D\uF0B0\uF0B1\uF0A3\uF0AE\uF0D6\uF0F2', 'SymbolMT'), 'μ°±≤→√∫');
  assert.equal(fromSymbolFont('p\u00A0μ', '"symbol", serif'), 'π\u00A0μ');
});

test('an ordinary font changes nothing', () => {
  for (const font of ['Arial', 'Segoe UI Symbol', 'Arial, Symbol', '']) {
    assert.equal(isSymbolFont(font), false);
    assert.equal(fromSymbolFont('8 mm', font), '8 mm');
  }
});

test('a picture font gives its arrows and ticks, and a mark for the rest', () => {
  assert.equal(fromSymbolFont('\uF0E0\uF0FC\uF0F3', 'Wingdings'), '→✓⇔');
  assert.equal(fromSymbolFont('a', 'Webdings'), UNREAD_SIGN);
});
