import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ConvergenceCheck } from '#itemwise/psychometrics/convergence';
import { normalQuantile } from '#itemwise/psychometrics/normal-quantile';
import { createGenerator, normal, uniform } from '#itemwise/psychometrics/random';
import { Sorter } from '#itemwise/psychometrics/sorter';

/** Four autoregressive chains of 500 draws, each draw then passed through `bend`. */
function chains(memory, bend = (value) => value) {
  const generator = createGenerator(5);
  let value = 0;
  return Float32Array.from({ length: 2000 }, (_, at) => {
    value = memory * value + normal(generator);
    return bend(value, Math.floor(at / 500));
  });
}

// From rhat(), ess_bulk() and ess_tail() of the R package posterior, on these same draws.
const CASES = {
  independent: [chains(0), [1.000175, 2127.843, 1800.66]],
  sticky: [chains(0.95), [1.043953, 58.37712, 55.92642]],
  alternating: [chains(-0.5), [1.001607, 6602.06, 1618.438]],
  'one chain apart': [
    chains(0.3, (value, chain) => value + (chain === 0)),
    [1.079159, 34.95566, 145.9129],
  ],
  'one chain wider': [
    chains(0.3, (value, chain) => value * (chain === 0 ? 3 : 1)),
    [1.171531, 1086.665, 34.69004],
  ],
  'many ties': [chains(0.5, (value) => Math.round(2 * value)), [1.001549, 768.4457, 1073.295]],
};

for (const [name, [draws, expected]] of Object.entries(CASES)) {
  test(`R-hat and both ESSs match the reference: ${name}`, () => {
    const { rhat, bulkEss, tailEss } = new ConvergenceCheck(4, draws.length).judge(draws);
    [rhat, bulkEss, tailEss].forEach((value, at) => {
      assert.ok(Math.abs(value / expected[at] - 1) < 1e-5, `${value} is not ${expected[at]}`);
    });
  });
}

test('chains that never move have not converged', () => {
  for (const bend of [() => 1, (_, chain) => chain]) {
    const { rhat, bulkEss } = new ConvergenceCheck(4, 2000).judge(chains(0, bend));
    assert.ok(rhat > 2 && Number.isFinite(rhat));
    assert.equal(bulkEss, 0);
  }
});

test('the sorter orders any floats, and says where each came from', () => {
  const property = fc.property(fc.float32Array({ noNaN: true }), (values) => {
    const sorter = new Sorter(values.length);
    const order = sorter.sort(values);
    assert.deepEqual(sorter.sorted, values.toSorted());
    assert.equal(new Set(order).size, values.length);
  });
  fc.assert(property, { seed: 1 });
});

test('normal draws fill every band, tails included, as the normal curve does', () => {
  assert.ok(Math.abs(normalQuantile(0.975) - 1.959964) < 1e-6);
  const generator = createGenerator(1);
  const draws = Float64Array.from({ length: 1e6 }, () => normal(generator));
  for (const share of [0.0001, 0.001, 0.02, 0.2, 0.5, 0.7, 0.95, 0.9999]) {
    const bound = normalQuantile(share);
    const below = draws.reduce((count, draw) => count + (draw < bound), 0) / 1e6;
    assert.ok(Math.abs(below - share) < 4 * Math.sqrt((share * (1 - share)) / 1e6), `${share}`);
  }
});

test('neighbouring seeds and streams start unrelated', () => {
  const first = (seed, stream) => uniform(createGenerator(seed, stream)) - 0.5;
  for (const neighbour of [(seed) => first(seed + 1, 0), (seed) => first(seed, 1)]) {
    let products = 0;
    for (let seed = 0; seed < 10_000; seed++) products += 12 * first(seed, 0) * neighbour(seed);
    assert.ok(Math.abs(products / 10_000) < 0.04);
  }
});
