// What other programs write. A further export should need only an entry here.
import { UNGRADED, type Reading } from './results.js';

/** What a question's column holds. A teacher's `manual` mark replaces the program's. */
export type Part =
  'answer' | 'marks' | 'manual' | 'points' | 'key' | 'stem' | 'id' | 'status' | '_';

export interface Export {
  name: string;
  /**
   * The headings of one question, whose groups may give its `number`, `id`, `stem` and `points`.
   * Those with a number may stand anywhere, and the others follow the first in this order.
   */
  question: Partial<Record<Part, RegExp>>;
  optional?: Part[];
  /** A heading that tells it from a sheet kept by hand. */
  sign?: RegExp;
  /** Other headings than a question's match its first pattern. */
  loose?: true;
  /** The English for the first and last columns before `end`, and for a question's, by place. */
  translation?: { end: RegExp; first: string[]; last: string[]; question?: string[] };
  /** Splits a mark from the full marks in its cell. */
  outOf?: RegExp;
  /** Each version of the test has questions of its own. */
  byVersion?: true;
  /** What an empty mark means, if not that the question was not shown. */
  empty?: Reading;
  /** What is written for no answer. */
  blank?: RegExp;
  /** Said of a file whose attempts are not numbered. */
  note?: string;
}

export const MOODLE_GRADE = /^grade ?[/_] ?(\d[\d.,]*)$/i;
const MOODLE = {
  end: /^\p{L}[\p{L}\p{M} ]{0,40}\/ ?\d[\d.,]*$/u,
  first: ['Last name', 'First name'],
  last: ['Status', 'Started', 'Completed', 'Duration'],
};
const CANVAS_QUESTION = /^(?<id>\d+):(?:\s(?<stem>.*))?$/s;
const BRACKETED = /^(?<stem>.+)\[[^[\]]+\]$/s;
const numbered = (words: string): RegExp => new RegExp(`^${words} ?(?<number>\\d+)$`, 'i');

export const EXPORTS: Export[] = [
  {
    name: 'Canvas student analysis',
    // A passage of text between questions may have no points at all.
    question: { answer: CANVAS_QUESTION, marks: /^(?<points>[\d.,]*)$/ },
    sign: /^\d[\d.,]*$/,
    // The last is the attempt's number or else its date, and either puts attempts in order.
    translation: { end: CANVAS_QUESTION, first: ['name', 'id'], last: ['', '', 'date'] },
    note: 'The file has no "attempt" column, so it holds the attempt that Canvas kept for each student. Where retakes were allowed, that may not be the first.',
  },
  {
    name: 'Canvas New Quizzes student analysis',
    question: {
      id: /^item ?id(?![a-z])/i,
      _: /^item ?type/i,
      answer: /^(?<stem>.*)$/s,
      marks: /^earned ?points/i,
      status: /^status/i,
    },
  },
  {
    name: 'Blackboard results',
    question: {
      marks: numbered('auto score'),
      manual: numbered('manual score'),
      points: numbered('possible points'),
      stem: numbered('question'),
      answer: numbered('answer'),
    },
    optional: ['manual', 'stem', 'answer'],
    empty: UNGRADED,
    blank: /^<unanswered>$/i,
  },
  {
    name: 'ZipGrade export',
    question: { answer: numbered('stu'), key: numbered('pri ?key'), marks: numbered('points') },
    byVersion: true,
  },
  {
    name: 'Gradescope scores',
    question: {
      marks: /^(?<id>(?<number>\d[\d.]*)(?:: (?<stem>.*))?) \((?<points>[\d.,]+) pts?\)$/is,
    },
    sign: /^submission id$/i,
    empty: UNGRADED,
  },
  {
    // The words in brackets, "Score" and "Feedback", are translated.
    name: 'Google Forms quiz',
    question: { answer: /^(?<stem>.+)$/s, marks: BRACKETED, _: BRACKETED },
    loose: true,
    outOf: /^([^\s/]*) ?\/ ?(\S+)$/,
    translation: { end: /\]$/, first: ['Timestamp'], last: [] },
  },
  {
    // "Q. 7 /1.00". The letter is translated, and a teacher can renumber 7 as "2b".
    name: 'Moodle grades report',
    question: {
      marks:
        /^(?!grade)[\p{L}\p{M}]{1,12}[. _]+(?<number>[^/]{1,16}?)[ _]?\/ ?(?<points>\d[\d.,]*)$/iu,
    },
    sign: MOODLE_GRADE,
    translation: MOODLE,
    note: 'Each column is taken as one question. If the quiz drew random questions, use the responses report with its question text and right answers, which tells them apart.',
  },
  {
    name: 'Moodle responses report',
    question: {
      answer: /^response[ _]{0,2}(?<number>\d.*|(?<=[ _])\S{1,16})$/i,
      stem: /^question[ _]{0,2}(?<number>.+)$/i,
      key: /^right[ _]{0,2}answer[ _]{0,2}(?<number>.+)$/i,
    },
    optional: ['stem', 'key'],
    sign: /^(state|status|attempt status|right[ _]{0,2}answer[ _]{0,2}\d.*)$/i,
    translation: { ...MOODLE, question: ['Question', 'Response', 'Right answer'] },
    blank: /^[-–—]$/,
  },
];
