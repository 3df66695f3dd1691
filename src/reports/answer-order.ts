import { orderBy, runsOf, type Answers } from './answers.js';

type Identified = Answers & { studentIds: string[] };

/**
 * Numbers the students by what they got right. Their ids then leave no trace, in a fit's random
 * draws or in the order of an export.
 */
export function inAnswerOrder(answers: Identified): Identified {
  const { student, item, quiz, correct, credit, points, choice, blank } = answers;
  const runs = runsOf(orderBy(student.length, [student, item, quiz]), student);
  const marks = item.map((number, at) => 2 * number + 1 - correct[at]!);
  const compare = (one: Int32Array, other: Int32Array): number =>
    firstGap(marks, one, other) ||
    firstGap(quiz, one, other) ||
    (credit ? firstGap(credit, one, other) : 0) ||
    (blank ? firstGap(blank, one, other) : 0);
  const formerly = runs.sort(compare).map((run) => student[run[0]!]!);
  const numbers = new Int32Array(answers.studentCount);
  formerly.forEach((old, number) => (numbers[old] = number));
  const renumbered = student.map((old) => numbers[old]!);
  const rows = orderBy(student.length, [renumbered, item, quiz]);
  return {
    ...answers,
    studentIds: formerly.map((old) => answers.studentIds[old]!),
    student: rows.map((at) => renumbered[at]!),
    item: rows.map((at) => item[at]!),
    quiz: rows.map((at) => quiz[at]!),
    correct: new Uint8Array(rows.map((at) => correct[at]!)),
    ...(credit && { credit: Float32Array.from(rows, (at) => credit[at]!) }),
    ...(points && { points: Float32Array.from(rows, (at) => points[at]!) }),
    ...(blank && { blank: Uint8Array.from(rows, (at) => blank[at]!) }),
    choice: new Int8Array(rows.map((at) => choice[at]!)),
  };
}

function firstGap(values: ArrayLike<number>, one: Int32Array, other: Int32Array): number {
  for (let at = 0; at < Math.min(one.length, other.length); at++) {
    const gap = values[one[at]!]! - values[other[at]!]!;
    if (gap !== 0) return gap;
  }
  return one.length - other.length;
}
