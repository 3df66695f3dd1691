import { groupBy } from '../../domain/grouping.js';
import { counted } from '../../domain/wording.js';
import { RowFault } from '../tables/grid.js';
import { plain } from '../tables/scan.js';
import { timeIn } from './dates.js';
import type { ResultRow, ResultTable } from './results.js';
import { firstFew } from './remarks.js';

const answersOf = ({ answers }: ResultRow): string =>
  answers.map(({ state, choice, marks }) => `${state} ${choice} ${marks}`).join();

/** Each student's attempts at each quiz, earliest first. Namesakes are told apart. */
export function attemptsByStudent({ attempts, remarks }: ResultTable): ResultRow[][] {
  checkOneNameEach(attempts);
  for (const attempt of attempts) attempt.student ||= `Row ${attempt.rowNumber}`;
  const groups = groupBy(attempts, ({ student, quiz, course, term }) =>
    [student, quiz, course, term].join('\0'),
  );
  const namesakes: number[] = [];
  const inOrder = orderer(attempts);

  const students = [...groups.values()].flatMap((group): ResultRow[][] => {
    if (group.length === 1) return [group];
    if (!areNamesakes(group)) return [inOrder(withoutCopies(group))];
    for (const { rowNumber } of group) namesakes.push(rowNumber);
    return group
      .sort((one, other) => answersOf(one).localeCompare(answersOf(other)))
      .map((attempt, at) => [{ ...attempt, student: `${attempt.student} (${at + 1})` }]);
  });

  function withoutCopies(group: ResultRow[]): ResultRow[] {
    const whenOf = ({ number, dates }: ResultRow): string => String(number ?? dates.join());
    return [...groupBy(group, whenOf).values()].map(([first, ...others]) => {
      for (const other of others) {
        if (answersOf(other) !== answersOf(first)) throw unordered(first, other);
        remarks.leaveOut('row', 'the same as an earlier row', other.rowNumber);
      }
      return first;
    });
  }

  if (namesakes.length > 0) {
    remarks.rules.push(
      `${counted(namesakes.length, 'row')} share a name with another, and were counted as different students (rows ${firstFew(namesakes.map(String))}). If they are retakes, add an "attempt" column.`,
    );
  }
  return students;
}

export const twoNames = (firstRow: number, rowNumber: number): RowFault =>
  new RowFault(
    `it has the same id as row ${firstRow}, but another name. Give each student one name and an id of their own.`,
    rowNumber,
  );

function checkOneNameEach(attempts: ResultRow[]): void {
  const named = attempts.filter(({ name }) => name);
  const byId = groupBy(named, ({ student, course, term }) => [student, course, term].join('\0'));
  for (const [first, ...others] of byId.values()) {
    const other = others.find(({ name }) => plain(name!) !== plain(first.name!));
    if (other) throw twoNames(first.rowNumber, other.rowNumber);
  }
}

/** Whether rows that have only a name in common are different people. */
function areNamesakes(group: [ResultRow, ...ResultRow[]]): boolean {
  const [first] = group;
  if (first.byId) return false;
  const numbers = new Set(group.map(({ number }) => number));
  const days = new Set(group.map(({ dates }) => dates.join()));
  if (first.number !== undefined && numbers.size === group.length) return false;
  if (numbers.size === 1 && (first.number !== undefined || days.size === 1)) return true;
  throw new RowFault(
    `it has the same name as row ${first.rowNumber}, and could be a retake or another student. Add a column of ids or e-mail addresses.`,
    group[1]!.rowNumber,
  );
}

function unordered(first: ResultRow, second: ResultRow): RowFault {
  return new RowFault(
    `it has the same student as row ${first.rowNumber}, and nothing shows which attempt came first. Number them in an "attempt" column, or correct the id.`,
    second.rowNumber,
  );
}

function orderer(all: ResultRow[]): (group: ResultRow[]) => ResultRow[] {
  // One "25/01/2024" shows how every date of the file is written.
  let readings: boolean[] | undefined;
  const fits = (dayFirst: boolean): boolean =>
    all.every(
      ({ dates: [date = ''] }) =>
        timeIn(date, dayFirst) !== null || timeIn(date, !dayFirst) === null,
    );

  return (group) => {
    if (group[0]!.number !== undefined || group.length === 1) {
      return group.sort((one, other) => one.number! - other.number!);
    }
    readings ??= [true, false].filter(fits);
    const [order, other] = (readings.length > 0 ? readings : [true, false]).map((dayFirst) =>
      byDate(group, dayFirst),
    );
    if (!other || other[0] === order![0]) return order!;
    throw new RowFault(
      `its date "${other[0]!.dates[0]}" could have the day or the month first, which changes this student’s first attempt. Write dates as 2024-01-31.`,
      other[0]!.rowNumber,
    );
  };
}

function byDate(group: ResultRow[], dayFirst: boolean): ResultRow[] {
  const timed = group.map((attempt) => {
    const times = attempt.dates.map((date) => timeIn(date, dayFirst));
    if (times[0] !== null) return { attempt, times };
    throw new RowFault(
      `"${attempt.dates[0]}" cannot be read as a date, so this student’s attempts cannot be put in order. Write dates as 2024-01-31 14:30.`,
      attempt.rowNumber,
    );
  });
  return timed
    .sort(
      (one, other) =>
        one.times.map((time, at) => (time ?? 0) - (other.times[at] ?? 0)).find(Boolean) ?? 0,
    )
    .map(({ attempt }) => attempt);
}
