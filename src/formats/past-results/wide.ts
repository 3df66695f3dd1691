import { counted } from '../../domain/wording.js';
import { FileFault, RowFault } from '../tables/grid.js';
import { cellIn, findColumn, type Column } from '../tables/named-columns.js';
import { plain } from '../tables/scan.js';
import {
  ATTEMPT_HEADINGS,
  attemptColumns,
  attemptOn,
  checkDistinct,
  labelOf,
  STUDENT_HEADINGS,
} from './attempt-rows.js';
import {
  inSeries,
  isStatistic,
  ITEM_HEADINGS,
  LABEL_HEADINGS,
  numberIn,
  VERSION_HEADINGS,
} from './cells.js';
import { ResultTable, unread, type Layout, type Question } from './results.js';
import type { AnswerKey } from './key.js';
import { leaveOutSummaries } from './summary-rows.js';
import { Versions } from './versions.js';
import { readChoices, readScores } from './wide-cells.js';

const ABOUT_STUDENTS = new Set([...STUDENT_HEADINGS, ...ATTEMPT_HEADINGS]);
const NOT_A_QUESTION =
  /^((raw|total|final|percent|number|n)?(score|grade|marks?|points|correct|incorrect)|percent(age)?|rank|section(id)?|class|group|year|age|sex|gender|time|timetaken|duration|notes?|comments?|no|number|row|)$/;
const KEY_ROW = /^((answer|correct|right|model)?(key|answers?|solutions?)|markscheme)$/;
const POINTS_ROW =
  /^((max|maximum|full|possible)(points|marks?|scores?)|maximum|points(possible)?|marks|outof)$/;
/** "Q7 /2" or "Q7 (2 points)". */
const WITH_POINTS =
  /^(.{1,200}?)(?: \/ ?(\d[\d.,]*)| ?[([](\d[\d.,]*) ?(?:pts?|points?|marks?)[)\]])$/i;

type ItemColumn = Column & { question: Question };

/** Whether a column is a total, such as "Score/20", or another fact about the student. */
function isAside(heading: string): boolean {
  const name = plain(heading.replace(/[/(][^/(]*$/, ''));
  return NOT_A_QUESTION.test(name) || VERSION_HEADINGS.includes(name) || isStatistic(name);
}

/** A row for each student and a column for each item, of marks or of choices. */
export function wideSheet(headings: string[], key: AnswerKey | null): Layout | null {
  const plains = headings.map(plain);
  if (plains.some((heading) => ITEM_HEADINGS.includes(heading))) return null;
  const candidates = headings.flatMap((heading, place) =>
    ABOUT_STUDENTS.has(plains[place]!) || isAside(heading) ? [] : { heading, place },
  );
  const numbered = inSeries(candidates.map(({ heading }) => heading)).length;
  // "Name:" with no questions beside it is a line of the title.
  const named = plains.some(
    (heading, at) =>
      STUDENT_HEADINGS.includes(heading) && (numbered > 0 || !headings[at]!.endsWith(':')),
  );
  if (named ? candidates.length < 2 : numbered < 3 || numbered < candidates.length / 2) return null;

  const file = new ResultTable('A row for each student');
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
  const versions = new Versions(findColumn(headings, VERSION_HEADINGS));
  const unheaded = headings.flatMap((heading, place) => (heading === '' && place > 0 ? place : []));
  for (const heading of headings.filter((one) => one !== '' && isAside(one))) {
    file.remarks.leaveOut('column', 'not a question', heading);
  }

  function read(cells: string[], rowNumber: number): void {
    const written = labelOf(cells, columns) || cells[0]!;
    const label = plain(written);
    // The first column holds the label, if none is headed as the students'.
    const beside = (): ItemColumn[] =>
      items.filter(({ place }) => place > 0 || plain(cells[0]!) !== label);
    if (KEY_ROW.test(label) || written.toUpperCase() === `KEY ${versions.on(cells)}`) {
      for (const item of beside()) versions.addKey(cells, item.question, cellIn(cells, item));
      return;
    }
    if (POINTS_ROW.test(label)) return readPointsRow(cells, items, stated);
    if (LABEL_HEADINGS.concept.includes(label)) {
      for (const item of beside()) item.question.concept = cellIn(cells, item) || undefined;
      return;
    }
    const attempt = attemptOn(cells, rowNumber, columns, file);
    if (!attempt) return;
    const stray = unheaded.find((place) => cells[place]);
    if (stray) throw new RowFault(`column ${stray + 1} has "${cells[stray]}" but no heading.`);
    attempt.answers = items.map((item) => unread(item.question, cellIn(cells, item), rowNumber));
    versions.addAttempt(cells, attempt);
    file.attempts.push(attempt);
  }

  function finish(): ResultTable {
    if (file.attempts.length === 0) return file;
    if (file.attempts.every(({ student }) => /^(q|question|item)[ ._]*\d+$/i.test(student))) {
      throw new FileFault('has a row for each question. Transpose it, to a row for each student.');
    }
    leaveOutSummaries(file);
    const nameless = isIdentified && file.attempts.find(({ student }) => student === '');
    if (nameless) {
      throw new RowFault('its student is empty. Fill it in or remove the row.', nameless.rowNumber);
    }
    if (key || versions.hasKeys) {
      versions.applyKeys(file);
      readChoices(file, key);
    } else {
      versions.noteOnMarks(file);
      readScores(file, stated);
    }
    if (!isIdentified) {
      const rows = counted(file.attempts.length, 'row');
      file.remarks.rules.push(`No column names the students, so each of the ${rows} is one.`);
    }
    return file;
  }
  return { read, finish };
}

function readPointsRow(cells: string[], items: ItemColumn[], stated: Set<Question>): void {
  for (const { question, ...column } of items) {
    const points = numberIn(cellIn(cells, column));
    if (points === null) continue;
    question.points = points;
    stated.add(question);
  }
}
