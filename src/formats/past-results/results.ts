import type { ItemLabels } from './cells.js';
import type { OnRow } from '../tables/grid.js';
import { Remarks } from './remarks.js';

export interface Question extends ItemLabels {
  id: string;
  /** Its number in the quiz, where the id is not one that an instructor knows it by. */
  number?: string;
  stem: string;
  /** Full marks. */
  points: number;
  /** The right choice, where the file or its key names one. */
  key?: string;
  /** Why it cannot be analysed. */
  leftOut?: string;
  /** Each different answer, by its cells. */
  answers: Map<string, Answer>;
}

export interface Reading {
  /** Only the first two are responses. */
  state: 'given' | 'omitted' | 'ungraded' | 'not-shown';
  /** The option's id; empty if the file does not tell. */
  choice: string;
  /** The choice as the file spells it, where that differs. */
  spelling?: string;
  marks: number;
}

/** All who gave one answer share this record, so that each is read and marked once. */
export interface Answer extends Reading {
  question: Question;
  /** The first row that has it. */
  rowNumber: number;
  times: number;
}

export interface ResultRow {
  /** Empty if the file does not say whose it is. */
  student: string;
  /** False where `student` is only a name, which two people may share. */
  byId: boolean;
  /** Where the file gives one beside an id. */
  name?: string;
  /** Each of these is empty if the file has no such column. */
  quiz: string;
  course: string;
  term: string;
  /** Where the file numbers attempts. */
  number?: number;
  /** Otherwise these put a student's attempts in order: by the first, then by the next. */
  dates: string[];
  rowNumber: number;
  answers: Answer[];
}

/** What a layout finds in a file, before any rule about attempts or marks is applied. */
export class ResultTable {
  readonly questions = new Map<string, Question>();
  attempts: ResultRow[] = [];
  /** Statuses that say neither that an attempt was finished nor that it was not. */
  readonly unknownStates = new Set<string>();
  readonly remarks = new Remarks();

  constructor(readonly layout: string) {}

  question(id: string, details?: Partial<Question>): Question {
    let question = this.questions.get(id);
    if (question) return question;
    question = { id, stem: '', points: 1, answers: new Map(), ...details };
    this.questions.set(id, question);
    return question;
  }
}

/** Takes a table's rows, then hands over what was in them. */
export interface Layout {
  read: OnRow;
  finish: () => ResultTable;
}

export function answerTo(
  question: Question,
  cells: string,
  rowNumber: number,
  read: () => Reading,
): Answer {
  let answer = question.answers.get(cells);
  if (!answer) question.answers.set(cells, (answer = { ...read(), question, rowNumber, times: 0 }));
  answer.times++;
  return answer;
}

/** Counts a sheet's cells afresh, once rows are taken out or belong to other questions. */
export function regather(
  { questions, attempts }: ResultTable,
  questionFor: (question: Question, attempt: ResultRow) => Question = (question) => question,
): void {
  for (const { answers } of questions.values()) answers.clear();
  for (const attempt of attempts) {
    attempt.answers = attempt.answers.map(({ question, spelling = '' }) =>
      unread(questionFor(question, attempt), spelling, attempt.rowNumber),
    );
  }
}

/** Whether a sheet's cells are marks or choices is known only once every row is read. */
export const unread = (question: Question, cell: string, rowNumber: number): Answer =>
  answerTo(question, cell, rowNumber, () => ({ ...OMITTED, spelling: cell }));

export const OMITTED: Reading = { state: 'omitted', choice: '', marks: 0 };
export const NOT_SHOWN: Reading = { state: 'not-shown', choice: '', marks: 0 };
export const UNGRADED: Reading = { state: 'ungraded', choice: '', marks: 0 };

export const givenTo = ({ answers }: Question): Answer[] =>
  [...answers.values()].filter(({ state }) => state === 'given');

export const timesOf = (answers: Pick<Answer, 'times'>[]): number =>
  answers.reduce((sum, { times }) => sum + times, 0);
