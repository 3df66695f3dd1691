import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adviceFor, masteryByTopic } from '#itemwise/reports/advice';
import { scoreChart } from '#itemwise/reports/charts/quiz-charts';
import { findingsFor } from '#itemwise/reports/findings';
import { verdictOn } from '#itemwise/reports/verdict';

function reportOf([low, value, high], students, items = []) {
  const statistics = {
    reliability: { low, value, high },
    sem: 0.1,
    students,
    length: 10,
    fixedForm: true,
  };
  return { statistics, items };
}

const itemWith = (name, findings, more) => ({
  name,
  n: 50,
  p: 0.5,
  concept: '',
  findings,
  ...more,
});

test('the verdict claims no more than the interval allows', () => {
  const sentence = (...given) => verdictOn(reportOf(...given)).sentence;
  assert.match(
    sentence([0.8, 0.84, 0.88], 300),
    /0\.84 \(likely 0\.80 to 0\.88\): good enough for a major part/,
  );
  assert.match(sentence([0.1, 0.25, 0.4], 300), /too low to grade on/);
  assert.match(sentence([0.45, 0.8, 0.92], 12), /only 12 students .* too uncertain/);
  assert.match(sentence([0, 0.05, 0.85], 5), /^With only 5 students it is too soon to say/);
  const faulty = verdictOn(
    reportOf([0.8, 0.84, 0.88], 300, [itemWith('A', [{ kind: 'negative-discrimination' }])]),
  );
  assert.deepEqual([faulty.tone, /marked wrongly/.test(faulty.details[0])], ['warn', true]);
});

test('what changes grades comes first, then how many more questions would do', () => {
  const items = [
    itemWith('A', [{ kind: 'low-discrimination' }]),
    itemWith('B', [{ kind: 'negative-discrimination' }]),
  ];
  const advice = adviceFor(reportOf([0.4, 0.5, 0.6], 200, items));
  assert.deepEqual(
    advice.map(({ kind }) => kind),
    ['negative-discrimination', 'low-reliability', 'low-discrimination'],
  );
  assert.match(advice[1].message, /^About 14 more questions/);
  assert.match(adviceFor(reportOf([0, 0, 0.2], 200))[0].message, /adding more like them would not/);
});

test('a weak correlation is a finding only where the class is large enough to show it', () => {
  const kinds = (n, pointBiserial) =>
    findingsFor({ n, p: 0.5, pointBiserial }, null).map(({ kind }) => kind);
  assert.deepEqual(
    [kinds(20, 0), kinds(200, 0), kinds(200, -0.2), kinds(10, -0.9)],
    [[], ['low-discrimination'], ['negative-discrimination'], []],
  );
});

test('distractors are judged by who chose them', () => {
  const options = [
    [50, 8, 15, 'key'],
    [28, 18, 0],
    [22, 1, 12],
    [0, 0, 0],
  ].map(([count, low, high, name]) => ({ count, low, high, class: name }));
  const choices = { shown: { count: 100, low: 27, high: 27 }, options };
  assert.deepEqual(findingsFor({ n: 100, p: 0.5, pointBiserial: 0.3, choices }, null), [
    { kind: 'poor-distractor', option: 2 },
    { kind: 'unused-distractor', options: [3] },
  ]);
});

test('a mis-keyed question does not count against its concept', () => {
  const items = [
    itemWith('A', [], { concept: 'Osmosis', p: 0.9 }),
    itemWith('B', [{ kind: 'wrong-key' }], { concept: 'osmosis', p: 0.1 }),
    itemWith('C', [], { concept: 'Diffusion', p: 0.6 }),
  ];
  assert.deepEqual(
    masteryByTopic(items).map(({ topic, p }) => [topic, p]),
    [
      ['Diffusion', 0.6],
      ['Osmosis', 0.9],
    ],
  );
});

test('the caption of the score chart counts exact scores, not whole bars', () => {
  const scores = [15, 16, 25, 26].map((right) => ({ at: right / 32, students: 1 }));
  const { summary } = scoreChart({ scores, meanScore: 0.64, students: 4, length: 32 });
  assert.match(summary, /1 scored 80% or more and 1 scored under half/);
});
