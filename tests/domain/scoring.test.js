import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dealItems } from '#itemwise/domain/dealing';
import { DEFAULT_SETTINGS } from '#itemwise/domain/quiz';
import { seededRandom } from '#itemwise/domain/random';
import { gradeOf, scoreAttempt } from '#itemwise/domain/scoring';

const OPTIONS = ['a', 'b', 'c'];
const SUBMITTED = new Date(1000);
const check = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 400 });

/** Every key is "a". A null choice is an unanswered question. */
function attemptOf(chosen, submittedAt = SUBMITTED) {
  const shown = chosen.map((_, n) => ({
    itemId: `i${n}`,
    wordingId: `w${n}`,
    kind: 'single',
    key: { accepted: ['a'] },
    points: 1,
  }));
  const answers = Object.fromEntries(
    chosen.flatMap((optionId, n) => (optionId ? [[`i${n}`, { response: optionId }]] : [])),
  );
  return { shown, answers, marks: [], submittedAt };
}

const regradeOf = (n, rule, more) => ({
  wordingIds: [`w${n}`],
  rule,
  neverLower: false,
  at: new Date(2000),
  undoneAt: null,
  ...more,
});

const anyChoices = fc.array(fc.constantFrom(...OPTIONS, null), { minLength: 1, maxLength: 6 });
const anyRule = fc.oneof(
  fc.subarray(OPTIONS, { minLength: 1 }).map((accepted) => ({ kind: 'rekey', key: { accepted } })),
  fc.constantFrom({ kind: 'credit' }, { kind: 'drop' }),
);
const anyRegrade = (neverLower) =>
  fc
    .tuple(fc.nat(5), anyRule, neverLower)
    .map(([n, rule, neverLower]) => regradeOf(n, rule, { neverLower }));

test('a score is the share of counted questions that the latest rules accept', () => {
  check(anyChoices, fc.array(anyRegrade(fc.constant(false))), (chosen, regrades) => {
    const rules = Object.fromEntries(regrades.map(({ wordingIds, rule }) => [wordingIds[0], rule]));
    let [right, counted] = [0, 0];
    chosen.forEach((option, n) => {
      const { kind, key } = rules[`w${n}`] ?? { key: { accepted: ['a'] } };
      if (kind !== 'drop') counted++;
      if (kind === 'credit' || key?.accepted.includes(option)) right++;
    });
    assert.equal(scoreAttempt(attemptOf(chosen), regrades), counted === 0 ? 1 : right / counted);
  });
});

test('"never lower" never lowers, and undoing any regrade restores the score', () => {
  check(
    anyChoices,
    fc.array(anyRegrade(fc.boolean())),
    anyRegrade(fc.boolean()),
    (chosen, earlier, last) => {
      const score = (regrades) => scoreAttempt(attemptOf(chosen), regrades);
      assert.ok(score([...earlier, { ...last, neverLower: true }]) >= score(earlier));
      assert.equal(score([...earlier, { ...last, undoneAt: new Date() }]), score(earlier));
      assert.ok(score([...earlier, last]) >= 0 && score([...earlier, last]) <= 1);
    },
  );
});

test('"never lower" protects only scores that existed at the time', () => {
  const regrades = [
    regradeOf(0, { kind: 'rekey', key: { accepted: ['b'] } }, { neverLower: true }),
  ];
  assert.equal(scoreAttempt(attemptOf(['a', 'a']), regrades), 1);
  assert.equal(scoreAttempt(attemptOf(['a', 'a'], new Date(3000)), regrades), 0.5);
  const reopened = { ...attemptOf(['a', 'a'], new Date(3000)), firstSubmittedAt: SUBMITTED };
  assert.equal(scoreAttempt(reopened, regrades), 1);
});

test('the counted attempt follows the setting, and ignores one under way', () => {
  const attempts = [
    attemptOf(['a', 'b']),
    attemptOf(['a', 'a']),
    attemptOf(['b', null]),
    attemptOf(['a', 'a'], null),
  ];
  const grade = (countedAttempt, own = attempts) =>
    gradeOf(own, { settings: { countedAttempt }, regrades: [] });
  assert.deepEqual(
    ['highest', 'latest', 'first', 'average'].map((rule) => grade(rule)),
    [1, 0, 0.5, 0.5],
  );
  assert.equal(grade('highest', attempts.slice(3)), null);
});

test('dealing draws distinct questions, keeps every option, and puts the key anywhere', () => {
  const options = OPTIONS.map((id) => ({ id, text: id }));
  const versions = [...'012345'].map((itemId) => ({
    itemId,
    version: 1,
    wordingId: itemId,
    kind: 'single',
    key: { accepted: ['a'] },
    stem: '',
    body: { options },
  }));
  const random = seededRandom(1);
  const keyPositions = [0, 0, 0];
  check(fc.integer({ min: 1, max: 8 }), fc.boolean(), (draw, shuffleQuestions) => {
    const shown = dealItems(
      [{ draw, items: versions }],
      { ...DEFAULT_SETTINGS, shuffleQuestions },
      random,
    );
    const ids = shown.map(({ itemId }) => itemId);
    assert.equal(new Set(ids).size, Math.min(draw, 6));
    if (!shuffleQuestions) assert.deepEqual(ids, ids.toSorted());
    for (const { order } of shown) {
      assert.deepEqual(order.toSorted(), OPTIONS);
      keyPositions[order.indexOf('a')]++;
    }
  });
  assert.ok(Math.min(...keyPositions) > 0.85 * Math.max(...keyPositions), String(keyPositions));
});
