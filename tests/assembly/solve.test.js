import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  ANY,
  CALCULATIONS,
  countIn,
  meets,
  quotasOf,
  shareMarks,
} from '#itemwise/domain/blueprint';
import { logistic, mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { compareForms, forecast } from '#itemwise/psychometrics/exams/forecast';
import { solve } from '#itemwise/workflows/assembly/solve';
import { candidate, chosenIn, HALF_CALCULATIONS, share, taskOf } from '../support/candidates.js';
import { simulation } from '../support/simulate.js';

const SEEDED = { seed: 16, numRuns: 200 };
const estimateOf = (a, b) => ({
  a: { median: a, low: a / 1.2, high: a * 1.2 },
  b: { median: b, low: b - 0.2, high: b + 0.2 },
});
const formsOf = async (blueprint, bank, more) =>
  (await solve(taskOf(blueprint, bank, more))).map((form) => chosenIn(form, bank));

test('shares that make a whole add up, and each is within a question of what was asked', () => {
  const weights = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), weights, (questions, parts) => {
      const lines = parts.map((part, at) =>
        share((100 * part) / sum(parts), { objectiveId: `${at}` }),
      );
      const counts = quotasOf({ questions, lines }).map(({ count }) => count);
      assert.equal(sum(counts), questions);
      counts.forEach((count, at) =>
        assert.ok(Math.abs(count - (questions * parts[at]) / sum(parts)) < 1),
      );
    }),
    SEEDED,
  );
});

test('marks add up, leave no question with none, and never favour a lighter question', () => {
  const weights = fc.array(fc.integer({ min: 1, max: 10 }), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(fc.integer({ min: 5, max: 200 }), weights, (total, own) => {
      const marks = shareMarks(total, own);
      assert.ok(Math.abs(sum(marks) - total) < 1e-6 && Math.min(...marks) > 0);
      for (const one of range(own.length))
        assert.ok(marks.every((other, at) => own[at] <= own[one] || other >= marks[one]));
    }),
    SEEDED,
  );
  assert.deepEqual(shareMarks(7, [1, 1, 1]), [3, 2, 2]);
});

test('it leaves exactly as few gaps as trying every choice of questions does', async () => {
  const question = fc.record({
    objectiveId: fc.constantFrom('one', 'two'),
    calculation: fc.boolean(),
    fact: fc.integer({ min: 1, max: 7 }),
  });
  const blueprint = { questions: 4, lines: [share(50, { objectiveId: 'one' }), HALF_CALCULATIONS] };
  await fc.assert(
    fc.asyncProperty(fc.array(question, { minLength: 3, maxLength: 8 }), async (asked) => {
      // The same fact is asked in the same way.
      const wayOf = ({ fact }) => asked.find((one) => one.fact === fact).calculation;
      const bank = asked.map((one, n) => ({
        ...candidate(n, { ...one, calculation: wayOf(one) }),
        fact: one.fact,
      }));
      const fits = (some) =>
        new Set(some.map(({ fact }) => fact)).size === some.length &&
        quotasOf(blueprint).every(
          (one) => countIn(one, some) <= 2 && some.length - countIn(one, some) <= 2,
        );
      const subsets = range(2 ** bank.length).map((bits) =>
        bank.filter((_, at) => (bits >> at) & 1),
      );
      const [form] = await formsOf(blueprint, bank);
      assert.ok(fits(form));
      assert.equal(form.length, Math.max(...subsets.filter(fits).map(({ length }) => length)));
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

test('a gap names the cell to write for', async () => {
  const bank = range(12).map((n) =>
    candidate(n, { objectiveId: n < 10 ? 'design' : 'chance', calculation: n === 11 }),
  );
  const lines = [
    share(50, { objectiveId: 'chance' }),
    share(50, { objectiveId: 'chance', kinds: CALCULATIONS }),
  ];
  const [{ short }] = await solve(taskOf({ questions: 6, lines }, bank));
  assert.deepEqual(short, [{ ...ANY, objectiveId: 'chance', kinds: CALCULATIONS, count: 3 }]);
});

test('lines that contradict each other are refused', async () => {
  const lines = [share(80, { kinds: CALCULATIONS }), share(40, { kinds: ['essay'] })];
  await assert.rejects(solve(taskOf({ questions: 10, lines }, [])), /No exam can meet/);
});

test('hundreds of repeats count as one question', async () => {
  const bank = range(300).map((n) => candidate(n, { fact: n % 3 }));
  assert.deepEqual((await formsOf({ questions: 20 }, bank, { forms: 2 })).flat().length, 3);
});

test('two forms never share a scenario', async () => {
  const inScenario = (n) => ({ stimulus: { id: `${n % 2}`, text: `Scenario ${n % 2}` } });
  const bank = range(6).map((n) => candidate(n, inScenario(n)));
  const forms = await formsOf({ questions: 3 }, bank, { forms: 2 });
  assert.deepEqual(forms.map((form) => form.map(({ stimulus }) => stimulus.id).join('')).sort(), [
    '000',
    '111',
  ]);
});

test('a make-up equals its midterm at every ability, with its marks', async () => {
  const world = simulation(3);
  const bank = world.addItems(80).map((n) =>
    candidate(n, {
      objectiveId: `${n % 4}`,
      calculation: n % 3 === 0,
      estimate: estimateOf(world.truth.a[n], world.truth.b[n]),
    }),
  );
  const blueprint = {
    questions: 12,
    marks: 30,
    lines: [share(25, { objectiveId: '0' }), HALF_CALCULATIONS],
  };
  const placesOf = async (more) =>
    (await solve(taskOf(blueprint, bank, more)))[0].places.map(({ candidate: at, marks }) => ({
      question: bank[at],
      marks,
      exposure: 1,
    }));
  const midterm = await placesOf();
  const barred = midterm.map(({ question }) => question);
  const makeUp = await placesOf({ model: midterm, barred });
  assert.ok(makeUp.every(({ question }) => !barred.includes(question)));
  assert.ok(
    meets(
      blueprint,
      makeUp.map(({ question }) => question),
    ),
  );
  const scoreOn = (form, theta) =>
    sum(
      form.map(
        ({ question: { estimate }, marks }) =>
          marks * logistic(estimate.a.median * (theta - estimate.b.median)),
      ),
    );
  assert.equal(sum(makeUp.map(({ marks }) => marks)), 30);
  for (const theta of [-2, -1, 0, 1, 2])
    assert.ok(
      Math.abs(scoreOn(midterm, theta) - scoreOn(makeUp, theta)) / 30 < 0.015,
      `at ${theta}`,
    );
});

test('without answers, forms are matched by rating', async () => {
  const bank = range(40).map((n) => candidate(n, { rating: 1 + (n % 10) }));
  const barred = bank.filter(({ tags }) => tags.judgedDifficulty >= 8).slice(0, 5);
  const model = barred.map((question) => ({ question, marks: 1, exposure: 1 }));
  const [form] = await formsOf({ questions: 5 }, bank, { model, barred });
  const ratingOf = (some) => mean(some.map(({ tags }) => tags.judgedDifficulty));
  assert.ok(Math.abs(ratingOf(form) - ratingOf(barred)) <= 0.2);
});

test('a forecast needs half the marks calibrated, and widens with those that are not', () => {
  const exam = (known) =>
    range(20).map((n) => ({
      estimate: n < known ? estimateOf(1.2, n % 2 ? 1 : -1) : null,
      marks: 1,
      exposure: 1,
    }));
  const audience = { mean: 0, sd: 1 };
  assert.equal(forecast(exam(9), audience), null);
  assert.equal(compareForms(exam(20), exam(9)), null);
  const [whole, half] = [20, 10].map((known) => forecast(exam(known), audience));
  assert.ok(Math.abs(whole.mean.median - 0.5) < 0.01);
  assert.ok(whole.mean.high - whole.mean.low < half.mean.high - half.mean.low);
  assert.ok(forecast(exam(20), { mean: 1, sd: 1 }).mean.low > 0.6);
});
