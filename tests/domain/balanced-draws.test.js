import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dealItems } from '#itemwise/domain/dealing';
import { seededRandom } from '#itemwise/domain/random';
import { logistic, mean, range, variance } from '#itemwise/psychometrics/arithmetic';

/** Draws of a pool whose question `n` has the difficulty `n`, if `isKnown(n)`. */
function drawsOf({ size, draw, isKnown = () => true, passageOf = () => null }, count, seed = 1) {
  const items = range(size).map((n) => ({
    ...{ itemId: n, wordingId: n, kind: 'essay', body: {}, key: {} },
    stimulus: passageOf(n),
  }));
  const difficulties = new Map(
    range(size)
      .filter(isKnown)
      .map((n) => [n, n]),
  );
  const random = seededRandom(seed);
  return range(count).map(() =>
    dealItems([{ draw, items, difficulties }], { shuffleQuestions: true }, random).map(
      ({ itemId }) => itemId,
    ),
  );
}

test('known difficulties take most of the luck out of a draw', () => {
  const luck = (isKnown) => {
    const draws = drawsOf({ size: 40, draw: 10, isKnown }, 300);
    return Math.sqrt(variance(draws.map((drawn) => mean(drawn.map((n) => logistic(2 - n / 12))))));
  };
  assert.ok(luck(() => true) < luck(() => false) / 6);
});

test('every question is as likely to be drawn, known or not, and to come first', () => {
  const draws = drawsOf({ size: 7, draw: 3, isKnown: (n) => n % 3 > 0 }, 5000);
  for (const n of range(7)) {
    assert.ok(Math.abs(mean(draws.map((drawn) => +drawn.includes(n))) - 3 / 7) < 0.025, `${n}`);
    assert.ok(Math.abs(mean(draws.map(([first]) => +(first === n))) - 1 / 7) < 0.02, `${n}`);
  }
});

test('a balanced draw is always as long as asked, with or without passages', () => {
  const count = fc.integer({ min: 1, max: 30 });
  fc.assert(
    fc.property(count, count, count, fc.integer(), (size, draw, inPassages, seed) => {
      const passageOf = (n) =>
        n < inPassages - 10 ? { id: `passage ${Math.floor(n / 3)}` } : null;
      const [drawn] = drawsOf({ size, draw, passageOf }, 1, seed);
      assert.deepEqual([drawn.length, new Set(drawn).size], Array(2).fill(Math.min(size, draw)));
    }),
    { seed: 1 },
  );
});
