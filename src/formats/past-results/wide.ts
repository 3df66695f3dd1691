// A row for each student and a column for each item, of marks or of choices.
import { counted } from '../../domain/wording.js';
import { FileFault, onRow, RowFault } from '../tables/grid.js';
import { cellIn, checkDistinct } from '../tables/named-columns.js';
import { attemptOn, isFinished, labelOf } from './attempt-rows.js';
import { filled, holdsAnswer, numberIn, optionId } from './cells.js';
import { notQuestions, TOTAL } from './proposals.js';
import { answerTo, type Question, type ResultTable } from './results.js';
import { byRole, type ByRole, type Column, type Row, type Sheet } from './roles.js';
import { readChoices, readScores } from './wide-cells.js';
import { proposeRows, roleNamed, versionOn } from './wide-roles.js';

/** "Q7 /2" or "Q7 (2 points)". */
const WITH_POINTS =
  /^(.{1,200}?)(?: \/ ?(\d[\d.,]*)| ?[([](\d[\d.,]*) ?(?:pts?|points?|marks?)[)\]])$/i;

const idOf = ({ heading }: Column): string => WITH_POINTS.exec(heading)?.[1] ?? heading;

/** The first column may hold a row's label, if none is headed as the students'. */
const under = (row: Row | undefined, { place }: Column): string | undefined =>
  (place === 0 && roleNamed(row?.cells[0] ?? '') ? '' : row?.cells[place]) || undefined;

/** Full marks are in a question's heading, a column beside it, or a row of their own. */
function fullMarks(items: Column[], rows: Row[], roles: ByRole): Map<Column, number> {
  const digits = (heading: string): string => heading.replace(/\D/g, '');
  const numbered = new Map(items.map((column) => [digits(column.heading), column]));
  const stated = new Map<Column, number>();
  const state = (column: Column | undefined, cell = ''): unknown =>
    column && numberIn(cell) !== null && stated.set(column, numberIn(cell)!);
  for (const column of items) state(column, WITH_POINTS.exec(column.heading)?.slice(2).join(''));
  for (const { place, heading } of roles.points ?? []) {
    const owner =
      numbered.get(digits(heading) || '?') ?? items.findLast((one) => one.place < place);
    state(owner, rows.find(({ role, exact }) => role === 'student' && exact[place])?.exact[place]);
  }
  for (const { exact } of rows.filter(({ role }) => role === 'points')) {
    for (const column of items) state(column, exact[column.place]);
  }
  return stated;
}

export function readWide({ columns, rows }: Sheet, file: ResultTable): void {
  file.layout = 'A row for each student';
  const { remarks } = file;
  const roles = byRole(columns);
  let items = (roles.question ?? []).toSorted((one, other) => one.place - other.place);
  const headingRow = rows.find(({ role }) => role === 'headings')!.number;
  proposeRows(rows, headingRow, roles);
  const read = columns.filter(({ role, chosen }) =>
    chosen ? role === 'question' : role !== 'ignore',
  );
  checkDistinct(read.filter(({ role }) => role !== 'points').map(idOf), headingRow);
  const ignored = roles.ignore ?? [];
  for (const { heading } of ignored)
    if (heading) remarks.leaveOut('column', 'not a question', heading);
  for (const row of rows) if (row.role === 'ignore' && row.number > headingRow) file.ignore(row);
  const students = rows.filter(
    (row) => row.role === 'student' && onRow(row.number, () => isFinished(row, roles, file)),
  );
  if (students.length === 0) return;
  if (students.every((row) => /^(q|question|item)[ ._]*\d+$/i.test(labelOf(row, roles)))) {
    throw new FileFault('has a row for each question. Transpose it, to a row for each student.');
  }

  const keyRows = rows.filter(({ role }) => role === 'key');
  const hasChoices = file.key !== null || keyRows.length > 0;
  const stated = fullMarks(items, rows, roles);
  const aside = hasChoices ? undefined : notQuestions(items, students, stated);
  for (const [column, reason] of aside ?? []) {
    column.role = 'ignore';
    if (reason === TOTAL) remarks.leaveOut('column', reason, column.heading);
  }
  items = items.filter((column) => aside?.get(column) !== TOTAL);
  const topics = rows.findLast(({ role }) => role === 'topic');
  const version = (row: Row): string => versionOn(row, roles);
  // An absent student has no version.
  const present = students.filter(({ cells }) =>
    items.some((one) => holdsAnswer(cells[one.place] ?? '')),
  );
  const sat = new Set(present.map(version));
  const keyed = new Set(keyRows.map(version));
  // Where all sat one version, either they or the key may leave it unsaid.
  const isUnsaid =
    sat.size === 1 && keyed.size < 2 && (sat.has('') || keyed.has('') || !keyed.size);
  const unkeyed = hasChoices && !isUnsaid && present.find((row) => !keyed.has(version(row)));
  if (unkeyed) {
    throw new RowFault(
      `its "${roles.version![0].heading}" is "${version(unkeyed)}", which has no key of its own. Add a "Key" row for each version, or remove the column if all have one key.`,
      unkeyed.number,
    );
  }
  // A column may be another question in each version, so each has items of its own.
  const isSplit = hasChoices && sat.size > 1;
  const papers = new Map<string, Question[]>();
  for (const name of isSplit ? sat : ['']) {
    const questions = items.map((column) =>
      file.question(isSplit ? `${idOf(column)} (${name})` : idOf(column), {
        points: stated.get(column) ?? (hasChoices ? 1 : NaN),
        concept: under(topics, column),
        leftOut: aside?.get(column),
      }),
    );
    papers.set(name, questions);
  }
  const paperOf = (row: Row): Question[] => papers.get(isSplit ? version(row) : '') ?? [];
  for (const row of keyRows.filter((one) => isUnsaid || sat.has(version(one)))) {
    for (const [at, question] of paperOf(row).entries()) {
      const key = under(row, items[at]!);
      if (!key || optionId((question.key ??= key)) === optionId(key)) continue;
      throw new RowFault(
        `"${question.id}" has the key "${key}" here and "${question.key}" above. Keep one, or give each key and student a version in a "Version" column.`,
        row.number,
      );
    }
  }

  const unheaded = ignored.filter(({ heading, place, chosen }) => !heading && place && !chosen);
  const isNamed = Boolean(roles.id ?? roles.name);
  function readStudent(row: Row): void {
    const stray = unheaded.find(({ place }) => row.cells[place])?.place;
    if (stray) throw new RowFault(`column ${stray + 1} has "${row.cells[stray]}" but no heading.`);
    const attempt = attemptOn(row, roles);
    if (isNamed) filled(attempt.student, 'student');
    // An absent student's line may stop before the questions.
    const met = row.cells.length > (items[0]?.place ?? 0) ? paperOf(row) : [];
    const cells = hasChoices ? row.cells : row.exact;
    attempt.answers = met.map((question, at) => answerTo(question, cellIn(cells, items[at]!), row));
    file.attempts.push(attempt);
  }
  for (const row of students) onRow(row.number, () => readStudent(row));
  (hasChoices ? readChoices : readScores)(file);
  for (const [at, column] of items.entries()) {
    const isLeftOut = [...papers.values()].every((paper) => paper[at]!.leftOut);
    if (isLeftOut && !column.chosen) column.role = 'ignore';
  }
  if (sat.size > 1) {
    remarks.rules.push(
      isSplit
        ? 'Each version was marked by its own key, and its questions are analysed as separate items.'
        : `"${roles.version![0].heading}" varies, but each column was taken as one question. If versions order their questions differently, put each in a file of its own.`,
    );
  }
  const count = counted(students.length, 'row');
  if (!isNamed) remarks.rules.push(`No column names the students, so each of the ${count} is one.`);
}
