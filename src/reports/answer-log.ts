import { naturalOrder } from '../domain/natural-order.js';
import { Problem } from '../domain/problem.js';
import { BLANK, OMITTED } from '../psychometrics/sheet.js';
import { orderBy, runsOf, type Answers } from './answers.js';

export interface LoggedAnswer {
  student: string;
  item: string;
  quiz: string;
  /** Any whole number that rises from a student's first attempt at a quiz to their last. */
  attempt: number;
  correct: boolean;
  /** The share of full marks, where part marks are known. */
  credit?: number;
  /** What the item was worth, if not 1. */
  points?: number;
  /** An option's id; empty if the item was left blank or choices are unknown. */
  choice: string;
  /** One of `BLANK`. */
  blank?: number;
}

export interface Counting {
  /** Count each item's best attempt, in place of the first attempt at the quiz. */
  superscore: boolean;
  /** An item's options and key, where choices are known. Each rival lists the choices that amount to it. */
  describe?: (item: string) => { options: string[]; key: string; rivals?: string[][] };
  /** Where the answers came from, for a message about them. */
  source?: string;
}

/** A total order in which "q2" comes before "q10". */
export function byName(left: string, right: string): number {
  return naturalOrder.compare(left, right) || Number(left > right) - Number(left < right);
}

/** A column of repeated values, stored as numbers. */
interface Coded<Value> {
  numbers: Map<Value, number>;
  codes: number[];
}

const column = <Value>(): Coded<Value> => ({ numbers: new Map(), codes: [] });

function push<Value>({ numbers, codes }: Coded<Value>, value: Value): void {
  let code = numbers.get(value);
  if (code === undefined) numbers.set(value, (code = numbers.size));
  codes.push(code);
}

/** The codes renumbered to follow the sorted values. */
function sorted<Value>(
  { numbers, codes }: Coded<Value>,
  compare: (left: Value, right: Value) => number,
): { values: Value[]; codes: Int32Array } {
  const values = [...numbers.keys()].sort(compare);
  const ranks = new Int32Array(values.length);
  values.forEach((value, rank) => (ranks[numbers.get(value)!] = rank));
  return { values, codes: new Int32Array(codes).map((code) => ranks[code]!) };
}

/** Gathers answers in any order, and numbers them so that the order leaves no trace. */
export class AnswerLog {
  private readonly student = column<string>();
  private readonly item = column<string>();
  private readonly quiz = column<string>();
  private readonly choice = column<string>();
  private readonly attempt = column<number>();
  private readonly correct: number[] = [];
  private readonly weights = new Map<number, number>();
  /** By position, and only where an answer has them. */
  private readonly partMarks = new Map<number, number>();
  private readonly blanks = new Map<number, number>();

  get size(): number {
    return this.correct.length;
  }

  add(answer: LoggedAnswer): void {
    const { student, item, quiz, attempt, correct, credit, points = 1, choice, blank } = answer;
    if (blank) this.blanks.set(this.correct.length, blank);
    if (points !== 1) this.weights.set(this.correct.length, points);
    if (credit && !correct) this.partMarks.set(this.correct.length, credit);
    push(this.student, student);
    push(this.item, item);
    push(this.quiz, quiz);
    push(this.choice, choice);
    push(this.attempt, attempt);
    this.correct.push(Number(correct));
  }

  finish({
    superscore,
    describe,
    source = 'the answers',
  }: Counting): Answers & { studentIds: string[] } {
    const { correct, partMarks, weights, blanks } = this;
    const creditAt = (at: number): number => partMarks.get(at) ?? correct[at]!;
    const blankAt = (at: number): number => blanks.get(at) ?? BLANK.no;
    // A question that any attempt reached was reached.
    const isBetter = (at: number, best: number): boolean =>
      (creditAt(at) - creditAt(best) || blankAt(best) - blankAt(at)) > 0;
    const student = sorted(this.student, byName);
    const item = sorted(this.item, byName);
    const quiz = sorted(this.quiz, byName);
    const choice = sorted(this.choice, byName);
    const attempt = sorted(this.attempt, (left, right) => left - right).codes;

    const countedOf = (repeats: Int32Array, firstAttempt: number): number | undefined => {
      const first = repeats[0]!;
      if (superscore) return repeats.reduce((best, at) => (isBetter(at, best) ? at : best));
      if (attempt[first] !== firstAttempt) return undefined;
      const differs = (at: number): boolean =>
        correct[at] !== correct[first] || choice.codes[at] !== choice.codes[first];
      if (!repeats.some((at) => attempt[at] === firstAttempt && differs(at))) return first;
      throw new Problem(
        'invalid',
        `In ${source}, student "${student.values[student.codes[first]!]}" has different answers to item "${item.values[item.codes[first]!]}" in one attempt. Number the attempts in an "attempt" column, or count the best of them with --superscore.`,
      );
    };
    const kept: number[] = [];
    const keys = [quiz.codes, student.codes, item.codes, attempt, choice.codes];
    for (const ofQuiz of runsOf(orderBy(correct.length, keys), quiz.codes)) {
      for (const ofStudent of runsOf(ofQuiz, student.codes)) {
        const firstAttempt = ofStudent.reduce(
          (least, at) => Math.min(least, attempt[at]!),
          Infinity,
        );
        for (const repeats of runsOf(ofStudent, item.codes)) {
          const counted = countedOf(repeats, firstAttempt);
          if (counted !== undefined) kept.push(counted);
        }
      }
    }

    // An item that only later attempts met has no counted answer, and is not numbered.
    const rows = new Int32Array(kept);
    const used = Int32Array.from(new Set(rows.map((at) => item.codes[at]!))).sort();
    const numberOf = new Int32Array(item.values.length);
    const positions: Map<string, number>[] = [];
    const items = Array.from(used, (code, number) => {
      numberOf[code] = number;
      const id = item.values[code]!;
      const { options, key, rivals } = describe?.(id) ?? { options: [], key: '' };
      const groups = rivals ?? options.map((option) => [option]);
      positions.push(new Map(groups.flatMap((alike, at) => alike.map((one) => [one, at]))));
      return {
        id,
        options,
        key: options.indexOf(key),
        ...(rivals && { rivals: rivals.map(([name]) => name!) }),
      };
    });
    const itemOf = (at: number): number => numberOf[item.codes[at]!]!;
    const positionOf = (at: number): number => {
      const chosen = choice.values[choice.codes[at]!]!;
      return chosen === '' ? OMITTED : (positions[itemOf(at)]!.get(chosen) ?? OMITTED);
    };
    return {
      studentCount: student.values.length,
      itemCount: items.length,
      student: rows.map((at) => student.codes[at]!),
      item: rows.map(itemOf),
      correct: new Uint8Array(rows.map((at) => correct[at]!)),
      ...(partMarks.size > 0 && { credit: Float32Array.from(rows, creditAt) }),
      ...(weights.size > 0 && { points: Float32Array.from(rows, (at) => weights.get(at) ?? 1) }),
      ...(blanks.size > 0 && { blank: Uint8Array.from(rows, blankAt) }),
      quiz: rows.map((at) => quiz.codes[at]!),
      choice: new Int8Array(rows.map(positionOf)),
      quizIds: quiz.values,
      studentIds: student.values,
      items,
    };
  }
}
