import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { correlation, mean, sum } from '#itemwise/psychometrics/arithmetic';
import {
  chancesAt,
  expectedAt,
  informationAt,
  levelOf,
  levelsAmong,
  levelsFrom,
} from '#itemwise/psychometrics/curve';
import { itemChart } from '#itemwise/reports/charts/quiz-charts';
import { drawsCsv } from '#itemwise/workflows/past-results/draws-csv';
import { fileJson } from '#itemwise/workflows/past-results/file-json';
import { scratchFolder } from '../../support/cli.js';
import { simulateMarks } from '../../support/simulate.js';
import { analysisOf } from './analysed.js';

test('any marks make two to six levels, and more marks never a lower one', () => {
  const credits = fc.array(fc.integer({ min: 0, max: 40 }).map((marks) => marks / 40));
  fc.assert(
    fc.property(credits, (given) => {
      const levels = levelsAmong(given);
      assert.ok(levels.length >= 2 && levels.length <= 6);
      const reached = [0, ...given.sort((x, y) => x - y), 1].map((one) => levelOf(one, levels));
      assert.deepEqual(reached, reached.toSorted());
      assert.deepEqual([reached[0], reached.at(-1)], [0, levels.length - 1]);
    }),
    { seed: 1 },
  );
});

test('levels are equally likely at a step, and information is the slope of the expected level', () => {
  const within = (min, max) => fc.double({ min, max, noNaN: true });
  const places = fc.array(within(-2, 2), { minLength: 2, maxLength: 5 });
  fc.assert(
    fc.property(within(0.3, 3), places, (a, medians) => {
      const steps = medians.map((median, at) => ({ median, credit: (at + 1) / medians.length }));
      const curve = { a, b: mean(medians), levels: levelsFrom(a, steps) };
      medians.forEach((theta, at) => {
        const chances = chancesAt(curve, theta);
        assert.ok(Math.abs(chances[at] / chances[at + 1] - 1) < 1e-9);
        const [up, down] = [1e-5, -1e-5].map((by) => expectedAt(curve, theta + by, 'level').mean);
        assert.ok(Math.abs((a * (up - down)) / 2e-5 - informationAt(curve, theta)) < 1e-4);
      });
    }),
    { seed: 1 },
  );
});

test('a file’s part marks are fitted, reported and weighed by what each question is worth', async () => {
  const { responses, truth } = simulateMarks(3, { students: 200, items: 8 });
  const worth = truth.steps.map(({ length }) => length);
  const rows = Array.from(responses.credit, (credit, at) => {
    const item = responses.item[at];
    return `s${responses.student[at]},i${item},${Math.round(credit * worth[item])},${worth[item]}`;
  });
  const path = join(scratchFolder(), 'marks.csv');
  writeFileSync(path, ['student,item,score,max_score', ...rows].join('\n'));
  const analysis = await analysisOf(path, {});
  const { items, quizzes, abilities } = fileJson(analysis);

  assert.deepEqual(
    items.map(({ steps }) => steps?.length ?? 1),
    worth,
  );
  assert.deepEqual(
    items[5].steps.map(({ credit }) => credit),
    [0.25, 0.5, 0.75, 1],
  );
  items.forEach(({ steps, b }, item) =>
    (steps ?? [b]).forEach(({ median, low, high }, at) =>
      assert.ok(Math.abs(median - truth.steps[item][at]) < 0.75 * (high - low), `${item}, ${at}`),
    ),
  );
  const thetas = abilities.map(({ student }) => truth.theta[student.slice(1)]);
  assert.ok(
    correlation(
      thetas,
      abilities.map((ability) => ability.mean),
    ) > 0.85,
  );

  const [{ meanScore, checks, items: inQuiz }] = quizzes;
  assert.ok(Math.abs(meanScore - sum(items.map(({ p }, at) => p * worth[at])) / sum(worth)) < 1e-6);
  assert.ok(checks.meanScore.passed && checks.scoreSpread.passed);
  assert.ok(
    inQuiz.every(({ fit }) => fit.z < 2.58 && fit.rmsd < 0.08),
    JSON.stringify(inQuiz),
  );
  assert.match(itemChart(analysis.quizzes[0].items[5]).summary, /mean mark of \d+% in the weakest/);

  const [headings, line] = drawsCsv(analysis);
  const [draw] = parse(headings + line, { columns: true });
  assert.ok(Math.abs((+draw['step1[i1]'] + +draw['step2[i1]']) / 2 - draw['b[i1]']) < 1e-5);
});
