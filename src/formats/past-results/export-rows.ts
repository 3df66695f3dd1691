import { groupBy } from '../../domain/grouping.js';
import { optionLetter } from '../../domain/wording.js';
import { FileFault, RowFault } from '../tables/grid.js';
import { cellIn } from '../tables/named-columns.js';
import { attemptOn, isFinished, labelOf } from './attempt-rows.js';
import { DASH, isSummary, MISSING, numberIn } from './cells.js';
import { inEnglish, slotsIn } from './export-columns.js';
import { EXPORTS, MOODLE_GRADE, type Export, type Part } from './exports.js';
import { choiceOf, markResponses, unshuffled } from './moodle-responses.js';
import {
  answerTo,
  givenTo,
  NOT_SHOWN,
  OMITTED,
  UNGRADED,
  type Layout,
  type Question,
  type Reading,
  type ResultTable,
} from './results.js';
import { BY_STUDENT, byRole, proposeColumns, type Row } from './roles.js';

type Cells = Partial<Record<Part, string>>;
/** Each attempt's grade, or the points that it could have earned. */
type Totals = (number | null)[];

export function knownExport(
  headings: string[],
  rows: string[][],
  file: ResultTable,
): Layout | null {
  for (const format of EXPORTS) {
    const layout = layoutAs(format, headings, rows, file);
    if (layout) return layout;
  }
  const last = headings.findLast((heading) => !/^(feedback|regrade|)$/i.test(heading)) ?? '';
  if (!MOODLE_GRADE.test(last) || !headings.some((one) => /^started/i.test(one))) return null;
  throw new FileFault(
    'has each attempt’s grade but nothing on its questions. In Moodle, set "Marks for each question" to Yes and download it again.',
  );
}

function layoutAs(
  format: Export,
  saved: string[],
  rows: string[][],
  file: ResultTable,
): Layout | null {
  const headings = inEnglish(saved, format, rows);
  const slots = slotsIn(headings, format);
  if (slots.length === 0) return null;
  const hasMarks = 'marks' in format.question;
  if (file.key && hasMarks) throw new FileFault('has its marks already. Leave out the key.');
  file.layout = format.name;
  const partsOf = slots.map((slot) => Object.entries(slot.columns));
  const taken = new Set(partsOf.flat().map(([, { place }]) => place));
  const others = headings.map((heading, place) => (taken.has(place) ? '' : heading));
  const roles = byRole(proposeColumns(others, BY_STUDENT));
  const grade = others.findIndex((one) => MOODLE_GRADE.test(one));
  const possible = others.findIndex((one) => /^(points ?possible|possible ?points)$/i.test(one));
  const mayBeNumbered = roles.attempt ?? roles.date?.some(({ heading }) => heading === 'date');
  if (format.note && !mayBeNumbered) file.remarks.rules.push(format.note);
  const identities = new Map<string, string>();
  const totals: Totals = [];

  /** Without an id or its text, a question is known only by its place and the test's version. */
  function questionIn(place: number, cells: Cells, version: string, met: Set<string>): Question {
    const { id = cells.id, number = String(place + 1), stem, points } = slots[place]!.said;
    const { stem: text = '', key = '' } = cells;
    let identity = id ?? `\0${number}\0${version}`;
    if (text) {
      const shown = `\0${text}\0${key}\0${cells.points}`;
      identity =
        identities.get(shown) ?? (hasMarks ? shown : `\0${unshuffled(text)}\0${choiceOf(key)}`);
      identities.set(shown, identity);
      // Two questions that differ only in their pictures read the same.
      if (met.size === met.add(identity).size) identity += `\0${number}`;
    }
    const question =
      file.questions.get(identity) ??
      file.question(identity, {
        stem: stem ?? text,
        points: points === undefined && hasMarks ? -1 : (numberIn(points ?? '1') ?? 0),
        shown: { place: Infinity, texts: new Set(), keys: new Set() },
      });
    const shown = question.shown!;
    if (place < shown.place) [shown.place, question.number] = [place, number];
    shown.texts.add(text);
    shown.keys.add(key);
    return question;
  }

  function read(row: Row): void {
    const state = grade < 0 ? '?' : (row.cells[roles.status?.[0].place ?? grade] ?? '');
    const label = labelOf(row, { name: roles.name });
    if (!state || MISSING.test(state) || isSummary(label)) return file.ignore(row);
    if (!isFinished(row, roles, file, row.cells[grade])) return;
    const attempt = attemptOn(row, roles);
    const isAddress = (cell: string, at: number): boolean => !taken.has(at) && cell.includes('@');
    const address = headings !== saved && !attempt.byId && row.cells.find(isAddress);
    if (address) Object.assign(attempt, { student: address, name: attempt.student, byId: true });
    // Moodle gives times to the minute. Within one, it lists attempts as they were made.
    if (grade >= 0 && attempt.dates.length > 0) attempt.dates.push(String(row.number));
    const version = (format.byVersion && row.cells[roles.version?.[0].place ?? -1]) ?? '';
    const met = new Set<string>();
    for (const [place, parts] of partsOf.entries()) {
      const cells: Cells = {};
      for (const [part, column] of parts) {
        const isMark = part === 'marks' || part === 'manual';
        cells[part as Part] = cellIn(isMark ? row.exact : row.cells, column);
      }
      if (cells.id === '' || (cells.points === '' && !cells.stem)) continue;
      if (cells.stem && DASH.test(cells.stem)) cells.stem = '';
      if (cells.manual) cells.marks = cells.manual;
      const question = questionIn(place, cells, version, met);
      const all = `${cells.answer}\0${cells.key ?? ''}\0${cells.marks}\0${cells.status}`;
      attempt.answers.push(answerTo(question, all, row, () => readingOf(format, question, cells)));
    }
    totals.push(numberIn(row.exact[grade < 0 ? possible : grade] ?? ''));
    file.attempts.push(attempt);
  }

  function finish(): void {
    // In another language, the dash for a grade has told which attempts were not finished.
    if (headings !== saved) file.unknownStates.clear();
    numberQuestions([...file.questions.values()]);
    if (hasMarks) return settlePoints(file, totals);
    const most = numberIn(MOODLE_GRADE.exec(headings[grade] ?? '')?.[1] ?? '') ?? NaN;
    const grades = totals.map((total) => (total ?? NaN) / most);
    markResponses(
      file,
      grades,
      slots.every(({ columns }) => columns.key),
    );
  }
  return { read, finish };
}

function readingOf(format: Export, question: Question, cells: Cells): Reading {
  const text = format.blank?.test(cells.answer ?? '') ? '' : cells.answer;
  if (cells.marks === undefined) {
    // Both cells list options in the order that this attempt showed them.
    const marks = Number(text === cells.key);
    return text ? { state: 'given', choice: choiceOf(text), spelling: text, marks } : OMITTED;
  }
  const [earned = '', outOf = cells.points] = format.outOf?.exec(cells.marks)?.slice(1) ?? [
    cells.marks,
  ];
  question.points = Math.max(question.points, numberIn(outOf ?? '') ?? -1);
  question.key ??= cells.key || undefined;
  const marks = numberIn(earned);
  if (text && /wait|pending|needs|(not|un) ?graded/i.test(cells.status ?? '')) return UNGRADED;
  if (text === '' && marks === 0) return OMITTED;
  if (marks !== null) return { state: 'given', choice: text ?? '', marks };
  // Beside no answer, any words are "Requires grading" in some language.
  if (/\d/.test(earned) || (text !== undefined && !/^[-–—]*$|grad/i.test(earned))) {
    throw new RowFault(`"${cells.marks}" is in a column of marks, but is no number.`);
  }
  if (text) return UNGRADED;
  if (earned === '' && !cells.answer) return format.empty ?? NOT_SHOWN;
  return /^[-–—]*$/.test(earned) ? OMITTED : UNGRADED;
}

/** Names each question after the first place it was shown in: 7, or 7a and 7b if it varied. */
function numberQuestions(questions: Question[]): void {
  for (const rivals of groupBy(questions, ({ shown }) => shown!.place).values()) {
    for (const [at, question] of rivals.sort((a, b) => a.id.localeCompare(b.id)).entries()) {
      const suffix = rivals.length > 26 ? `-${at + 1}` : optionLetter(at).toLowerCase();
      if (rivals.length > 1) question.number += suffix;
      if (question.id.startsWith('\0')) question.id = `Q${question.number}`;
    }
  }
}

/** Where an export leaves full marks unsaid, they are the most that anyone earned. */
function settlePoints({ questions, attempts, remarks }: ResultTable, possible: Totals): void {
  const unsaid = [...questions.values()].filter(({ points }) => points < 0);
  for (const question of unsaid) {
    question.points = givenTo(question).reduce((most, { marks }) => Math.max(most, marks), 0);
  }
  const addsUp = attempts.every(({ answers }, at) => {
    const met = answers.filter(({ state }) => state !== 'not-shown');
    const total = met.reduce((sum, { question }) => sum + question.points, 0);
    return met.length === 0 || Math.abs(total - (possible[at] ?? Infinity)) < 0.01;
  });
  if (unsaid.length === 0 || addsUp) return;
  for (const question of unsaid) question.points ||= 1;
  remarks.rules.push(
    'The file does not give each question’s full marks, so the most that anyone earned was taken. That is too low where nobody was wholly right.',
  );
}
