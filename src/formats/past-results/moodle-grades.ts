import { FileFault, RowFault } from '../tables/grid.js';
import { cellIn } from '../tables/named-columns.js';
import { checkDistinct } from './attempt-rows.js';
import { DASH, numberIn } from './cells.js';
import {
  answerTo,
  ResultTable,
  NOT_SHOWN,
  OMITTED,
  UNGRADED,
  type Layout,
  type Reading,
} from './results.js';
import { gradeColumn, moodleRows } from './moodle-rows.js';

/** "Q. 7 /1.00". The letter is translated, and a teacher can renumber 7 as "2b". */
const QUESTION = /^\p{L}{1,12}[. _]+([^/]{1,16}?)[ _]?\/ ?(\d[\d.,]*)$/u;

/** The grades report: a row for each attempt, with the marks for each question. */
export function moodleGrades(headings: string[]): Layout | null {
  const grade = gradeColumn(headings);
  if (!grade) return null;
  const file = new ResultTable('Moodle grades report');
  const columns = headings.flatMap((heading, place) => {
    const [, number, points] = QUESTION.exec(heading) ?? [];
    if (number === undefined || place === grade.place) return [];
    const question = file.question(`Q${number}`, { number, points: numberIn(points!) ?? 0 });
    return { place, heading, question };
  });
  // A sheet kept by hand may end in "Total/20", but Moodle's grade comes before the questions.
  if (columns.length === 0 || (columns[0]!.place < grade.place && !/^grade/i.test(grade.heading))) {
    return null;
  }
  checkDistinct(columns.map(({ question }) => question.id));
  file.remarks.rules.push(
    'Each column is taken as one question. If the quiz drew random questions, use the responses report with its question text and right answers, which tells them apart.',
  );

  const attemptOn = moodleRows(headings, file);
  function read(cells: string[], rowNumber: number): void {
    const attempt = attemptOn(cells, rowNumber);
    if (!attempt) return;
    attempt.answers = columns.map((column) => {
      const cell = cellIn(cells, column);
      return answerTo(column.question, cell, rowNumber, () => readingOf(cell));
    });
    file.attempts.push(attempt);
  }
  return { read, finish: () => file };
}

function readingOf(cell: string): Reading {
  const marks = numberIn(cell);
  if (marks !== null) return { state: 'given', choice: '', marks };
  if (DASH.test(cell)) return OMITTED;
  if (cell === '') return NOT_SHOWN;
  // "Requires grading", in any language.
  if (!/\d/.test(cell)) return UNGRADED;
  throw new RowFault(`"${cell}" is in a column of marks, but is no number.`);
}

/** A report that was downloaded without its questions. */
export function moodleTotals(headings: string[]): null {
  const last = headings.findLastIndex((heading) => !/^(feedback|regrade|)$/i.test(heading));
  if (gradeColumn(headings)?.place !== last || !headings.some((one) => /^started/i.test(one))) {
    return null;
  }
  throw new FileFault(
    'has each attempt’s grade but nothing on its questions. In Moodle, set "Marks for each question" to Yes and download it again.',
  );
}
