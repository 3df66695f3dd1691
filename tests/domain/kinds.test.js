import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dealItems } from '#itemwise/domain/dealing';
import { formulaOf } from '#itemwise/domain/kinds/formula';
import { KIND_NAMES, kindOf, KINDS } from '#itemwise/domain/kinds/index';
import { readNumber } from '#itemwise/domain/kinds/read-number';
import { faultOf, keyForAll } from '#itemwise/domain/question';
import { DEFAULT_SETTINGS } from '#itemwise/domain/quiz';
import { seededRandom } from '#itemwise/domain/random';
import { awaitsMarking, scoreAttempt } from '#itemwise/domain/scoring';
import { sampleQuestions } from '../support/kinds.js';

const check = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 200 });
const samples = sampleQuestions();
const dealt = (question, seed = 1) => kindOf(question).deal(question, seededRandom(seed), true);
const creditFor = (question, response, layout = dealt(question)) =>
  kindOf(question).credit(question.key, response, layout);

/** The fields that a form sends for a response. */
function fieldsOf(response) {
  if (typeof response === 'string' || Array.isArray(response)) return { '': [response].flat() };
  return Object.fromEntries(Object.entries(response).map(([id, given]) => [id, [given]]));
}

test('every kind has a sound sample', () => {
  assert.deepEqual(new Set(Object.values(samples).map(({ kind }) => kind)), new Set(KIND_NAMES));
  for (const question of Object.values(samples)) assert.equal(faultOf(question), null);
});

for (const [name, question] of Object.entries(samples)) {
  const kind = kindOf(question);
  test(`${name}: its right answer earns all, and any fields earn from 0 to 1`, () => {
    check(fc.integer(), fc.gen(), (seed, gen) => {
      const layout = dealt(question, seed);
      const right = kind.rightAnswer(question.key, layout);
      if (right !== null) {
        const response = kind.parse(fieldsOf(right));
        assert.equal(creditFor(question, response, layout), 1);
        assert.ok(kind.partsIn(response).every((id) => layout.order.includes(id)));
      }
      const id = fc.constantFrom('', ...layout.order);
      const value = fc.oneof(id, fc.string({ unit: 'grapheme' }), fc.double().map(String));
      const response = kind.parse(gen(fc.dictionary, id, fc.array(value, { maxLength: 4 })));
      if (response === null || !kind.partsIn(response).every((one) => layout.order.includes(one)))
        return;
      const credit = creditFor(question, response, layout);
      assert.ok(right === null ? credit === null : credit >= 0 && credit <= 1);
      assert.equal(typeof kind.describe(response, question.body, layout), 'string');
    });
    assert.equal(kind.parse({ '': [''] }), null);
  });
}

test('select all: ticking everything earns nothing, and each wrong tick costs its share', () => {
  check(fc.array(fc.tuple(fc.boolean(), fc.boolean()), { minLength: 2, maxLength: 8 }), (rows) => {
    const order = rows.map((_, at) => `o${at}`);
    const [right, ticked] = [0, 1].map((column) => order.filter((_, at) => rows[at][column]));
    fc.pre(right.length > 0 && right.length < order.length);
    const credit = (response, partCredit) =>
      KINDS.multiple.credit({ right, partCredit }, response, { order });
    assert.equal(credit(order, true), 0);
    assert.equal(credit(ticked, false), Number(ticked.join() === right.join()));
    const worth = (id) =>
      right.includes(id) ? 1 / right.length : -1 / (order.length - right.length);
    const expected = Math.max(
      0,
      ticked.reduce((sum, id) => sum + worth(id), 0),
    );
    assert.ok(Math.abs(credit(ticked, true) - expected) < 1e-12);
  });
});

test('numbers are read as people type them', () => {
  const cases = {
    '1,5': [1.5],
    ' 1.5 ': [1.5],
    '.5': [0.5],
    '3/4': [0.75],
    '-1 1/2': [-1.5],
    '1½': [1.5],
    '1e-3': [0.001],
    '2 x 10^5': [2e5],
    '2×10⁻³': [0.002],
    '−7': [-7],
    '1,500': [1500, 1.5],
    '1.500': [1.5],
    '0,500': [0.5],
    '1,500.25': [1500.25],
    '1.500,25': [1500.25],
    '1 500 000': [1.5e6],
    '1,234,567': [1234567],
    $40: [40],
  };
  for (const [typed, values] of Object.entries(cases))
    assert.deepEqual(readNumber(typed)?.values, values, typed);
  for (const typed of ['', 'four', '1,2,3', '1/0', '2+2', '10³', '1 2', '1e999', '5-6'])
    assert.equal(readNumber(typed), null, typed);
  check(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
    assert.ok(readNumber(String(value)).values[0] === value);
  });
});

test('a number is right within its tolerance and in its unit, and says how it was read', () => {
  const marks = ['1437', '1442 m/s', '1442.1', '1437 km/h', '1,437'].map((typed) =>
    creditFor(samples.numeric, typed),
  );
  assert.deepEqual(marks, [1, 1, 0, 0, 1]);
  const { remark, credit } = KINDS.numeric;
  assert.equal(remark('25%', { unit: '' }), 'Read as 0.25');
  assert.equal(remark('25%', { unit: '%' }), 'Read as 25 %');
  assert.match(remark('1,500', {}), /1500 or 1.5\?/);
  check(
    fc.integer({ min: -9999, max: 9999 }),
    fc.nat(50),
    fc.integer({ min: -60, max: 60 }),
    (hundredths, width, off) => {
      const answers = [
        { value: hundredths / 100, tolerance: { amount: width / 100, relative: false }, credit: 1 },
      ];
      assert.equal(
        credit({ answers }, String((hundredths + off) / 100), {}),
        Number(Math.abs(off) <= width),
      );
    },
  );
});

test('short text forgives case, spaces and accents, unless it is exact', () => {
  const credit = (text, typed, more = {}) =>
    KINDS.text.credit(
      { answers: [{ text, credit: 1, ...more }], exact: more.exact ?? false },
      typed,
    );
  assert.equal(credit('El Niño', '  el  nino '), 1);
  assert.equal(credit('sea level', 'Sealevel'), 1);
  assert.equal(credit('CO', 'Co', { exact: true }), 0);
  assert.equal(credit('1 2', '12'), 0);
  assert.equal(credit('काम', 'कम'), 0);
  assert.deepEqual(
    [credit('a*b', 'a then b'), credit('a*b', 'a then b', { wildcard: true })],
    [0, 1],
  );
});

test('calculated: draws keep to ranges and constraints, and the key follows them', () => {
  const seen = new Set();
  check(fc.integer(), (seed) => {
    const layout = dealt(samples.calculated, seed);
    const { d, t } = layout.values;
    assert.ok(Number.isInteger(d) && d >= 20 && d <= 90 && t >= 2 && t <= 9 && d > 3 * t);
    const marks = [1.03, 1.05].map((off) =>
      creditFor(samples.calculated, String((off * d) / t), layout),
    );
    assert.deepEqual(marks, [1, 0]);
    seen.add(`${d} ${t}`);
  });
  assert.ok(seen.size > 150);
});

test('a formula is arithmetic of bounded size, and nothing else', () => {
  assert.equal(formulaOf('sqrt(a^2 + b^2) * 3! / pi * pi').evaluate({ a: 3, b: 4 }), 30);
  for (const source of [
    'import("fs")',
    'a.constructor',
    'f(x) = f(x)',
    'x = 1',
    '1:1e9',
    '[1, 2]',
    '"a"',
    'ones(9999, 9999)',
    '1; 2',
    '1+'.repeat(300),
  ])
    assert.throws(() => formulaOf(source), { name: 'Problem' }, source);
  assert.equal(formulaOf('1e300!').evaluate({}), Infinity);
  const withKey = (key) =>
    faultOf({ ...samples.calculated, key: { ...samples.calculated.key, ...key } });
  assert.match(withKey({ formula: 'd / v' }), /“v” a range/);
  assert.match(withKey({ constraints: ['t > d'] }), /Only 0 of 300 draws/);
});

test('blanks and matching earn their right parts’ share', () => {
  for (const question of [samples.blanks, samples.matching]) {
    const right = Object.entries(kindOf(question).rightAnswer(question.key, dealt(question)));
    check(fc.subarray(right), (some) => {
      assert.equal(creditFor(question, Object.fromEntries(some)), some.length / right.length);
    });
  }
});

test('points weigh questions, and a mark by hand stands until its answer changes', () => {
  const shown = ['text', 'essay'].map((itemId) => ({
    ...samples[itemId],
    itemId,
    wordingId: itemId,
    order: [],
  }));
  const answers = {
    text: { response: 'Perigee', answeredAt: 1 },
    essay: { response: 'They line up.', answeredAt: 1 },
  };
  const attempt = { shown, answers, marks: [], submittedAt: new Date() };
  assert.ok(awaitsMarking(attempt, []));
  attempt.marks.push({ itemId: 'essay', answeredAt: 1, credit: 0.5 });
  assert.deepEqual([awaitsMarking(attempt, []), scoreAttempt(attempt, [])], [false, 3 / 5]);
  answers.essay.answeredAt = 2;
  assert.ok(awaitsMarking(attempt, []));
});

test('each section draws from its own pool, and questions that share a stimulus stay together', () => {
  const item = (itemId, id) => ({
    ...samples.text,
    itemId,
    stimulus: id ? { id, text: '' } : null,
  });
  const pools = [
    { draw: 3, items: [item('a1', 's'), item('a2'), item('a3', 's'), item('a4'), item('a5')] },
    { draw: 1, items: [item('b1'), item('b2')] },
  ];
  check(fc.integer(), (seed) => {
    const settings = { ...DEFAULT_SETTINGS, shuffleQuestions: true };
    const ids = dealItems(pools, settings, seededRandom(seed))
      .map(({ itemId }) => itemId)
      .join('');
    assert.match(ids, /^(a\d){3}b\d$/);
    assert.ok(ids.includes('a1a3') || !/a[13]/.test(ids), ids);
  });
});

test('a calculated key is named by its formula, since numbers and letters differ by student', () => {
  assert.match(keyForAll(samples.calculated), /^“d \/ t” ± /);
  assert.equal(keyForAll(samples.calculatedChoice), '“d / t”');
  assert.equal(keyForAll(samples.text), '“perigee”');
});
