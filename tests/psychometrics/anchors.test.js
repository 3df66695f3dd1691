import assert from 'node:assert/strict';
import { test } from 'node:test';
import updateAnchors, { anchorFrom } from '#itemwise/psychometrics/anchors';
import { correlation, mean, range } from '#itemwise/psychometrics/arithmetic';
import { fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { thinned } from '#itemwise/psychometrics/thinned';
import { simulateClass, simulateMarks } from '../support/simulate.js';

const ITEMS = 8;
const exactly = (median) => ({ median, low: median, high: median });
/** As an institution would have settled them. */
const hyper = { mu_a: exactly(0.2), s_a: exactly(0.3), mu_b: exactly(-0.5), s_b: exactly(0.8) };

/** The responses of these rows of a class, numbered afresh. */
const rowsOf = ({ correct, credit }, rows) => ({
  studentCount: rows.length,
  itemCount: ITEMS,
  student: Int32Array.from(range(rows.length * ITEMS), (at) => at / ITEMS),
  item: Int32Array.from(range(rows.length * ITEMS), (at) => at % ITEMS),
  correct: Uint8Array.from(
    rows.flatMap((row) => [...correct.subarray(row * ITEMS, (row + 1) * ITEMS)]),
  ),
  credit:
    credit &&
    Float32Array.from(rows.flatMap((row) => [...credit.subarray(row * ITEMS, (row + 1) * ITEMS)])),
});

for (const [name, simulate] of [
  ['anchors', simulateClass],
  ['anchors with part marks', simulateMarks],
])
  test(`${name} move toward a joint fit when half as many students again arrive`, () => {
    const { responses } = simulate(5, { students: 600, items: ITEMS });
    const earlier = fitModelSync(rowsOf(responses, range(400)), { seed: 1, given: { hyper } });
    const joint = fitModelSync(responses, { seed: 1, given: { hyper } });
    const moved = updateAnchors({
      anchors: new Map(range(ITEMS).map((item) => [item, anchorFrom(earlier, item)])),
      responses: rowsOf(responses, [...range(600), ...range(400)]),
      firstEarlierStudent: 600,
    });
    const width = ({ low, high }) => high - low;
    const against = (items, measure) =>
      joint.items.flatMap((truth, at) =>
        ['a', 'b'].map((key) => measure(items[at][key], truth[key])),
      );
    const gapOf = (items, shift = 0) =>
      mean(
        joint.items.flatMap(({ a, b }, at) => [
          Math.abs(items[at].a.median - a.median) / width(a),
          Math.abs(items[at].b.median - shift - b.median) / width(b),
        ]),
      );
    const shiftOf = (items) => mean(items.map(({ b }, at) => b.median - joint.items[at].b.median));
    const ownGapOf = (items) => gapOf(items, shiftOf(items));
    const items = [...moved.values()];
    assert.ok(ownGapOf(items) < ownGapOf(earlier.items) / 2);
    // Each anchor's prior stands alone, so they follow a shift of the whole scale only in part.
    assert.ok(gapOf(items) < 0.7 * gapOf(earlier.items));
    assert.ok(Math.abs(mean(against(items, (one, truth) => width(one) / width(truth))) - 1) < 0.1);
  });

test('a fit of very many students keeps few draws of each, and they are that student’s', () => {
  const { responses, truth } = simulateClass(6, { students: 20_001, items: 2 });
  const anchors = new Map(truth.a.map((a, at) => [at, { a: exactly(a), b: exactly(truth.b[at]) }]));
  const { draws, abilities } = fitModelSync(responses, { seed: 1, given: { hyper, anchors } });
  assert.equal(draws.theta.length, 20_001 * 200);
  const scores = abilities.map(
    (_, at) => responses.correct[2 * at] + responses.correct[2 * at + 1],
  );
  const means = abilities.map((_, at) => mean(thinned(draws, 'theta', at)));
  assert.ok(correlation(scores, means) > 0.95);
  assert.ok(abilities.every((ability, at) => Math.abs(ability.mean - means[at]) < 1e-5));
});
