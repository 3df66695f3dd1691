import { RowFault } from '../tables/grid.js';
import { cellIn } from '../tables/named-columns.js';
import { attemptColumns, attemptOn, checkDistinct, type AttemptColumns } from './attempt-rows.js';
import { numberIn } from './cells.js';
import {
  answerTo,
  ResultTable,
  NOT_SHOWN,
  OMITTED,
  UNGRADED,
  type Layout,
  type Reading,
} from './results.js';

const QUESTION = /^(\d+):(?:\s(.*))?$/s;
/** Name, id, section, section id and time of submission. */
const FEWEST_LEADING = 5;

/** Classic Quizzes' student analysis: each question is a column of answers, then one of points. */
export function canvasAnalysis(headings: string[]): Layout | null {
  const places = headings.flatMap((heading, place) => (QUESTION.test(heading) ? place : []));
  const pointsAfter = (place: number): number | null => numberIn(headings[place + 1] ?? '');
  if (places.every((place) => pointsAfter(place) === null)) return null;

  const file = new ResultTable('Canvas student analysis');
  const pairs = places.map((place, at) => {
    const [, id, stem = ''] = QUESTION.exec(headings[place]!)!;
    // A passage of text between questions may have no points at all.
    const points = headings[place + 1] === '' ? 0 : pointsAfter(place);
    if (points === null) {
      throw new RowFault(
        `question ${id} is not followed by its points. Keep the columns in Canvas’s order.`,
      );
    }
    const heading = `${id}:`;
    const question = file.question(id!, { stem, points, number: String(at + 1) });
    return { question, answer: { place, heading }, marks: { place: place + 1, heading } };
  });
  checkDistinct(pairs.map(({ answer }) => answer.heading));
  const columns = leadingColumns(headings, places[0]!);
  if (!columns.attempt && columns.dates.every(({ heading }) => /^submitted$/i.test(heading))) {
    file.remarks.rules.push(
      'The file has no "attempt" column, so it holds the attempt that Canvas kept for each student. Where retakes were allowed, that may not be the first.',
    );
  }

  function read(cells: string[], rowNumber: number): void {
    const attempt = attemptOn(cells, rowNumber, columns, file);
    if (!attempt) return;
    attempt.answers = pairs.map(({ question, ...pair }) => {
      const [text, marks] = [cellIn(cells, pair.answer), cellIn(cells, pair.marks)];
      return answerTo(question, `${marks}\0${text}`, rowNumber, () => readingOf(text, marks));
    });
    file.attempts.push(attempt);
  }
  return { read, finish: () => file };
}

/** Canvas translates these headings, so where they are unknown their places tell. */
function leadingColumns(headings: string[], count: number): AttemptColumns {
  const columns = attemptColumns(headings);
  if (columns.dates.length > 0 || count < FEWEST_LEADING) return columns;
  const at = (place: number): AttemptColumns['ids'] => [{ place, heading: headings[place]! }];
  // The last is the attempt's number, or else its date.
  return { ...columns, names: at(0), ids: at(1), dates: at(count - 1) };
}

function readingOf(text: string, cell: string): Reading {
  if (cell === '') return text === '' ? NOT_SHOWN : UNGRADED;
  const marks = numberIn(cell);
  if (marks === null) throw new RowFault(`"${cell}" is in a column of points, but is no number.`);
  return text === '' && marks === 0 ? OMITTED : { state: 'given', choice: text, marks };
}
