import type { Rows } from './model.js';

export const LANES = 4;
/** What one student did on one item. 0 means that it was not shown. */
export const WRONG = 1;
export const RIGHT = 2;

/**
 * Right-or-wrong responses, four items to a row. An entry is `student << 8`, with two bits for each
 * item. Items mostly share their students, so the processor can take four answers at once.
 */
export interface Quads extends Rows {
  /** In lanes, row after row. The last row may have fewer. */
  items: Int32Array;
}

export function inQuads({ starts, entries }: Rows, chosen: Int32Array): Quads {
  const count = (item: number): number => starts[item + 1]! - starts[item]!;
  const firstStudent = (item: number): number => (entries[starts[item]!] ?? 0) >> 3;
  const items = chosen.toSorted(
    (left, right) => firstStudent(left) - firstStudent(right) || count(left) - count(right),
  );
  const merged = new Int32Array(entries.length);
  const rowStarts = new Int32Array(Math.ceil(items.length / LANES) + 1);
  let filled = 0;
  for (let row = 0; row < rowStarts.length - 1; row++) {
    const outcomes = new Map<number, number>();
    items.subarray(LANES * row, LANES * (row + 1)).forEach((item, lane) => {
      for (const entry of entries.subarray(starts[item], starts[item + 1])) {
        const student = entry >> 3;
        const outcome = (WRONG + (entry & 1)) << (2 * lane);
        const others = outcomes.get(student) ?? 0;
        // A student can meet one item in two quizzes, and the second answer takes another entry.
        const isRepeat = (others & (3 << (2 * lane))) !== 0;
        if (isRepeat) merged[filled++] = (student << 8) | outcome;
        else outcomes.set(student, others | outcome);
      }
    });
    for (const [student, outcome] of outcomes) merged[filled++] = (student << 8) | outcome;
    rowStarts[row + 1] = filled;
  }
  return { items, starts: rowStarts, entries: merged.subarray(0, filled) };
}
