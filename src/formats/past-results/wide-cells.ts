import { counted } from '../../domain/wording.js';
import { RowFault } from '../tables/grid.js';
import { applyKey, markByKey, readChoiceCells } from './by-key.js';
import { BLANK, isAbsent, isWordMark, marksIn, optionId } from './cells.js';
import {
  givenTo,
  NOT_SHOWN,
  timesOf,
  type Answer,
  type Question,
  type ResultTable,
} from './results.js';
import { firstFew } from './remarks.js';

/** Students do not skip more of a test than this; booklets and random questions do. */
const MOST_OMITTED = 0.25;
/** A column that holds only a number above this is a year or a code. */
const MOST_POINTS = 100;

const emptiesIn = (questions: Question[]): Answer[] =>
  questions.flatMap(({ answers }) => answers.get('') ?? []);

/** In a sheet of choices an empty cell is omitted, and NA is not shown. */
export function readChoices(file: ResultTable): void {
  const all = [...file.questions.values()];
  if (file.key) applyKey(all, file.key);
  for (const question of all) if (!question.key) question.leftOut = 'it has no key';
  const keyed = all.filter((question) => question.key);
  keyed.forEach(readChoiceCells);
  if (keyed.length === 0) return;
  markByKey(keyed, file.remarks);
  noteOddChoices(file, keyed);

  const sat = file.attempts.filter(({ answers }) => answers.some(({ state }) => state === 'given'));
  const absentCells = (file.attempts.length - sat.length) * keyed.length;
  const empties = emptiesIn(keyed);
  if (timesOf(empties) - absentCells <= MOST_OMITTED * sat.length * keyed.length) return;
  throw new RowFault(
    'an empty cell could be omitted or not shown, and over a quarter of the cells are empty. Write NA where a question was not shown, or - where it was left blank.',
    empties.reduce((first, { rowNumber }) => Math.min(first, rowNumber), Infinity),
  );
}

/** A code for an absence or a smudge looks like a wrong answer, and only its author knows. */
function noteOddChoices({ attempts, remarks }: ResultTable, keyed: Question[]): void {
  const keys = new Set(keyed.map(({ key }) => optionId(key!)));
  const isLetter = (id: string): boolean => /^(\p{L}|\d+)$/u.test(id);
  const lettered = [...keys].every(isLetter);
  const rows = attempts.filter(({ answers }) => {
    const given = answers.filter(({ state }) => state === 'given');
    const isCode = ({ choice }: Answer): boolean =>
      choice === given[0]!.choice && !keys.has(choice);
    const isOdd = lettered && given.some(({ choice }) => !isLetter(choice));
    return isOdd || (given.length > 2 && given.every(isCode));
  });
  if (rows.length === 0) return;
  remarks.rules.push(
    `Cells that may name no option were counted as wrong in ${counted(rows.length, 'row')} (${firstFew(rows.map(({ rowNumber }) => String(rowNumber)))}). Write NA where a student was absent.`,
  );
}

/** In a sheet of marks an omitted answer has 0, so an empty cell is not shown. */
export function readScores(file: ResultTable): void {
  for (const question of file.questions.values()) {
    if (question.leftOut) continue;
    for (const [cell, answer] of question.answers) {
      if (cell === '' || isAbsent(cell)) Object.assign(answer, NOT_SHOWN);
      else if (!BLANK.test(cell)) Object.assign(answer, { state: 'given', marks: marksOf(answer) });
    }
    const answers = givenTo(question);
    if (Number.isNaN(question.points)) question.points = fullMarksOf(answers);
    const odd = answers.find(({ marks }) => Math.abs(marks) > question.points);
    if (odd && question.points > 0) {
      throw new RowFault(
        `${odd.marks} is outside the marks that "${question.id}" carries. Correct it, or write NA if the question was not shown.`,
        odd.rowNumber,
      );
    }
  }

  const used = [...file.questions.values()].filter(({ leftOut }) => !leftOut);
  file.hasWordMarks = used.some(({ answers }) => [...answers.keys()].some(isWordMark));
  const empties = emptiesIn(used);
  if (empties.length === 0) return;
  const anyWrong = used.some(({ answers, points }) =>
    [...answers.values()].some(({ state, marks }) => state !== 'not-shown' && marks < points),
  );
  if (!anyWrong) {
    throw new RowFault(
      'no answer is marked wrong, so an empty cell could be wrong or not shown. Write 0 or NA in each.',
      empties[0]!.rowNumber,
    );
  }
  file.remarks.rules.push(
    `Took ${counted(timesOf(empties), 'empty cell')} to mean that the question was not shown. Write 0 where a student saw it and left it blank.`,
  );
}

function marksOf({ spelling: cell = '', question, rowNumber }: Answer): number {
  const marks = marksIn(cell);
  if (marks !== null) return marks;
  throw new RowFault(
    `"${cell}" under "${question.id}" is not a mark. If the sheet holds choices, give a key file, or add a row with "Key" in place of a student.`,
    rowNumber,
  );
}

/** Unless the sheet says, full marks are 1, or the only mark above 0 that the column holds. */
function fullMarksOf(answers: Answer[]): number {
  const above = answers.filter(({ marks }) => marks > 0);
  const over = above.find(({ marks }) => marks > 1);
  const isOnly = above.every(({ marks }) => marks === above[0]!.marks);
  if (!over) return 1;
  if (isOnly && over.marks <= MOST_POINTS) return over.marks;
  throw new RowFault(
    `${over.marks} under "${over.question.id}" could be marks or the number of an option. Add a row with "Points" or "Key" in place of a student, or remove the column if it is no question.`,
    over.rowNumber,
  );
}
