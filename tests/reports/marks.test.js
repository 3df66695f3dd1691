import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { correlation, sum, variance } from '#itemwise/psychometrics/arithmetic';
import { kr20, pointBiserial } from '#itemwise/psychometrics/classical';
import { scoreReliability } from '#itemwise/psychometrics/reliability';
import { totalsOf } from '#itemwise/psychometrics/sheet';
import { AnswerLog } from '#itemwise/reports/answer-log';
import { sheetsOf } from '#itemwise/reports/answers';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { all, assign, draftQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const near = (one, other) => assert.ok(Math.abs(one - other) < 1e-9, `${one} is not ${other}`);

test('with unequal and part marks, the figures are those of the marks that students got', () => {
  const row = fc.array(fc.constantFrom(0, 0.25, 0.5, 1), { minLength: 5, maxLength: 5 });
  const worth = fc.array(fc.integer({ min: 2, max: 6 }), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(fc.array(row, { minLength: 8, maxLength: 30 }), worth, (rows, points) => {
      const log = new AnswerLog();
      rows.forEach((credits, student) =>
        credits.forEach((credit, item) =>
          log.add({
            student: `s${student}`,
            item: `q${item}`,
            quiz: 'q',
            attempt: 1,
            correct: credit === 1,
            credit,
            points: points[item],
            choice: '',
          }),
        ),
      );
      const [sheet] = sheetsOf(log.finish({ superscore: false }));
      const marks = points.map((full, item) => rows.map((credits) => full * credits[item]));
      const totals = rows.map((_, student) => sum(marks.map((column) => column[student])));
      fc.pre(variance(totals) > 0 && variance(marks[0]) > 0);
      const shared = 1 - sum(marks.map(variance)) / variance(totals);
      near(kr20(sheet), (5 / 4) * shared);
      near(
        pointBiserial(sheet.columns[0], totalsOf(sheet)),
        correlation(
          marks[0],
          totals.map((total, at) => total - marks[0][at]),
        ),
      );
      // Each item's error is taken about its own share of the total.
      const shares = points.map((full) => full / sum(points));
      const error = sum(
        marks.map((column, item) =>
          variance(column.map((mark, at) => mark - shares[item] * totals[at])),
        ),
      );
      const reliability =
        1 - error / (1 - sum(shares.map((share) => share ** 2))) / variance(totals);
      near(scoreReliability(sheet).reliability.value, Math.max(0, reliability));
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('a simulated class takes every kind, and the report agrees with the grades', async () => {
  const lms = await stack.addLms('canvas');
  for (const student of lms.sample.students.slice(25)) lms.unenrol(lms.sample.course, student);
  const quiz = await draftQuiz(lms, { questions: 0 });
  await addQuestions(
    lms,
    quiz,
    Object.values({ ...sampleQuestions(), essay: sampleQuestions().multiple }),
  );
  assert.equal((await lms.simulateClass(await assign(lms, quiz))).submitted, 24);
  await quiz.post('/report/recalibrate');
  const report = await eventually(async () => {
    const page = await quiz.open('/report');
    assert.equal(all(page, '#questions [data-item]').length, 9);
    return page;
  });
  assert.match(textOf(report, '#questions'), /Mean mark/);
  const column = async (path, name) =>
    parse((await quiz.open(path)).html, { columns: true, bom: true }).flatMap((line) =>
      line[name] ? Number(line[name]) : [],
    );
  const [shares, grades] = [
    await column('/report.csv', 'p'),
    await column('/grades/export', 'points'),
  ];
  assert.ok(
    shares.every((share) => share > 0 && share <= 1) && new Set(shares).size > 3,
    String(shares),
  );
  const points = [1, 2, 1, 1, 1, 1, 3, 2, 2];
  const reported = (10 * sum(shares.map((share, at) => share * points[at]))) / sum(points);
  assert.ok(Math.abs(reported - sum(grades) / grades.length) < 0.01);
});
