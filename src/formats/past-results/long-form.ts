import { RowFault } from '../tables/grid.js';
import { namedColumns, type Row } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';
import { isUnfinished, NAMES, UNFINISHED_ROW } from './attempt-rows.js';
import { applyKey, markByKey } from './by-key.js';
import {
  attemptIn,
  BLANK,
  filled,
  isAbsent,
  isSummary,
  isWordMark,
  ITEM_HEADINGS,
  LABEL_HEADINGS,
  marksIn,
  noteLabels,
  optional,
  optionId,
  SITTING_HEADINGS,
  STATE_HEADINGS,
  SUMMARY_ROW,
  VERSION_HEADINGS,
  WORD_MARKS,
} from './cells.js';
import {
  answerTo,
  ResultTable,
  OMITTED,
  UNGRADED,
  type Answer,
  type ResultRow,
  type Layout,
  type Question,
  type Reading,
} from './results.js';
import type { AnswerKey } from './key.js';
import { twoNames } from './students.js';

const HEADINGS = {
  // A bare "id" may number the rows.
  student: [
    ...['studentid', 'student', 'personid', 'person', 'userid', 'user', 'studentnumber'],
    ...['email', 'emailaddress', 'username', ...NAMES],
  ],
  name: ['studentname', 'fullname'],
  item: ITEM_HEADINGS,
  correct: ['correct', 'iscorrect', 'score'],
  choice: ['choice', 'response', 'answer'],
  state: STATE_HEADINGS,
  version: VERSION_HEADINGS,
  ...SITTING_HEADINGS,
  ...LABEL_HEADINGS,
};

type Cells = Row<keyof typeof HEADINGS>;

/** `rows` runs beside `answers`. */
type Rows = ResultRow & { rows: number[] };

/** A row for each response. */
export function longForm(
  headings: string[],
  key: AnswerKey | null,
  superscore: boolean,
): Layout | null {
  const rowOf = namedColumns(headings, {
    headings: HEADINGS,
    required: [['student'], ['item'], ['correct', 'choice']],
  });
  if (!rowOf) return null;
  const file = new ResultTable('A row for each response');
  const attempts = new Map<string, Rows>();
  const versions = new Map<Question, string>();
  let hasWordMarks = false;

  function attemptOf(row: Cells, rowNumber: number): Rows | 'summary' {
    const number = row.attempt ? attemptIn(row.attempt) : 1;
    const id = `${row.student}\0${row.quiz ?? ''}\0${row.course ?? ''}\0${row.term ?? ''}\0${number}`;
    const known = attempts.get(id);
    if (known?.name && row.name && plain(known.name) !== plain(row.name))
      throw twoNames(known.rowNumber, rowNumber);
    if (known) return known;
    if (isSummary(row.student || row.item!)) return 'summary';
    optional(row.attempt, 'attempt');
    const attempt = {
      student: filled(row.student, 'student'),
      name: row.name,
      byId: true,
      quiz: optional(row.quiz, 'quiz'),
      course: optional(row.course, 'course'),
      term: optional(row.term, 'term'),
      number,
      dates: [],
      rowNumber,
      answers: [],
      rows: [],
    };
    attempts.set(id, attempt);
    file.attempts.push(attempt);
    return attempt;
  }

  function read(cells: string[], rowNumber: number): void {
    const row = rowOf!(cells);
    if (isUnfinished(row.state, file))
      return file.remarks.leaveOut('row', UNFINISHED_ROW, rowNumber);
    const attempt = attemptOf(row, rowNumber);
    if (attempt === 'summary') return file.remarks.leaveOut('row', SUMMARY_ROW, rowNumber);
    const question = file.question(filled(row.item, 'item'));
    noteLabels(question, question.id, row);
    if (key && row.version) checkOneVersion(question, row.version);
    const both = key ? (row.choice ?? '') : `${row.correct}\0${row.choice}`;
    attempt.answers.push(
      answerTo(question, both, rowNumber, () => {
        if (key) return chosen(row);
        hasWordMarks ||= isWordMark(row.correct ?? '');
        return marked(row);
      }),
    );
    attempt.rows.push(rowNumber);
  }

  function checkOneVersion(question: Question, version: string): void {
    if (!versions.has(question)) versions.set(question, version);
    if (versions.get(question) === version) return;
    throw new RowFault(
      `item "${question.id}" is in several versions of the test, but has one key. Give it an id in each version, or remove the version column if it is the same in all.`,
    );
  }

  function finish(): ResultTable {
    const questions = [...file.questions.values()];
    if (key && questions.length > 0) markChoices(questions, key, file);
    if (hasWordMarks) file.remarks.rules.push(WORD_MARKS);
    for (const attempt of file.attempts as Rows[]) dropRepeats(attempt, file, superscore);
    return file;
  }
  return { read, finish };
}

function chosen({ choice }: Cells): Reading {
  if (choice === undefined) {
    throw new RowFault('there is no "choice" column for the key to mark. Leave out the key.');
  }
  if (choice === '') return OMITTED;
  return { state: 'given', choice: optionId(choice), spelling: choice, marks: 0 };
}

function marked({ correct, choice }: Cells): Reading {
  if (correct === undefined) {
    throw new RowFault('choices cannot be marked without a key. Give a key file as well.');
  }
  const marks = marksIn(correct);
  if (correct === '' || BLANK.test(correct))
    return choice && !BLANK.test(choice) ? UNGRADED : OMITTED;
  if (marks === 0 && choice === '') return OMITTED;
  if (marks === null || marks < 0 || marks > 1) {
    throw new RowFault(
      `"${correct}" is neither right nor wrong. Use a mark from 0 to 1, and leave out the row of a question that was not shown.`,
    );
  }
  return { state: 'given', choice: optionId(choice ?? ''), spelling: choice, marks };
}

function markChoices(questions: Question[], key: AnswerKey, { remarks }: ResultTable): void {
  const [unkeyed] = applyKey(questions, key);
  if (unkeyed) {
    const [first] = unkeyed.answers.values();
    throw new RowFault(`item "${unkeyed.id}" has no key in ${key.name}.`, first!.rowNumber);
  }
  for (const question of questions) {
    for (const [cell, answer] of question.answers) {
      if (cell !== question.key && BLANK.test(cell)) Object.assign(answer, OMITTED);
      if (!isAbsent(cell, question.key)) continue;
      throw new RowFault(
        `"${cell}" could mean omitted or not shown. Empty the cell if it was omitted, or remove the row.`,
        answer.rowNumber,
      );
    }
  }
  markByKey(questions, remarks);
}

/** One attempt holds one answer to an item, unless the best of several is to count. */
function dropRepeats(attempt: Rows, { remarks }: ResultTable, superscore: boolean): void {
  const seen = new Map<Question, Answer>();
  attempt.answers = attempt.answers.filter((answer, at) => {
    const earlier = seen.get(answer.question);
    seen.set(answer.question, answer);
    if (!earlier) return true;
    if (earlier.marks === answer.marks && earlier.choice === answer.choice) {
      remarks.leaveOut('row', 'the same as an earlier row', attempt.rows[at]!);
      return false;
    }
    if (superscore) return true;
    throw new RowFault(
      `this student has different answers to item "${answer.question.id}" in one attempt. Number the attempts in an "attempt" column, or give two students different ids.`,
      attempt.rows[at],
    );
  });
}
