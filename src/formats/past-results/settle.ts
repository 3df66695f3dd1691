// The rules that hold for every layout: which attempts, questions and answers count.
import { naturalOrder } from '../../domain/natural-order.js';
import { counted } from '../../domain/wording.js';
import { FileFault, RowFault } from '../tables/grid.js';
import type { ItemLabels } from './cells.js';
import { creditOf, faultOf, isRight, nameOf, optionsOf, type Options } from './marking.js';
import { describeLeftOut, firstFew, type LeftOut } from './remarks.js';
import type { Answer, Question, ResultRow, ResultTable } from './results.js';
import { attemptsByStudent } from './students.js';

const MOST_RESPONSES = 10_000_000;
const LONGEST_STEM = 2000;

interface AttemptRead extends Pick<ResultRow, 'student' | 'quiz' | 'course' | 'term'> {
  /** Rises from a student's first attempt at a quiz to their last. */
  attempt: number;
  /** In the quiz's order. `credit` is the share of full marks. `choice` is an option's id, or empty if it names none. */
  responses: {
    item: string;
    correct: boolean;
    credit: number;
    points: number;
    choice: string;
    answered: boolean;
  }[];
}

export type OnAttempt = (attempt: AttemptRead) => void;
export type ItemRead = ItemLabels & Options & Pick<Question, 'number' | 'stem'>;

export interface ResponseFile {
  layout: string;
  items: Map<string, ItemRead>;
  /** Finished attempts, counted or not. */
  attempts: number;
  leftOut: LeftOut[];
  /** How doubtful cells were read. */
  rules: string[];
}

export function settle(file: ResultTable, onAttempt: OnAttempt): ResponseFile {
  const { layout, remarks, questions } = file;
  const { rules } = remarks;
  // A row that answers nothing is an absence, unless it is one response among others.
  file.attempts = file.attempts.filter((attempt) => {
    const isAnswer = ({ state }: Answer): boolean => state === 'given' || state === 'ungraded';
    if ('rows' in attempt || attempt.answers.some(isAnswer)) return true;
    remarks.leaveOut('row', 'no question was answered', attempt.rowNumber);
    return false;
  });
  for (const question of questions.values()) {
    question.leftOut ??= faultOf(question);
    if (question.leftOut) remarks.leaveOut('question', question.leftOut, nameOf(question));
  }
  const students = attemptsByStudent(file);
  const later = students.flatMap((own) => own.slice(1).map(({ rowNumber }) => rowNumber));
  for (const rowNumber of file.superscore ? [] : later.sort((one, other) => one - other)) {
    remarks.leaveOut('attempt', 'only a student’s first finished attempt counts', rowNumber);
  }

  const items = new Map<string, ItemRead>();
  const partly = new Set<string>();
  let [total, omitted, partial] = [0, 0, 0];
  function responseOf(answer: Answer): AttemptRead['responses'][number] {
    const { id, number, stem, concept, group } = answer.question;
    const points = answer.question.worth ?? answer.question.points;
    if (!items.has(id)) {
      const labels = { number, stem: stem.slice(0, LONGEST_STEM), concept, group };
      items.set(id, { ...labels, ...optionsOf(answer.question) });
    }
    const [correct, credit] = [isRight(answer), creditOf(answer)];
    if (answer.state === 'omitted') omitted++;
    if (credit > 0 && !correct && ++partial) partly.add(nameOf(answer.question));
    const choice = items.get(id)!.options.has(answer.choice) ? answer.choice : '';
    return { item: id, correct, credit, points, choice, answered: answer.state === 'given' };
  }
  function counts({ state, question }: Answer): boolean {
    if (question.leftOut) return false;
    if (state === 'ungraded') remarks.leaveOut('answer', 'not graded yet', nameOf(question));
    return state === 'given' || state === 'omitted';
  }
  for (const own of students.map((all) => (file.superscore ? all : all.slice(0, 1)))) {
    for (const [attempt, row] of own.entries()) {
      const { student, quiz, course, term, answers, rowNumber } = row;
      const responses = answers.filter(counts).map(responseOf);
      // With a row for each response, rows may come in any order, so the items' names give theirs.
      if ('rows' in row && responses.some(({ answered }) => !answered)) {
        responses.sort((one, other) => naturalOrder.compare(one.item, other.item));
      }
      if ((total += responses.length) > MOST_RESPONSES) {
        throw new RowFault(`a file can hold ${counted(MOST_RESPONSES, 'response')}.`, rowNumber);
      }
      onAttempt({ student, quiz, course, term, attempt, responses });
    }
  }
  if (total === 0) {
    const causes = remarks.leftOut.map(describeLeftOut);
    throw new FileFault(['has headings but no responses to analyse.', ...causes].join(' '));
  }
  for (const { id, leftOut } of questions.values()) {
    if (!leftOut && !items.has(id))
      remarks.leaveOut('question', 'no attempt that counts met it', id);
  }

  const states = firstFew([...file.unknownStates].map((state) => `"${state.slice(0, 30)}"`));
  const said = [
    states &&
      `Counted rows with the status ${states} as finished. Write "In progress" on any that was not.`,
    file.hasWordMarks &&
      'Took true or yes as a right answer, and false or no as a wrong one. If they are what students chose, give a key.',
    file.superscore &&
      later.length &&
      'Of a student’s attempts, the best answer to each question counts.',
    omitted && `Counted ${counted(omitted, 'blank answer')} as omitted, and so wrong.`,
    partial &&
      `Counted the part marks of ${counted(partial, 'answer')} (${firstFew([...partly].sort())}).`,
  ];
  for (const rule of said) if (rule) rules.push(rule);
  return { layout, items, attempts: students.flat().length, leftOut: remarks.leftOut, rules };
}
