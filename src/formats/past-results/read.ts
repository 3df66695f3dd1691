import { counted } from '../../domain/wording.js';
import { FileFault, RowFault } from '../tables/grid.js';
import { naming, scanTable, type TableFile } from '../tables/scan.js';
import { canvasAnalysis } from './canvas.js';
import type { ItemLabels } from './cells.js';
import type { ResultRow, ResultTable, Layout } from './results.js';
import { readKey, type AnswerKey } from './key.js';
import { longForm } from './long-form.js';
import { isRight, keepResponses, leaveOutQuestions, optionsOf, type Options } from './marking.js';
import { moodleGrades, moodleTotals } from './moodle-grades.js';
import { moodleResponses } from './moodle-responses.js';
import { describeLeftOut, firstFew, type LeftOut, type Remarks } from './remarks.js';
import { attemptsByStudent } from './students.js';
import { wideSheet } from './wide.js';

const MOST_RESPONSES = 10_000_000;
const LONGEST_STEM = 2000;

export interface ResponseFiles {
  responses: TableFile;
  key?: TableFile;
  /** Keep every attempt, not only each student's first. */
  superscore: boolean;
}

interface AttemptRead extends Pick<ResultRow, 'student' | 'quiz' | 'course' | 'term'> {
  /** Rises from a student's first attempt at a quiz to their last. */
  attempt: number;
  /** `choice` is an option's id; empty if it was left blank, or the item has no options. */
  responses: { item: string; correct: boolean; choice: string }[];
}

export interface ItemRead extends ItemLabels, Options {
  number?: string;
  stem: string;
}

interface ResponseFile {
  layout: string;
  items: Map<string, ItemRead>;
  /** Finished attempts, counted or not. */
  attempts: number;
  leftOut: LeftOut[];
  /** How doubtful cells were read. */
  rules: string[];
}

/** Reads results in any layout of docs/past-results.md, and gives each attempt that counts. */
export async function readResponses(
  { responses, key, superscore }: ResponseFiles,
  onAttempt: (attempt: AttemptRead) => void,
): Promise<ResponseFile> {
  const answerKey = key ? await readKey(key) : null;
  const layout = await scanTable(responses, {
    wanted:
      'the columns of a Canvas or Moodle report, or "student" and a column for each question, or "student", "item" and "correct"',
    recognise(headings) {
      const found = layoutOf(headings, answerKey, superscore);
      const read = (_: string[], rowNumber: number, exact: string[]): void =>
        found!.read(
          exact.map((value, at) => (/^0\d+$/.test(_[at]!) ? _[at]! : value)),
          rowNumber,
          exact,
        );
      return found && Object.assign(read, { finish: found.finish });
    },
  });
  try {
    return settle(layout.finish(), superscore, onAttempt);
  } catch (error) {
    throw naming(responses, error);
  }
}

function layoutOf(headings: string[], key: AnswerKey | null, superscore: boolean): Layout | null {
  const long = longForm(headings, key, superscore);
  if (long) return long;
  const marked = canvasAnalysis(headings) ?? moodleGrades(headings) ?? moodleTotals(headings);
  if (marked && key) throw new FileFault('has its marks already. Leave out the key.');
  const rows = marked ?? moodleResponses(headings, key) ?? wideSheet(headings, key);
  return rows && { read: rows.read, finish: () => withoutAbsences(rows.finish()) };
}

/** A row that answers nothing is an absence, not a run of wrong answers. */
function withoutAbsences(file: ResultTable): ResultTable {
  file.attempts = file.attempts.filter(({ answers, rowNumber }) => {
    if (answers.some(({ state }) => state === 'given' || state === 'ungraded')) return true;
    file.remarks.leaveOut('row', 'no question was answered', rowNumber);
    return false;
  });
  return file;
}

function settle(
  file: ResultTable,
  superscore: boolean,
  onAttempt: (attempt: AttemptRead) => void,
): ResponseFile {
  const { remarks } = file;
  if (file.unknownStates.size > 0) {
    const states = [...file.unknownStates].map((state) => `"${state.slice(0, 30)}"`);
    remarks.rules.push(
      `Counted rows with the status ${firstFew(states)} as finished. Write "In progress" on any that was not.`,
    );
  }
  leaveOutQuestions(file);
  const students = attemptsByStudent(file);
  const attempts = attemptsThatCount(students, superscore, remarks);
  keepResponses(attempts, remarks);

  const items = new Map<string, ItemRead>();
  let total = 0;
  for (const { student, quiz, course, term, number, answers, rowNumber } of attempts) {
    if ((total += answers.length) > MOST_RESPONSES) {
      throw new RowFault(`a file can hold ${counted(MOST_RESPONSES, 'response')}.`, rowNumber);
    }
    const responses = answers.map((answer) => {
      const { id, number, stem, concept, group } = answer.question;
      if (!items.has(id))
        items.set(id, {
          number,
          stem: stem.slice(0, LONGEST_STEM),
          concept,
          group,
          ...optionsOf(answer.question),
        });
      const choice = items.get(id)!.options.size > 0 ? answer.choice : '';
      return { item: id, correct: isRight(answer), choice };
    });
    onAttempt({ student, quiz, course, term, attempt: number!, responses });
  }
  if (total === 0) throw nothingIn(remarks.leftOut);
  for (const { id, leftOut } of file.questions.values()) {
    if (!leftOut && !items.has(id))
      remarks.leaveOut('question', 'no attempt that counts met it', id);
  }
  const finished = students.reduce((sum, { length }) => sum + length, 0);
  return {
    layout: file.layout,
    items,
    attempts: finished,
    leftOut: remarks.leftOut,
    rules: remarks.rules,
  };
}

function attemptsThatCount(
  students: ResultRow[][],
  superscore: boolean,
  remarks: Remarks,
): ResultRow[] {
  for (const own of students) own.forEach((attempt, at) => (attempt.number = at));
  const later = students.flatMap((own) => own.slice(1).map(({ rowNumber }) => rowNumber));
  if (superscore && later.length > 0) {
    remarks.rules.push('Of a student’s attempts, the best answer to each question counts.');
    return students.flat();
  }
  for (const rowNumber of later.sort((one, other) => one - other)) {
    remarks.leaveOut('attempt', 'only a student’s first finished attempt counts', rowNumber);
  }
  return students.map(([first]) => first!);
}

function nothingIn(leftOut: LeftOut[]): FileFault {
  return new FileFault(
    ['has headings but no responses to analyse.', ...leftOut.map(describeLeftOut)].join(' '),
  );
}
