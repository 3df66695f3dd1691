import { counted } from '../../domain/wording.js';
import { adviceFor } from '../../reports/advice.js';
import { describeDifference, describeScales } from '../../reports/comparison-wording.js';
import { showsDiscrimination } from '../../reports/findings.js';
import { NOT_CONVERGED } from '../../reports/report.js';
import { verdictOn } from '../../reports/verdict.js';
import { decimal, decimalOrDash, percent, withInterval } from '../../reports/wording.js';
import type { FileQuiz } from './analyse-file.js';
import type { FileAnalysis } from './fit-file.js';

/** What `itemwise analyze` prints. */
export function fileText({ answers, fit, quizzes, scales, comparison }: FileAnalysis): string {
  const { maxRhat, minBulkEss, minTailEss, converged } = fit.diagnostics;
  const idOf = (item: number): string => answers.items[item]!.id;
  const lines = [
    ...quizzes.flatMap((quiz) => [...quizLines(quiz), ...examLines(quiz, idOf), '']),
    ...comparison.differences.flatMap((difference) => describeDifference(difference)),
    ...(quizzes.length > 1
      ? [
          describeScales(
            scales.map(({ length }) => length),
            'quizzes',
          ),
        ]
      : []),
    `R-hat at most ${decimal(maxRhat, 3)}; effective sample size at least ${Math.round(minBulkEss)} (bulk) and ${Math.round(minTailEss)} (tail).`,
    ...(converged ? [] : [NOT_CONVERGED]),
  ];
  // Text from a file must not be able to steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n');
}

function quizLines(quiz: FileQuiz): string[] {
  const { title, statistics, items } = quiz;
  const { students, meanScore, kr20, model } = statistics;
  const { sentence, details } = verdictOn(quiz);
  // Without a headline, the peak would be the prior's alone.
  const peak =
    model && statistics.reliability
      ? ` Peak reliability ${decimal(model.peak.reliability)} at ability ${decimal(model.peak.theta)}.`
      : '';
  return [
    `${title === 'all' ? 'The quiz' : `Quiz ${title}`}: ${counted(students, 'student')}, ${counted(items.length, 'item')}, mean score ${percent(meanScore)}`,
    sentence,
    ...details,
    `KR-20 ${decimalOrDash(kr20)}.${peak}`,
    '',
    ...adviceFor(quiz).map(({ message, remedy }, at) => `${at + 1}. ${message} ${remedy}`),
    '',
    ...aligned([
      ['Item', 'n', 'Right', 'Point-biserial', 'Power', 'Discrimination (95%)', 'Difficulty (95%)'],
      ...items.map(({ mark, n, p, pointBiserial, discriminatingPower, a, b }) => [
        mark,
        String(n),
        percent(p),
        decimalOrDash(pointBiserial),
        decimalOrDash(discriminatingPower),
        a ? (showsDiscrimination({ n, p }) ? withInterval(a) : 'cannot tell') : '–',
        b ? withInterval(b) : '–',
      ]),
    ]),
  ].filter((line, at, all) => line !== '' || all[at - 1] !== '');
}

function examLines({ exams }: FileQuiz, idOf: (item: number) => string): string[] {
  if (exams.length === 0) return [];
  const rows = exams.map((exam) => [
    exam.method,
    `${percent(exam.movement.moved)} of ${exam.movement.students}`,
    decimalOrDash(exam.reliability?.value ?? null),
    decimalOrDash(exam.predictedReliability),
    String(exam.concepts),
  ]);
  return [
    '',
    ...aligned([['Shortened by', 'Change group', 'Reliability', 'Predicted', 'Concepts'], ...rows]),
    ...exams.map(({ method, items }) => `By ${method}: ${items.map(idOf).join(', ')}`),
  ];
}

function aligned(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, at) => (at === 0 ? cell.padEnd(widths[at]!) : cell.padStart(widths[at]!)))
      .join('  '),
  );
}
