import { range } from '../psychometrics/arithmetic.js';
import type { Responses } from '../psychometrics/fit.js';
import type { Column, Sheet } from '../psychometrics/sheet.js';

/** Scored responses with what analysis needs beside them. They can be fitted as they are. */
export interface Answers extends Responses {
  /** A position in `quizIds`. */
  quiz: Int32Array;
  /** A position in the item's `options` or `rivals`, or `OMITTED`. */
  choice: Int8Array;
  /** What each response was worth. Absent if that is always 1. */
  points?: Float32Array;
  /** One of `BLANK`. Absent if no answer is blank. */
  blank?: Uint8Array;
  /** By quiz id, where any was. */
  leftOut?: Record<string, LeftOut>;
  quizIds: string[];
  items: AnsweredItem[];
}

/** What Grades counts and analysis does not. */
export interface LeftOut {
  /** Students who submitted and answered nothing. */
  blankStudents: number;
  /** Questions that were credited to everyone, dropped or worth nothing. */
  unmarkedQuestions: number;
  /** Answers that nobody has marked by hand yet. */
  awaitingMarks?: number;
  /** Students with more than one attempt, of which Grades may count another. */
  retakers?: number;
  /** A regrade lowered no score, so Grades keeps marks that the key now denies. */
  keptMarks?: true;
}

export interface AnsweredItem {
  id: string;
  /** Empty where only right and wrong are known. */
  options: string[];
  /** The position of its key. */
  key: number;
  /** Where answers are typed: the commonest of those that earned nothing. */
  rivals?: string[];
}

/** The positions 0 to `count - 1`, ordered by the first key, then the next. It is stable. */
export function orderBy(count: number, keys: Int32Array[]): Int32Array {
  let order = new Int32Array(count).map((_, at) => at);
  for (const key of keys.toReversed()) {
    const starts = new Int32Array(key.reduce((most, value) => Math.max(most, value), 0) + 2);
    for (const value of key) starts[value + 1]!++;
    for (let value = 1; value < starts.length; value++) starts[value]! += starts[value - 1]!;
    const sorted = new Int32Array(count);
    for (const at of order) sorted[starts[key[at]!]!++] = at;
    order = sorted;
  }
  return order;
}

/** Splits an order into its runs of one value of `key`. */
export function runsOf(order: Int32Array, key: Int32Array): Int32Array[] {
  const runs = [];
  for (let start = 0, end = 1; start < order.length; end++) {
    if (end < order.length && key[order[end]!] === key[order[start]!]) continue;
    runs.push(order.subarray(start, end));
    start = end;
  }
  return runs;
}

export interface QuizSheet extends Sheet {
  quiz: string;
}

/** A sheet for each quiz that has answers. */
export function sheetsOf(answers: Answers): QuizSheet[] {
  const { quiz, item, student, correct, credit, points, choice, blank, quizIds } = answers;
  const rowOf = new Int32Array(answers.studentCount);
  return runsOf(orderBy(quiz.length, [quiz, item, student]), quiz).map((ofQuiz) => {
    const students = Int32Array.from(new Set(ofQuiz.map((at) => student[at]!))).sort();
    students.forEach((number, row) => (rowOf[number] = row));
    const columns = runsOf(ofQuiz, item).map((ofItem) => ({
      item: item[ofItem[0]!]!,
      rows: ofItem.map((at) => rowOf[student[at]!]!),
      correct: new Uint8Array(ofItem.map((at) => correct[at]!)),
      choice: new Int8Array(ofItem.map((at) => choice[at]!)),
      ...(blank && { blank: Uint8Array.from(ofItem, (at) => blank[at]!) }),
      ...(credit &&
        ofItem.some((at) => credit[at] !== correct[at]) && {
          credit: Float32Array.from(ofItem, (at) => credit[at]!),
        }),
      ...(points &&
        ofItem.some((at) => points[at] !== 1) && {
          points: Float32Array.from(ofItem, (at) => points[at]!),
        }),
    }));
    return { quiz: quizIds[quiz[ofQuiz[0]!]!]!, students, columns };
  });
}

/** Which options earn the point in one quiz. A regrade can accept others than the item's key. */
export function acceptedOptions({ correct, choice }: Column, item: AnsweredItem): boolean[] {
  const marks = new Map<number, number>();
  choice.forEach((option, at) => marks.set(option, correct[at]!));
  const anyRight = correct.includes(1);
  return range(item.options.length).map((option) =>
    marks.has(option) ? marks.get(option) === 1 : option === item.key && !anyRight,
  );
}
