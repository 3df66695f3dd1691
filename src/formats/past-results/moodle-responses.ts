import { FileFault } from '../tables/grid.js';
import { cellIn, type Column } from '../tables/named-columns.js';
import { attemptColumns, checkDistinct } from './attempt-rows.js';
import { applyKey, markByKey } from './by-key.js';
import { DASH, numberIn } from './cells.js';
import {
  answerTo,
  ResultTable,
  OMITTED,
  type Answer,
  type Layout,
  type Question,
  type Reading,
} from './results.js';
import type { AnswerKey } from './key.js';
import {
  choiceOf,
  isChosenFromList,
  isNearMiss,
  numberQuestions,
  stemOf,
  unshuffled,
} from './moodle-questions.js';
import { gradeColumn, moodleRows } from './moodle-rows.js';
import { firstFew } from './remarks.js';

const TYPED =
  'Moodle may accept answers other than the one it shows; the grades report has the marks';

/** A place in the quiz, which may show each student another question. */
interface Slot {
  number: string;
  place: number;
  response: Column;
  text?: Column;
  right?: Column;
}

/** What the rows have shown of one question. */
interface SlotResponses {
  place: number;
  number: string;
  texts: Set<string>;
  rights: Set<string>;
}

const isBlank = (cell: string): boolean => cell === '' || DASH.test(cell);

function slotsIn(headings: string[]): Slot[] {
  const columnsOf = (pattern: RegExp): [string, Column][] => {
    const found = headings.flatMap((heading, place): [string, Column][] => {
      const number = pattern.exec(heading)?.[1];
      return number ? [[number, { heading, place }]] : [];
    });
    checkDistinct(found.map(([, { heading }]) => heading));
    return found;
  };
  const texts = new Map(columnsOf(/^question[ _]{0,2}(.+)$/i));
  const rights = new Map(columnsOf(/^right[ _]{0,2}answer[ _]{0,2}(.+)$/i));
  return columnsOf(/^response[ _]{0,2}(.+)$/i)
    .sort(([one], [other]) => one.localeCompare(other, 'en', { numeric: true }))
    .map(([number, response], place) => ({
      number,
      place,
      response,
      text: texts.get(number),
      right: rights.get(number),
    }));
}

/** The responses report: what each attempt answered, and perhaps the question and right answer. */
export function moodleResponses(headings: string[], key: AnswerKey | null): Layout | null {
  if (!headings.some((heading) => /^response[ _]{0,2}\d/i.test(heading))) return null;
  const slots = slotsIn(headings);
  const hasRights = slots.every(({ right }) => right);
  if (!hasRights && !attemptColumns(headings).state) return null;
  if (!hasRights && !key) {
    throw new FileFault(
      'holds what students answered, but not which answers are right. In Moodle, tick "Right answer" and "Question text" and download it again, or give a key file. Essays have no right answer: for those, use the grades report.',
    );
  }

  const file = new ResultTable('Moodle responses report');
  const attemptOn = moodleRows(headings, file);
  const grade = gradeColumn(headings);
  const seen = new Map<Question, SlotResponses>();
  const identities = new Map<string, string>();
  /** Each attempt's grade as a share of the most; null until its essays are graded. */
  const grades: (number | null)[] = [];

  /** Without its text, a question is known only by its place. */
  function questionIn(slot: Slot, text: string, right: string, met: Set<Question>): Question {
    const shown = `${text}\0${right}`;
    if (!isBlank(text) && !identities.has(shown)) {
      identities.set(shown, `${unshuffled(text)}\0${choiceOf(right)}`);
    }
    let question = file.question(isBlank(text) ? slot.number : identities.get(shown)!);
    // Two questions that differ only in their pictures read the same.
    if (met.has(question)) question = file.question(`${question.id}\0${slot.number}`);
    met.add(question);
    const difficulties = seen.get(question) ?? { ...slot, texts: new Set(), rights: new Set() };
    seen.set(
      question,
      slot.place < difficulties.place ? { ...difficulties, ...slot } : difficulties,
    );
    difficulties.texts.add(text);
    difficulties.rights.add(right);
    return question;
  }

  function read(cells: string[], rowNumber: number): void {
    const attempt = attemptOn(cells, rowNumber);
    if (!attempt) return;
    const met = new Set<Question>();
    attempt.answers = slots.map((slot) => {
      const response = cellIn(cells, slot.response);
      const right = slot.right ? cellIn(cells, slot.right) : '';
      const question = questionIn(slot, slot.text ? cellIn(cells, slot.text) : '', right, met);
      return answerTo(question, `${response}\0${right}`, rowNumber, () =>
        readingOf(response, right),
      );
    });
    const marks = numberIn((grade && cells[grade.place]) ?? '');
    grades.push(marks === null ? null : marks / grade!.points);
    file.attempts.push(attempt);
  }

  function finish(): ResultTable {
    numberQuestions(seen);
    for (const [question, { texts }] of seen) question.stem = stemOf([...texts]);
    if (key && !hasRights) markByKeyFile(file, key);
    else if (key) throw new FileFault('has its right answers already. Leave out the key.');
    else checkRightAnswers(file, seen);
    checkAgainstGrades(file, seen, grades);
    return file;
  }
  return { read, finish };
}

function readingOf(response: string, right: string): Reading {
  if (isBlank(response)) return OMITTED;
  // Both cells list options in the order that this attempt showed them.
  const marks = Number(response === right);
  return { state: 'given', choice: choiceOf(response), spelling: response, marks };
}

function markByKeyFile({ questions, attempts, remarks }: ResultTable, key: AnswerKey): void {
  const all = [...questions.values()];
  for (const question of applyKey(all, key)) question.leftOut = `not in ${key.name}`;
  const keyed = all.filter(({ leftOut }) => !leftOut);
  for (const question of keyed) question.key = choiceOf(question.key!);
  if (attempts.length > 0 && keyed.length > 0) markByKey(keyed, remarks);
}

function checkRightAnswers({ remarks }: ResultTable, seen: Map<Question, SlotResponses>): void {
  const varied: string[] = [];
  for (const [question, { rights }] of seen) {
    const keys = new Set([...rights].map(choiceOf));
    if ([...rights].some(isBlank)) question.leftOut = 'no right answer is given, as for an essay';
    else if (keys.size === 1) question.key = [...rights].sort()[0];
    else {
      varied.push(question.id);
      for (const answer of question.answers.values()) answer.choice = '';
    }
  }
  if (varied.length === 0) return;
  remarks.rules.push(
    `The right answer to ${firstFew(varied)} varies, so students got different questions there. Each place was counted as one question. Tick "Question text" in Moodle to tell them apart.`,
  );
}

function hasNearMiss({ answers, key }: Question): boolean {
  return [...answers.keys()].some((cells) => {
    const [response, right] = cells.split('\0');
    return isNearMiss(response!, right || key!);
  });
}

/** The report has no marks, so a typed answer is judged here only if Moodle's grades agree. */
function checkAgainstGrades(
  { attempts, remarks }: ResultTable,
  seen: Map<Question, SlotResponses>,
  grades: (number | null)[],
): void {
  const isWrong = ({ state, marks }: Answer): boolean => state === 'given' && marks === 0;
  const agree = attempts.every(({ answers }, at) => {
    const share = answers.filter(({ marks }) => marks > 0).length / answers.length;
    return Math.abs(share - (grades[at] ?? Infinity)) < 0.1 / answers.length;
  });
  if (agree) return;
  for (const [at, { answers }] of attempts.entries()) {
    if (grades[at] !== 1) continue;
    for (const { question } of answers.filter(isWrong)) question.leftOut ??= TYPED;
  }
  let unsure = false;
  for (const [question, { texts }] of seen) {
    const [text] = texts;
    if (question.leftOut) continue;
    unsure ||= isBlank(text!);
    const typed = isBlank(text!) ? hasNearMiss(question) : !isChosenFromList(text!, question.key!);
    if (typed) question.leftOut = TYPED;
  }
  if (!unsure) return;
  remarks.rules.push(
    'An answer was counted right only if it is the same as the right answer. If the quiz has short-answer or numerical questions, Moodle may have accepted others: tick "Question text" so that they are left out, or use the grades report.',
  );
}
