import { range } from '#itemwise/psychometrics/arithmetic';
import { simulateClass } from '../../support/simulate.js';

function csvOf(students, items, correct, quizOf = () => 'quiz') {
  const rows = range(students).flatMap((student) =>
    range(items).map(
      (item) =>
        `s${student},${quizOf(student)}-${item},${Number(correct(student, item))},${quizOf(student)}`,
    ),
  );
  return ['student,item,correct,quiz', ...rows].join('\n');
}

const { responses } = simulateClass(1, { students: 80, items: 6 });
const simulated = (student, item) => responses.correct[6 * student + item];

/** Response files that leave some statistic undefined. */
export const EDGE_CASES = {
  'one response': csvOf(1, 1, () => true),
  'one student': csvOf(1, 5, (_, item) => item % 2),
  'one item': csvOf(20, 1, (student) => student % 3 > 0),
  'all right': csvOf(8, 3, () => true),
  'all wrong': csvOf(8, 3, () => false),
  'unlinked groups': csvOf(80, 6, simulated, (student) => (student < 40 ? 'a' : 'b')),
};

/** The places in the command's result that hold NaN or infinity, or a null with no stated reason. */
export function unexplained(result) {
  const nonFinite = (value, path) =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, inner]) => nonFinite(inner, `${path}.${key}`))
      : (typeof value === 'number' && !Number.isFinite(value)) || /NaN|Infinity/.test(value)
        ? [path]
        : [];
  const silent = result.quizzes.filter(
    ({ reliability, reason, peak }) =>
      (!reliability && !reason) || (!peak && !result.diagnostics.reason),
  );
  return [...nonFinite(result, ''), ...silent.map(({ quiz }) => quiz)];
}
