import type { ItemLabels } from './cells.js';
import type { AnswerKey } from './key.js';
import { Remarks } from './remarks.js';
import type { Row } from './roles.js';

export interface Question extends ItemLabels {
  id: string;
  /** Its number in the quiz, where the id is not one that an instructor knows it by. */
  number?: string;
  stem: string;
  /** Full marks. */
  points: number;
  /** What it counts for, where its answers' marks are already shares of that. */
  worth?: number;
  /** The right choice, where the file or its key names one. */
  key?: string;
  /** Why it cannot be analysed. */
  leftOut?: string;
  /** In an export: the first place that showed it, and the texts and keys that rows gave it. */
  shown?: { place: number; texts: Set<string>; keys: Set<string> };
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
  layout = '';
  /** True and false could as well be what students chose, so reading them as marks is stated. */
  hasWordMarks = false;

  constructor(
    readonly key: AnswerKey | null,
    readonly superscore: boolean,
  ) {}

  ignore(row: Row): void {
    row.role = 'ignore';
    const reason = row.chosen ? 'you chose to ignore it' : 'a summary, not a student';
    this.remarks.leaveOut('row', reason, row.number);
  }

  question(id: string, details?: Partial<Question>): Question {
    let question = this.questions.get(id);
    if (question) return question;
    question = { id, stem: '', points: 1, answers: new Map(), ...details };
    this.questions.set(id, question);
    return question;
  }
}

/** Takes a table's rows into a `ResultTable`. */
export interface Layout {
  read: (row: Row) => void;
  finish: () => void;
}

/** Without `read`, the cell is kept as it is, to be read once all are known. */
export function answerTo(question: Question, cell: string, row: Row, read?: () => Reading): Answer {
  let answer = question.answers.get(cell);
  if (!answer) {
    const reading = read?.() ?? { ...OMITTED, spelling: cell };
    question.answers.set(
      cell,
      (answer = { ...reading, question, rowNumber: row.number, times: 0 }),
    );
  }
  answer.times++;
  return answer;
}

export const OMITTED: Reading = { state: 'omitted', choice: '', marks: 0 };
export const NOT_SHOWN: Reading = { state: 'not-shown', choice: '', marks: 0 };
export const UNGRADED: Reading = { state: 'ungraded', choice: '', marks: 0 };

export const givenTo = ({ answers }: Question): Answer[] =>
  [...answers.values()].filter(({ state }) => state === 'given');

export const timesOf = (answers: Pick<Answer, 'times'>[]): number =>
  answers.reduce((sum, { times }) => sum + times, 0);
