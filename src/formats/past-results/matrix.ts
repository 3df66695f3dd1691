import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { toCsv } from '../csv.js';

const MOST_CELLS = 50_000_000;

/** One entry a response, in any order. Students and items are numbered from 0. */
interface Marks {
  studentCount: number;
  student: Int32Array;
  item: Int32Array;
  correct: Uint8Array;
}

const CELLS = ['NA', '0', '1'];

/**
 * The lines of a CSV with a row for each student: 1, 0, or NA where the item was not shown. Without
 * `students` the rows are numbered. Of two answers to one item, the earlier entry is written.
 */
export function matrixCsv(marks: Marks, items: string[], students?: string[]): Iterable<string> {
  const { studentCount, student, item, correct } = marks;
  if (studentCount * items.length > MOST_CELLS) {
    throw new Problem(
      'too-large',
      `A matrix of ${counted(studentCount, 'student')} by ${counted(items.length, 'item')} has over ${counted(MOST_CELLS, 'cell')}. Export one course at a time.`,
    );
  }
  const cells = new Uint8Array(studentCount * items.length);
  correct.forEach((mark, at) => (cells[student[at]! * items.length + item[at]!] ||= 1 + mark));
  const digits = String(studentCount).length;

  function* lines(): Generator<string> {
    // R reads past the mark, and Excel needs it for the accents in names.
    yield toCsv([['student', ...items]], { bom: students !== undefined });
    for (let row = 0; row < studentCount; row++) {
      const name = students?.[row] ?? `S${String(row + 1).padStart(digits, '0')}`;
      const own = cells.subarray(row * items.length, (row + 1) * items.length);
      yield `${toCsv([[name]], { bom: false }).trimEnd()},${Array.from(own, (cell) => CELLS[cell]).join()}\n`;
    }
  }
  return lines();
}
