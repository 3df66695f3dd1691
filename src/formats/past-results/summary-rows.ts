// People label a summary in any words, so the rows at a sheet's two ends are judged by their cells.
import { groupBy } from '../../domain/grouping.js';
import { holdsAnswer, marksIn, numberIn, optionId, SUMMARY_ROW } from './cells.js';
import { regather, timesOf, type Answer, type ResultRow, type ResultTable } from './results.js';

/** Fewer rows than this do not show what a student's row is like. */
const FEWEST_STUDENTS = 3;
/** Half of the last place of a figure such as 0.67. */
const ROUNDING = 0.00501;

type Kind = 'none' | 'letter' | 'whole or half' | 'fraction' | 'text';

function kindOf({ spelling: cell = '' }: Answer): Kind {
  if (!holdsAnswer(cell)) return 'none';
  const number = numberIn(cell);
  if (number !== null) return Number.isInteger(2 * number) ? 'whole or half' : 'fraction';
  return optionId(cell).length === 1 || marksIn(cell) !== null ? 'letter' : 'text';
}

const filledIn = (answers: Iterable<Answer>): Answer[] =>
  [...answers].filter((answer) => kindOf(answer) !== 'none');

/** Takes out the rows above and below the students that hold figures or notes on the questions. */
export function leaveOutSummaries(file: ResultTable): void {
  leaveOut(file, unlikeTheRest(file));
  // "Max" is told from a student of that name, and means from part marks, by the other rows.
  for (let turn = 0; turn < 3 && file.attempts.length > FEWEST_STUDENTS; turn++) {
    leaveOut(file, [file.attempts[0]!, file.attempts.at(-1)!].filter(sumsUpTheRest));
  }
}

function leaveOut(file: ResultTable, rows: ResultRow[]): void {
  if (rows.length === 0) return;
  for (const { rowNumber } of rows) file.remarks.leaveOut('row', SUMMARY_ROW, rowNumber);
  const summaries = new Set(rows);
  file.attempts = file.attempts.filter((attempt) => !summaries.has(attempt));
  regather(file);
}

const hasOnlyAnId = ({ student, name }: ResultRow): boolean =>
  !name && /^\p{L}{0,3}\d+$|@/u.test(student);

/** Rows at either end whose cells are mostly of a kind that no row between has in that column. */
function unlikeTheRest({ attempts, questions }: ResultTable): ResultRow[] {
  const columns = [...questions.values()].map(({ answers }) =>
    groupBy(filledIn(answers.values()), kindOf),
  );
  const usual = columns.map(
    (kinds) => [...kinds].sort(([, one], [, other]) => timesOf(other) - timesOf(one))[0]?.[0],
  );
  const mostly = (row: ResultRow, isOdd: (kind: Kind, at: number) => boolean): boolean => {
    const odd = row.answers.map(kindOf).filter((kind, at) => kind !== 'none' && isOdd(kind, at));
    return !hasOnlyAnId(row) && odd.length > Math.max(1, filledIn(row.answers).length / 2);
  };
  const isUsual = (row: ResultRow): boolean => !mostly(row, (kind, at) => kind !== usual[at]);
  const [from, to] = [attempts.findIndex(isUsual), attempts.findLastIndex(isUsual) + 1];
  if (from < 0 || to - from < FEWEST_STUDENTS) return [];

  const ends = [...attempts.slice(0, from), ...attempts.slice(to)];
  const between = columns.map((kinds, at) => {
    const atEnds = groupBy(ends, ({ answers }) => kindOf(answers[at]!));
    const inner = [...kinds].filter(
      ([kind, all]) => timesOf(all) > (atEnds.get(kind)?.length ?? 0),
    );
    return new Set(inner.map(([kind]) => kind));
  });
  return ends.filter((row) => mostly(row, (kind, at) => !between[at]!.has(kind)));
}

/** Whether a row holds the other rows' means, or their extremes under "Max" or "Min". */
function sumsUpTheRest(row: ResultRow): boolean {
  const cells = filledIn(row.answers).flatMap((own) => {
    const value = numberIn(own.spelling!);
    const others = [...own.question.answers.values()].flatMap((answer) => {
      const [marks, times] = [numberIn(answer.spelling!), answer.times - Number(answer === own)];
      return marks === null || times === 0 ? [] : { marks, times };
    });
    return value === null || others.length === 0 ? [] : { value, others };
  });
  if (cells.length < 2 || hasOnlyAnId(row)) return false;
  if (/^(max|min|highest|lowest)\.?$/i.test(row.student)) {
    const sign = /^(max|high)/i.test(row.student) ? 1 : -1;
    return cells.every(({ value, others }) =>
      others.every(({ marks }) => sign * (value - marks) >= 0),
    );
  }
  const isMean = ({ value, others }: (typeof cells)[number]): boolean => {
    const off = others.reduce((sum, { marks, times }) => sum + (marks - value) * times, 0);
    return Math.abs(off) <= ROUNDING * timesOf(others);
  };
  return cells.every(isMean) && cells.some(({ value }) => !Number.isInteger(value));
}
