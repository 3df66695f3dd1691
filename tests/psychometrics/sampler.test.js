import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { estimateFrom, logistic, range, sum } from '#itemwise/psychometrics/arithmetic';
import { createGenerator, normal, uniform } from '#itemwise/psychometrics/random';
import { fitModel, fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { logLikelihood } from '#itemwise/psychometrics/sampler/likelihood';
import { buildModel } from '#itemwise/psychometrics/sampler/model';
import { planFit } from '#itemwise/psychometrics/sampler/plan';
import { Posterior } from '#itemwise/psychometrics/sampler/posterior';
import { Sampler } from '#itemwise/psychometrics/sampler/sampler';
import { startingState } from '#itemwise/psychometrics/sampler/state';
import perform from '#itemwise/psychometrics/sampler/tasks';
import { readSet } from '../../bench/calibration/sets.js';
import { needsShared, sharedPath } from '../support/shared.js';
import { simulateClass, simulateMarks } from '../support/simulate.js';

/** Responses from a string for each student: "1" right, "0" wrong, "." not shown. */
function responsesOf(...marks) {
  const cells = marks.flatMap((row, student) =>
    [...row].flatMap((mark, item) => (mark === '.' ? [] : { student, item, correct: +mark })),
  );
  return {
    studentCount: marks.length,
    itemCount: marks[0]?.length ?? 0,
    student: Int32Array.from(cells, ({ student }) => student),
    item: Int32Array.from(cells, ({ item }) => item),
    correct: Uint8Array.from(cells, ({ correct }) => correct),
  };
}

const exactly = (median) => ({ median, low: median - 1, high: median + 1 });
const HYPER = { mu_a: exactly(0.2), s_a: exactly(0.4), mu_b: exactly(-0.3), s_b: exactly(0.9) };

/** Exact posterior draws, from no Markov chain: prior draws that happen to give the same marks. */
function byRejection({ studentCount, itemCount, student, item, correct }, given) {
  const generator = createGenerator(2);
  const gauss = () => normal(generator);
  const halfCauchy = () => Math.tan((uniform(generator) * Math.PI) / 2);
  const kept = [];
  while (kept.length < 6000) {
    const hyper = given
      ? Object.values(given.hyper).map(({ median }) => median)
      : [gauss(), halfCauchy(), gauss(), halfCauchy()];
    const held = (at, key) => given?.anchors?.get(at)?.[key].median;
    const a = range(itemCount).map(
      (at) => held(at, 'a') ?? Math.exp(hyper[0] + hyper[1] * gauss()),
    );
    const b = range(itemCount).map((at) => held(at, 'b') ?? hyper[2] + hyper[3] * gauss());
    const theta = range(studentCount).map(gauss);
    const chance = (at) => logistic(a[item[at]] * (theta[student[at]] - b[item[at]]));
    const inRange = a.every((value) => Math.abs(Math.log(value)) < 20);
    if (inRange && correct.every((mark, at) => +(uniform(generator) < chance(at)) === mark)) {
      kept.push({ a, b, theta, hyper });
    }
  }
  return kept;
}

const anchors = new Map([[0, { a: exactly(2), b: exactly(0.5) }]]);
for (const [name, marks, given, compared] of [
  ['free hyperparameters', ['11.', '01.', '..1'], undefined, { a: 0, b: 0, theta: 0, hyper: 0 }],
  ['fixed hyperparameters', ['11.', '01.', '..1'], { hyper: HYPER }, { a: 0, b: 0, theta: 0 }],
  ['an anchor', ['11.', '01.', '..1'], { hyper: HYPER, anchors }, { a: 1, b: 1, theta: 0 }],
]) {
  test(`the posterior is exact with ${name}`, () => {
    const responses = responsesOf(...marks);
    const exact = byRejection(responses, given);
    const { draws } = fitModelSync(responses, { seed: 1, given });
    for (const [key, first] of Object.entries(compared)) {
      for (let at = first; at < exact[0][key].length; at++) {
        const sorted = draws[key].slice(at * draws.count, (at + 1) * draws.count).sort();
        for (const share of [0.1, 0.5, 0.9]) {
          const bound = sorted[Math.floor(share * draws.count)];
          const below = exact.filter((draw) => draw[key][at] < bound).length / exact.length;
          assert.ok(Math.abs(below - share) < 0.045, `${key} ${at}: ${below} below ${share}`);
        }
      }
    }
  });
}

test('the tabled density is the formula, and the slope is its gradient', () => {
  const whole = simulateMarks(4, { students: 30, items: 11 }).responses;
  const responses = { ...whole };
  // Some answers are missing, and some come twice, as when two quizzes share an item.
  const kept = [...range(330).filter((at) => at % 5 > 0), ...range(20)];
  for (const key of ['student', 'item', 'correct', 'credit'])
    responses[key] = whole[key].constructor.from(kept, (at) => whole[key][at]);
  const model = buildModel(responses);
  const state = startingState(model, 1, 0);
  new Sampler(model, state).warmUp();
  const terms = Array.from(responses.credit, (credit, at) => {
    const [student, item] = [responses.student[at], responses.item[at]];
    const x = Math.exp(state.logA[item]) * (state.theta[student] - state.b[item]);
    const biases = [0, ...state.bias.subarray(model.firstBias[item], model.firstBias[item + 1]), 0];
    const odds = biases.map((bias, level) => Math.exp(level * x + bias));
    return Math.log(odds[Math.round(credit * (odds.length - 1))] / sum(odds));
  });
  assert.ok(Math.abs(logLikelihood(model, state) - sum(terms)) < 1e-6);

  const posterior = new Posterior(model, state);
  posterior.enter(state);
  posterior.findSlope();
  posterior.slope.forEach((slope, at) => {
    const [up, down] = [1e-4, -1e-4].map((nudge) => {
      posterior.enter(state);
      posterior.position[at] += nudge;
      posterior.place();
      return posterior.logPrior() + logLikelihood(model, posterior);
    });
    assert.ok(Math.abs((up - down) / 2e-4 - slope) < 0.02, `coordinate ${at}`);
  });
});

// `npm run bench -- calibration reference` records these, with the marks that they come from.
const reference = JSON.parse(readFileSync(new URL('stan-reference.json', import.meta.url)));
for (const [name, recorded] of Object.entries(reference)) {
  test(`medians and intervals are Stan's, with ${name}`, () => {
    const levels = responsesOf(
      ...Array.from(recorded[0].marks, (_, student) => recorded.map(({ marks }) => marks[student])),
    );
    const topOf = (item) => Math.max(1, recorded[item].stan.length - 2);
    const credit = Float32Array.from(levels.correct, (level, at) => level / topOf(levels.item[at]));
    const responses = { ...levels, credit, correct: Uint8Array.from(credit) };
    const { items, diagnostics } = fitModelSync(responses, { seed: 1 });
    assert.ok(diagnostics.converged);
    items.forEach(({ a, b, steps = [] }, item) => {
      assert.equal(2 + steps.length, recorded[item].stan.length);
      [a, b, ...steps].forEach((ours, at) => {
        const [median, low, high, sd] = recorded[item].stan[at];
        const where = `item ${item}, parameter ${at}`;
        assert.ok(Math.abs(ours.median - median) < 0.15 * sd, where);
        assert.ok(Math.abs((ours.high - ours.low) / (high - low) - 1) < 0.15, where);
      });
    });
  });
}

test("sat12's estimates are Stan's", needsShared('irt/data/sat12'), async () => {
  const { responses, itemIds } = readSet(sharedPath('irt/data/sat12'));
  const { items, diagnostics } = await fitModel(responses, { seed: 1 });
  assert.ok(diagnostics.converged);
  for (const stan of JSON.parse(readFileSync(sharedPath('irt/data/sat12/stan.json'))).items) {
    for (const key of ['a', 'b']) {
      const { median } = items[itemIds.indexOf(stan.item)][key];
      assert.ok(Math.abs(median - stan[`${key}_median`]) < 0.2 * stan[`${key}_sd`]);
    }
  }
});

test('a seed gives one result, on threads or not and in any row order', async () => {
  const { responses } = simulateClass(1, { students: 60 });
  const reversed = { ...responses };
  for (const key of ['student', 'item', 'correct']) reversed[key] = responses[key].toReversed();
  const fit = await fitModel(responses, { seed: 7 });
  assert.deepEqual(fitModelSync(reversed, { seed: 7 }), fit);
  assert.notDeepEqual(fitModelSync(responses, { seed: 8 }).items, fit.items);
  const ofFirst = estimateFrom(fit.draws.b.subarray(0, fit.draws.count));
  assert.deepEqual(fit.items[0].b, ofFirst);
});

test('keeping only some items changes their order, not their posterior', () => {
  const { responses } = simulateClass(2, { students: 100 });
  const whole = fitModelSync(responses, { seed: 1 });
  const part = fitModelSync(responses, { seed: 1, onlyItems: [7, 2] });
  assert.deepEqual([part.items.length, part.abilities.length], [2, 0]);
  [7, 2].forEach((item, at) => {
    const { median, low, high } = whole.items[item].b;
    assert.ok(Math.abs(part.items[at].b.median - median) < (high - low) / 20);
  });
});

/** A fit in which chain 0 sits apart on one item until its thinning passes `apartUntil`. */
function fitWithStrayChain(apartUntil, passesPerLeg = 0) {
  const generator = createGenerator(1);
  let longest = 0;
  const pretend = ({ record: { draws }, thinning }) => {
    longest = thinning;
    for (const key of ['a', 'b', 'theta', 'hyper'])
      draws[key].set(draws[key].map(() => normal(generator)));
    if (thinning <= apartUntil) draws.b.fill(3, 0, draws.count / draws.chains);
    return { passes: thinning * passesPerLeg };
  };
  const plan = planFit(responsesOf('1'), { seed: 1 });
  let step = plan.next();
  while (!step.done) {
    step = plan.next(step.value.map((task) => (task.leg ? pretend(task.leg) : perform(task))));
  }
  return [longest, step.value.diagnostics.converged];
}

test('a fit runs on until it converges, and says so if it reaches the limit first', () => {
  assert.deepEqual(fitWithStrayChain(0), [1, true]);
  assert.deepEqual(fitWithStrayChain(2), [4, true]);
  assert.deepEqual(fitWithStrayChain(Infinity), [128, false]);
  assert.deepEqual(fitWithStrayChain(Infinity, 1e5), [32, false]);
});

test('a small class in perfect order converges, though its items are steps', () => {
  const ladder = range(24).map((student) => '1'.repeat(1 + (student % 5)).padEnd(5, '0'));
  const plan = planFit(responsesOf(...ladder), { seed: 1 });
  let [step, passes] = [plan.next(), 0];
  while (!step.done) {
    const results = step.value.map(perform);
    if (step.value[0].leg) passes = sum(results.map((state) => state.passes));
    step = plan.next(results);
  }
  assert.ok(step.value.diagnostics.converged);
  assert.ok(passes < 5e6, `${passes} passes`);
});

for (const [name, marks] of Object.entries({
  'no responses': [],
  'one response': ['1'],
  'one student': ['10110'],
  'one item': ['1', '0', '1', '1', '0'],
  'all right': Array(6).fill('1111'),
  'all wrong': Array(6).fill('0000'),
  'a perfect ladder': ['0000', '1000', '1100', '1110', '1111'],
  'unlinked groups': ['10..', '11..', '..01', '..00'],
  'a student and an item with no response': ['10.', '...'],
})) {
  test(`${name} gives finite figures and a truthful verdict`, () => {
    const { items, abilities, hyper, diagnostics } = fitModelSync(responsesOf(...marks), {
      seed: 1,
    });
    JSON.stringify({ items, abilities, hyper, diagnostics }, (key, value) => {
      assert.ok(typeof value !== 'number' || Number.isFinite(value), `${key} is ${value}`);
      return value;
    });
    const { maxRhat, minBulkEss, converged } = diagnostics;
    assert.equal(converged, maxRhat <= 1.01 && minBulkEss >= 400);
  });
}
