import { RowFault } from '../tables/grid.js';
import { cellIn, checkDistinct } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';
import { attemptOn, isFinished } from './attempt-rows.js';
import { applyKey, markByKey, readChoiceCells } from './by-key.js';
import { BLANK, filled, isSummary, isWordMark, marksIn, noteLabels, optionId } from './cells.js';
import {
  answerTo,
  OMITTED,
  UNGRADED,
  type Answer,
  type Layout,
  type Question,
  type Reading,
  type ResultRow,
  type ResultTable,
} from './results.js';
import { byRole, type Column, type ColumnRole, type Row, type Sheet } from './roles.js';
import { twoNames } from './students.js';

/** A file may have millions, so only these, and any that is not a response, can be shown. */
const ROWS_KEPT = 30;

/** `rows` runs beside `answers`. */
type Rows = ResultRow & { rows: number[] };

export function isLongForm(columns: Column[]): boolean {
  const { id, name, item, mark, choice } = byRole(columns);
  return Boolean((id ?? name) && item && (mark ?? choice));
}

/** A row for each response. */
export function longForm(sheet: Sheet, file: ResultTable): Layout {
  file.layout = 'A row for each response';
  const roles = byRole(sheet.columns);
  roles.id ??= roles.name;
  const proposed = sheet.columns.filter(({ role, chosen }) => role !== 'ignore' && !chosen);
  checkDistinct(proposed.map(({ heading }) => heading.toLowerCase()));
  for (const row of sheet.rows.slice(0, -1)) row.role = 'ignore';
  const attempts = new Map<string, Rows>();
  const versions = new Map<Question, string>();

  function read(row: Row): void {
    const cell = (role: ColumnRole): string | undefined =>
      roles[role] && cellIn(row.cells, roles[role][0]);
    if (row.role !== 'student') return file.ignore(row);
    if (!isFinished(row, roles, file)) return;
    const [student, name, item, choice] = [cell('id'), cell('name'), cell('item'), cell('choice')];
    const number = parseInt(cell('attempt') ?? '1');
    const id = `${student}\0${cell('quiz')}\0${cell('course')}\0${cell('term')}\0${number}`;
    let attempt = attempts.get(id);
    if (!attempt) {
      if (!row.chosen && isSummary(student || item!)) return file.ignore(row);
      const whose = { student: filled(student, 'student'), name, byId: true };
      attempts.set(id, (attempt = { ...attemptOn(row, roles), ...whose, number, rows: [] }));
      file.attempts.push(attempt);
    } else if (attempt.name && name && plain(attempt.name) !== plain(name)) {
      throw twoNames(attempt.rowNumber, row.number);
    }
    const question = file.question(filled(item, 'item'));
    noteLabels(question, question.id, { concept: cell('topic'), group: cell('group') });
    attempt.rows.push(row.number);
    if (file.key) attempt.answers.push(chosenIn(row, question, choice, cell('version')));
    else {
      const marks = roles.mark?.map((column) => cellIn(row.exact, column));
      const [mark, points] = [marks && (marks.find(Boolean) ?? ''), cell('points')];
      const reading = (): Reading => marked(question, mark, choice, points);
      attempt.answers.push(answerTo(question, `${mark}\0${choice}\0${points}`, row, reading));
    }
    if (sheet.rows.length > ROWS_KEPT && !row.chosen) sheet.shortened = Boolean(sheet.rows.pop());
  }

  function chosenIn(row: Row, question: Question, choice?: string, version?: string): Answer {
    if (choice === undefined) {
      throw new RowFault('there is no "choice" column for the key to mark. Leave out the key.');
    }
    if (version && !versions.has(question)) versions.set(question, version);
    if (!version || versions.get(question) === version) return answerTo(question, choice, row);
    throw new RowFault(
      `item "${question.id}" is in several versions of the test, but has one key. Give it an id in each version, or remove the version column if it is the same in all.`,
    );
  }

  function marked(question: Question, mark?: string, written?: string, points?: string): Reading {
    if (mark === undefined) {
      throw new RowFault('choices cannot be marked without a key. Give a key file as well.');
    }
    const choice = written?.replace(/^<Unanswered>$/, '');
    const [marks, full] = [marksIn(mark), marksIn(points ?? '') ?? 1];
    file.hasWordMarks ||= isWordMark(mark);
    if (full === 0) question.points = 0;
    question.worth = Math.max(question.worth ?? 0, full);
    if (mark === '' || BLANK.test(mark)) return choice && !BLANK.test(choice) ? UNGRADED : OMITTED;
    if (marks === 0 && choice === '') return OMITTED;
    if (marks === null || marks < 0 || marks > full) {
      throw new RowFault(
        `"${mark}" is neither right nor wrong. Use a mark from 0 to ${full}, and leave out the row of a question that was not shown.`,
      );
    }
    const share = marks / (full || 1);
    return { state: 'given', choice: optionId(choice ?? ''), spelling: choice, marks: share };
  }

  function finish(): void {
    if (file.key) markChoices(file);
    for (const attempt of file.attempts as Rows[]) dropRepeats(attempt, file);
  }
  return { read, finish };
}

function markChoices({ questions, key, remarks }: ResultTable): void {
  const all = [...questions.values()];
  const [unkeyed] = applyKey(all, key!)[0]?.answers.values() ?? [];
  if (unkeyed) {
    const { question, rowNumber } = unkeyed;
    throw new RowFault(`item "${question.id}" has no key in ${key!.name}.`, rowNumber);
  }
  all.forEach(readChoiceCells);
  for (const [cell, { state, rowNumber }] of all.flatMap(({ answers }) => [...answers])) {
    const fix = 'Empty the cell if it was omitted, or remove the row.';
    if (state !== 'not-shown') continue;
    throw new RowFault(`"${cell}" could mean omitted or not shown. ${fix}`, rowNumber);
  }
  markByKey(all, remarks);
}

/** One attempt holds one answer to an item, unless the best of several is to count. */
function dropRepeats(attempt: Rows, { remarks, superscore }: ResultTable): void {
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
