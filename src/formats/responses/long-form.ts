import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { readTable, RowFault, type Row } from '../csv-table.js';
import { filled, ITEM_HEADINGS, LABEL_HEADINGS, noteLabels, optionId } from './cells.js';
import type { ItemLabels } from './cells.js';
import type { AnswerKey } from './key.js';

const MOST_ROWS = 10_000_000;
const MOST_OPTIONS = 26;

const HEADINGS = {
  student: ['student', 'studentid', 'person', 'personid', 'user', 'userid'],
  item: ITEM_HEADINGS,
  correct: ['correct', 'iscorrect', 'score'],
  choice: ['choice', 'response', 'answer'],
  quiz: ['quiz', 'quizid'],
  course: ['course', 'courseid'],
  attempt: ['attempt', 'attemptnumber'],
  term: ['term', 'semester'],
  ...LABEL_HEADINGS,
};

type Cells = Row<keyof typeof HEADINGS>;

export interface ResponseRow {
  student: string;
  item: string;
  correct: boolean;
  /** An option's id; empty if it was left blank, or if there is no key. */
  choice: string;
  attempt: number;
  /** Each of these is empty if the file has no such column. */
  quiz: string;
  course: string;
  term: string;
}

export interface ResponseFile {
  /** For each item, the file's spelling of each option id. */
  options: Map<string, Map<string, string>>;
  labels: Map<string, ItemLabels>;
  /** How doubtful cells were read. */
  notes: string[];
}

/** Streams a file that has a row for each response. See docs/reports.md for its columns. */
export async function readResponses(
  path: string,
  key: AnswerKey | null,
  onResponse: (response: ResponseRow) => void,
): Promise<ResponseFile> {
  const file: ResponseFile = { options: new Map(), labels: new Map(key?.labels), notes: [] };
  const optional = (cell: string | undefined, column: string): string =>
    cell === undefined ? '' : filled(cell, column);
  let rows = 0;
  let blanks = 0;

  const required: (keyof Cells)[][] = [
    ['student'],
    ['item'],
    key ? ['choice'] : ['correct', 'choice'],
  ];
  await readTable(path, { headings: HEADINGS, required }, (row) => {
    if (++rows > MOST_ROWS)
      throw new RowFault(`a file can hold ${counted(MOST_ROWS, 'response')}.`);
    const student = filled(row.student, 'student');
    const item = filled(row.item, 'item');
    if ((key ? row.choice : row.correct) === '') blanks++;
    noteLabels(file.labels, item, row);
    const choice = key ? choiceIn(row.choice!, item, key, file) : '';
    onResponse({
      student,
      item,
      choice,
      correct: key ? choice === optionId(key.keys.get(item)!) : markIn(row),
      attempt: row.attempt === undefined ? 1 : attemptIn(row.attempt),
      quiz: optional(row.quiz, 'quiz'),
      course: optional(row.course, 'course'),
      term: optional(row.term, 'term'),
    });
  });

  if (rows === 0) throw new Problem('invalid', `${path} has headings but no responses.`);
  if (key) checkSameNaming(path, key, file);
  if (blanks > 0) {
    file.notes.push(
      `Counted ${counted(blanks, 'empty answer')} as omitted, and so wrong. Leave out the row of a question that was not shown.`,
    );
  }
  return file;
}

/** Letters marked against numbers would make every answer wrong. */
function checkSameNaming(path: string, key: AnswerKey, { options }: ResponseFile): void {
  const isNumber = (id: string): boolean => /^\d+$/.test(id);
  const mismatched = [...options].every(([item, spellings]) => {
    const keyed = optionId(key.keys.get(item)!);
    const others = [...spellings.keys()].filter((id) => id !== keyed);
    return others.length > 1 && others.every((id) => isNumber(id) !== isNumber(keyed));
  });
  if (!mismatched) return;
  throw new Problem(
    'invalid',
    `Of ${path} and ${key.path}, one names options by number and the other does not. Use the same names in both.`,
  );
}

function markIn({ correct }: Cells): boolean {
  if (correct === undefined) {
    throw new RowFault('choices cannot be marked without a key. Give one with --key.');
  }
  const mark = Number(correct.replace(',', '.'));
  if (mark === 1 || /^(true|t|yes|y|correct|right)$/i.test(correct)) return true;
  if (mark === 0 || /^(false|f|no|n|incorrect|wrong)$/i.test(correct)) return false;
  throw new RowFault(
    `"${correct}" is neither right nor wrong. Use 1 or 0, and leave out the row of a question that was not shown.`,
  );
}

function attemptIn(cell: string): number {
  if (/^\d{1,9}([.,]0{1,2})?$/.test(cell)) return parseInt(cell);
  throw new RowFault(`the attempt "${cell}" is not a whole number.`);
}

function choiceIn(cell: string, item: string, key: AnswerKey, { options }: ResponseFile): string {
  const keyed = key.keys.get(item);
  if (keyed === undefined) throw new RowFault(`item "${item}" has no key in ${key.path}.`);
  const spellings = options.get(item) ?? new Map([[optionId(keyed), keyed]]);
  options.set(item, spellings);
  const id = optionId(cell);
  if (id === '') return id;
  if (/^(NA|#?N\/A|NULL|NAN)$/.test(id) && id !== optionId(keyed)) {
    throw new RowFault(
      `"${cell}" could mean omitted or not shown. Empty the cell if it was omitted, or remove the row.`,
    );
  }
  // The least spelling wins, so that the order of rows does not choose it.
  if (cell <= (spellings.get(id) ?? cell)) spellings.set(id, cell);
  if (spellings.size > MOST_OPTIONS) {
    throw new RowFault(
      `item "${item}" has more than ${MOST_OPTIONS} different choices. For free answers, give a "correct" column and no key.`,
    );
  }
  return id;
}
