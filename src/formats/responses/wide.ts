import { counted } from '../../domain/wording.js';
import { FileFault, RowFault } from '../tables/grid.js';
import { cellIn, type Column } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';
import { ATTEMPT_HEADINGS, attemptColumns, attemptOn, checkDistinct } from './attempt-rows.js';
import { labelOf, STUDENT_HEADINGS } from './attempt-rows.js';
import { isNumbered, isSummary, ITEM_HEADINGS, numberIn, SUMMARY_ROW } from './cells.js';
import { answerTo, Gathered, OMITTED, type Layout, type Question } from './gathered.js';
import type { AnswerKey } from './key.js';
import { readChoices, readScores } from './wide-cells.js';

const ABOUT_STUDENTS = new Set([...STUDENT_HEADINGS, ...ATTEMPT_HEADINGS]);
const NOT_A_QUESTION =
  /^((raw|total|final|percent|number|n)?(score|grade|marks?|points|correct|incorrect)|percent(age)?|rank|section(id)?|class|group|form|version|booklet|year|age|sex|gender|time|timetaken|duration|notes?|comments?|no|number|row|)$/;
const KEY_ROW = /^(answer|correct|right)?(key|answers?)$/;
const POINTS_ROW =
  /^((max|maximum|full)(points|marks?|scores?)|maximum|points(possible)?|marks|outof)$/;
/** "Q7 /2" or "Q7 (2 points)". */
const WITH_POINTS =
  /^(.{1,200}?)(?: \/ ?(\d[\d.,]*)| ?[([](\d[\d.,]*) ?(?:pts?|points?|marks?)[)\]])$/i;

type ItemColumn = Column & { question: Question };

/** Whether a column is a total, such as "Score/20", or another fact about the student. */
function isAside(heading: string): boolean {
  const name = plain(heading.replace(/[/(][^/(]*$/, ''));
  return NOT_A_QUESTION.test(name) || isSummary(name);
}

/** A row for each student and a column for each item, of marks or of choices. */
export function wideSheet(headings: string[], key: AnswerKey | null): Layout | null {
  const plains = headings.map(plain);
  if (plains.some((heading) => ITEM_HEADINGS.includes(heading))) return null;
  const candidates = headings.flatMap((heading, place) =>
    ABOUT_STUDENTS.has(plains[place]!) || isAside(heading) ? [] : { heading, place },
  );
  const named = plains.some((heading) => STUDENT_HEADINGS.includes(heading));
  const numbered = candidates.filter(({ heading }) => isNumbered(heading)).length;
  if (named ? candidates.length < 2 : numbered < 3 || numbered < candidates.length / 2) return null;

  const file = new Gathered('A row for each student');
  const stated = new Set<Question>();
  const items = candidates.map((column): ItemColumn => {
    const [, id = column.heading, slashed, bracketed] = WITH_POINTS.exec(column.heading) ?? [];
    const points = numberIn(slashed ?? bracketed ?? '');
    const question = file.question(id, { points: points ?? 1 });
    if (points !== null) stated.add(question);
    return { ...column, question };
  });
  checkDistinct(items.map(({ question }) => question.id));
  const columns = attemptColumns(headings);
  // R and pandas leave the heading of the row names empty.
  if (!named && headings[0] === '') columns.names = [{ place: 0, heading: 'first' }];
  const isIdentified = columns.ids.length + columns.names.length > 0;
  const unheaded = headings.flatMap((heading, place) => (heading === '' && place > 0 ? place : []));
  for (const heading of headings.filter((one) => one !== '' && isAside(one))) {
    file.remarks.leaveOut('column', 'not a question', heading);
  }

  function read(cells: string[], rowNumber: number): void {
    const label = plain(labelOf(cells, columns) || cells[0]!);
    if (KEY_ROW.test(label)) return readKeyRow(cells, items);
    if (POINTS_ROW.test(label)) return readPointsRow(cells, items, stated);
    const afterSummary = file.remarks.leftOut.some(({ reason }) => reason === SUMMARY_ROW);
    if (afterSummary && /^(min|max)$/.test(label)) {
      return file.remarks.leaveOut('row', SUMMARY_ROW, rowNumber);
    }
    const attempt = attemptOn(cells, rowNumber, columns, file);
    if (!attempt) return;
    if (isIdentified && attempt.student === '') {
      throw new RowFault('its student is empty. Fill it in or remove the row.');
    }
    const stray = unheaded.find((place) => cells[place]);
    if (stray) throw new RowFault(`column ${stray + 1} has "${cells[stray]}" but no heading.`);
    // Whether these are marks or choices is known only once every row is read.
    attempt.answers = items.map((item) =>
      answerTo(item.question, cellIn(cells, item), rowNumber, () => OMITTED),
    );
    file.attempts.push(attempt);
  }

  function finish(): Gathered {
    if (file.attempts.length === 0) return file;
    if (file.attempts.every(({ student }) => /^(q|question|item)[ ._]*\d+$/i.test(student))) {
      throw new FileFault('has a row for each question. Transpose it, to a row for each student.');
    }
    if (key || items.some(({ question }) => question.key)) readChoices(file, key);
    else readScores(file, stated);
    if (!isIdentified) {
      const rows = counted(file.attempts.length, 'row');
      file.remarks.rules.push(`No column names the students, so each of the ${rows} is one.`);
    }
    return file;
  }
  return { read, finish };
}

function readKeyRow(cells: string[], items: ItemColumn[]): void {
  for (const { question, ...column } of items) {
    const key = cellIn(cells, column);
    if (key === '' || (question.key ??= key) === key) continue;
    throw new RowFault(
      `"${question.id}" has the key "${key}" here and "${question.key}" above. Put each version of the test in a file of its own.`,
    );
  }
}

function readPointsRow(cells: string[], items: ItemColumn[], stated: Set<Question>): void {
  for (const { question, ...column } of items) {
    const points = numberIn(cellIn(cells, column));
    if (points === null) continue;
    question.points = points;
    stated.add(question);
  }
}
