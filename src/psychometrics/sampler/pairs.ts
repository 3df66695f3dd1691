import type { Rows } from './model.js';

/** What one student did on one item. 0 means that it was not shown. */
export const WRONG = 1;
export const RIGHT = 2;

/**
 * The responses again, two items to a row, as `student << 5 | second << 2 | first`. Items mostly
 * share their students, and reading an ability once for two of them nearly doubles the speed.
 */
export interface Pairs extends Rows {
  /** Two a row. An odd one out is paired with itself, unshown. */
  items: Int32Array;
}

export function pairItems({ starts, entries }: Rows, paired: Int32Array): Pairs {
  const count = (item: number): number => starts[item + 1]! - starts[item]!;
  const firstStudent = (item: number): number => (entries[starts[item]!] ?? 0) >> 3;
  const order = [...paired].sort(
    (left, right) => firstStudent(left) - firstStudent(right) || count(left) - count(right),
  );
  const items = Int32Array.from(order.length % 2 ? [...order, order.at(-1)!] : order);
  const merged = new Int32Array(entries.length);
  const rowStarts = new Int32Array(items.length / 2 + 1);
  let filled = 0;
  for (let row = 0; 2 * row < items.length; row++) {
    const [first, second] = [items[2 * row]!, items[2 * row + 1]!];
    const [firstEnd, secondEnd] = [starts[first + 1]!, starts[second + 1]!];
    let firstAt = starts[first]!;
    let secondAt = first === second ? secondEnd : starts[second]!;
    while (firstAt < firstEnd || secondAt < secondEnd) {
      const inFirst = firstAt < firstEnd ? entries[firstAt]! >> 3 : Infinity;
      const inSecond = secondAt < secondEnd ? entries[secondAt]! >> 3 : Infinity;
      const student = Math.min(inFirst, inSecond);
      const onFirst = inFirst === student ? WRONG + (entries[firstAt++]! & 1) : 0;
      const onSecond = inSecond === student ? WRONG + (entries[secondAt++]! & 1) : 0;
      merged[filled++] = (student << 5) | (onSecond << 2) | onFirst;
    }
    rowStarts[row + 1] = filled;
  }
  return { items, starts: rowStarts, entries: merged.subarray(0, filled) };
}
