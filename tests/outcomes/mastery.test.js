import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { fallsIn } from '#itemwise/reports/outcomes/falling';
import { classPriorOf, masteryOf, shareRange, tallyOf } from '#itemwise/reports/outcomes/mastery';

const answers = (right, of, more) =>
  Array.from({ length: of }, (_, at) => ({ credit: Number(at < right), ...more }));
const levelOf = (right, of, prior) => masteryOf(tallyOf(answers(right, of)), 0.7, prior).level;

test('a few answers give no number, and a near miss is not called weak', () => {
  assert.deepEqual(masteryOf(tallyOf(answers(0, 3))), { level: 'too-few', answers: 3 });
  assert.deepEqual(
    [levelOf(0, 4), levelOf(3, 5), levelOf(4, 4), levelOf(12, 12), levelOf(30, 50)],
    ['weak', 'unclear', 'unclear', 'strong', 'weak'],
  );
  assert.equal(masteryOf(tallyOf(answers(7, 10, { points: 0.1 }))).met, true);
});

test('one heavy question does not make a student weak by itself', () => {
  const { level, share } = masteryOf(tallyOf([...answers(3, 3), { credit: 0, points: 17 }]));
  assert.deepEqual([level, share], ['unclear', 0.15]);
});

test('seven in ten right is weak on easy questions and strong on hard ones', () => {
  const on = (harder) => masteryOf(tallyOf(answers(14, 20, { harder }))).level;
  assert.deepEqual([on(-2), on(0), on(2)], ['weak', 'unclear', 'strong']);
});

test('in a class that has mastered an objective, it takes more to be called weak', () => {
  const prior = classPriorOf([6, 5, 5, 6, 5, 4, 6, 5, 6, 5].map((n) => tallyOf(answers(n, 6))));
  assert.deepEqual([levelOf(2, 6), levelOf(2, 6, prior)], ['weak', 'unclear']);
});

test('more credit never lowers a level, and weak is never said of one who met the standard', () => {
  const rank = { weak: 0, unclear: 1, strong: 2 };
  const answer = fc.record({
    credit: fc.double({ min: 0, max: 1, noNaN: true }),
    points: fc.integer({ min: 1, max: 20 }),
  });
  const standards = fc.integer({ min: 1, max: 100 }).map((percent) => percent / 100);
  fc.assert(
    fc.property(fc.array(answer, { minLength: 4 }), standards, ([first, ...rest], standard) => {
      const was = masteryOf(tallyOf([first, ...rest]), standard);
      const is = masteryOf(tallyOf([{ ...first, credit: 1 }, ...rest]), standard);
      assert.ok(rank[is.level] >= rank[was.level]);
      assert.notEqual(was.level, was.met ? 'weak' : 'strong');
    }),
    { seed: 1 },
  );
});

test("a share's range is Wilson's", () => {
  // Newcombe (1998), table II.
  const ends = (...counts) => Object.values(shareRange(...counts)).map((end) => end.toFixed(4));
  assert.deepEqual(ends(81, 263), ['0.2553', '0.3662']);
  assert.deepEqual(ends(0, 20), ['0.0000', '0.1611']);
});

test('a harder quiz is no fall, and a drop beside the class is', () => {
  const quiz = (ease, change = {}) => ({
    questions: 20,
    shares: Float64Array.from({ length: 20 }, (_, at) => change[at] ?? ease + at / 50),
  });
  const fallen = (quizzes) => fallsIn(quizzes, 20).flatMap((fall, at) => (fall ? [at] : []));
  assert.deepEqual(fallen([quiz(0.6), quiz(0.6), quiz(0.2), quiz(0.1)]), []);
  const late = [quiz(0.5, { 17: 0.5, 3: NaN }), quiz(0.5, { 17: 0.52 })];
  assert.deepEqual(fallen([quiz(0.5), quiz(0.5), ...late]), [17]);
  assert.deepEqual(fallen([quiz(0.5), ...late]), []);
  assert.deepEqual(fallsIn([], 2), [null, null]);
});
