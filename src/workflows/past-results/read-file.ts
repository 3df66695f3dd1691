import { counted } from '../../domain/wording.js';
import { nameOf } from '../../formats/past-results/marking.js';
import { readResponses, type ResponseFiles } from '../../formats/past-results/read.js';
import { describeLeftOut, firstFew, type LeftOut } from '../../formats/past-results/remarks.js';
import type { Sheet } from '../../formats/past-results/roles.js';
import type { ItemRead } from '../../formats/past-results/settle.js';
import { blanksOf } from '../../psychometrics/sheet.js';
import { AnswerLog, byName } from '../../reports/answer-log.js';
import { inAnswerOrder } from '../../reports/answer-order.js';
import type { Answers } from '../../reports/answers.js';

/** What was made of a file, to be shown before it is analysed. It names no student. */
export interface ReadingSummary {
  layout: string;
  students: number;
  items: number;
  /** A few of the items' names. */
  named: string;
  /** How many items have known options, and so can be checked for a wrong key. */
  withChoices: number;
  quizzes: number;
  /** Finished attempts, counted or not. */
  attempts: number;
  responses: number;
  leftOut: LeftOut[];
  /** How doubtful cells were read. */
  rules: string[];
}

/** All that analysis needs of a file. It names no student. */
export interface FileAnswers {
  answers: Answers;
  /** By the item's id. */
  items: Map<string, ItemRead>;
  /** By the quiz's id in `answers`. */
  sittings: Map<string, { quiz: string; term: string }>;
  superscored: boolean;
  understood: ReadingSummary;
}

/** Whose one of the fit's abilities is. */
export interface Taker {
  id: string;
  student: string;
  course: string;
  term: string;
}

const qualified = (name: string, ...within: string[]): string =>
  within.some(Boolean) ? `${name} (${within.filter(Boolean).join(', ')})` : name;

export async function readFileAnswers(
  files: ResponseFiles,
  onSheet?: (sheet: Sheet) => void,
): Promise<{ file: FileAnswers; takers: Taker[] }> {
  const { superscore } = files;
  const log = new AnswerLog();
  const known = new Map<string, Taker>();
  const sittings: FileAnswers['sittings'] = new Map();
  const { items, layout, attempts, leftOut, rules } = await readResponses(
    files,
    (read) => {
      const { student, course, term, attempt } = read;
      const quiz = read.quiz || 'all';
      const [id, sitting] = [qualified(student, course, term), qualified(quiz, term)];
      if (read.responses.length === 0) return;
      known.set(id, { id, student, course, term });
      sittings.set(sitting, { quiz, term });
      const blanks = blanksOf(read.responses.map(({ answered }) => answered));
      for (const [at, { item, correct, credit, points, choice }] of read.responses.entries()) {
        const blank = blanks[at]!;
        log.add({
          student: id,
          quiz: sitting,
          item,
          attempt,
          correct,
          credit,
          points,
          choice,
          blank,
        });
      }
    },
    onSheet,
  );
  const logged = log.finish({
    superscore,
    describe(item) {
      const { options, key } = items.get(item)!;
      return { options: [...options.keys()].sort(byName), key };
    },
  });
  const { studentIds, ...answers } = inAnswerOrder(logged);
  const takers = studentIds.map((id) => known.get(id)!);
  const names = [...items].map(([id, { number }]) => nameOf({ id, number })).sort(byName);
  const understood = {
    layout,
    students: new Set(takers.map(({ student }) => student)).size,
    items: answers.itemCount,
    named: firstFew(names),
    withChoices: answers.items.filter(({ options }) => options.length > 0).length,
    quizzes: sittings.size,
    attempts,
    responses: answers.correct.length,
    leftOut,
    rules,
  };
  return { file: { answers, items, sittings, superscored: superscore, understood }, takers };
}

export function notesOn({ leftOut, rules }: ReadingSummary): string[] {
  return [...leftOut.map(describeLeftOut), ...rules];
}

export function summaryOf(understood: ReadingSummary): string {
  const { layout, students, items, named, quizzes, attempts, responses } = understood;
  const counts = [
    counted(students, 'student'),
    `${counted(items, 'item')} (${named})`,
    ...(quizzes > 1 ? [counted(quizzes, 'quiz', 'quizzes')] : []),
    counted(attempts, 'finished attempt'),
    `${counted(responses, 'response')} counted`,
  ];
  return `${layout}: ${counts.join(', ')}.`;
}
