import {
  levelOf,
  levelsAmong,
  mediansOf,
  RIGHT_OR_WRONG,
  type Curve,
  type Level,
} from '../curve.js';
import { HYPERPARAMETERS, type Fit, type ItemEstimate, type Responses } from '../fit.js';
import { inQuads, type Quads } from './quads.js';

/** Entries in rows: row `r` is `entries[starts[r]]` up to `entries[starts[r + 1]]`. */
export interface Rows {
  starts: Int32Array;
  entries: Int32Array;
}

/** What an earlier joint fit settled. Each is held at its median and reported as given. */
export interface Given {
  hyper: Fit['hyper'];
  /** By item index. */
  anchors?: ReadonlyMap<number, ItemEstimate>;
}

/** The responses laid out for sampling, in memory that every thread shares. */
export interface Model {
  studentCount: number;
  itemCount: number;
  /** Each item's responses, as `8 * student + level`. */
  byItem: Rows;
  /** Each student's, as `8 * item + level`. Only where a fit is small enough to move them singly. */
  byStudent: Rows | null;
  /** The items that are right or wrong. */
  quads: Quads;
  /** The items with more than two levels, and those of them that are not anchored. */
  gradedItems: Int32Array;
  freeGradedItems: Int32Array;
  /** An item's middle levels have the biases from `firstBias[item]` up to `firstBias[item + 1]`. */
  firstBias: Int32Array;
  /** The shares of the marks at each graded item's steps. */
  credits: Map<number, number[]>;
  /** The items that are not anchored. */
  freeItems: Int32Array;
  anchors: (Curve & { item: number })[];
  /** In the order of `HYPERPARAMETERS`; null when they are to be estimated. */
  fixedHyper: number[] | null;
  /** The groups that responses link together and that no anchor ties down, a row each. */
  groupStudents: Rows;
  groupItems: Rows;
}

/** With more than this, the hyperparameters keep every item from becoming a step. */
const FEW_RESPONSES = 2000;

export function buildModel(responses: Responses, given: Given | undefined): Model {
  const anchors = given?.anchors ?? new Map<number, ItemEstimate>();
  const { studentCount, itemCount, student, item, correct, credit = correct } = responses;
  const { groupOf, groupCount } = floatingGroups(responses, [...anchors.keys()]);
  const levels = levelsOfItems(responses, anchors);
  const levelAt = (at: number): number => levelOf(credit[at]!, levels[item[at]!]);
  const byItem = toRows(itemCount, item, (at) => 8 * student[at]! + levelAt(at));
  const isGraded = (index: number): boolean => levels[index]!.length > 2;
  const gradedItems = indices(itemCount).filter(isGraded);
  const firstBias = new Int32Array(itemCount + 1);
  levels.forEach(({ length }, index) => (firstBias[index + 1] = firstBias[index]! + length - 2));
  return {
    studentCount,
    itemCount,
    byItem: shared(byItem),
    byStudent:
      item.length < FEW_RESPONSES && !given
        ? toRows(studentCount, student, (at) => 8 * item[at]! + levelAt(at))
        : null,
    quads: shared(
      inQuads(
        byItem,
        indices(itemCount).filter((index) => !isGraded(index)),
      ),
    ),
    gradedItems,
    freeGradedItems: gradedItems.filter((index) => !anchors.has(index)),
    firstBias,
    credits: new Map(
      Array.from(gradedItems, (index) => [index, levels[index]!.slice(1).map((one) => one.credit)]),
    ),
    freeItems: indices(itemCount).filter((index) => !anchors.has(index)),
    anchors: [...anchors].map(([index, estimate]) => ({ item: index, ...mediansOf(estimate) })),
    fixedHyper: given ? HYPERPARAMETERS.map((name) => given.hyper[name].median) : null,
    groupStudents: toRows(groupCount, groupOf.subarray(0, studentCount), (at) => at),
    groupItems: toRows(groupCount, groupOf.subarray(studentCount), (at) => at),
  };
}

/** An anchor keeps the levels that it was fitted with, whatever marks are given now. */
function levelsOfItems(
  { itemCount, item, credit }: Responses,
  anchors: ReadonlyMap<number, ItemEstimate>,
): Level[][] {
  const partMarks = new Map<number, Set<number>>();
  credit?.forEach((share, at) => {
    if (share % 1 > 0)
      partMarks.set(item[at]!, (partMarks.get(item[at]!) ?? new Set<number>()).add(share));
  });
  return Array.from({ length: itemCount }, (_, index) => {
    const [anchor, seen] = [anchors.get(index), partMarks.get(index)];
    return (anchor ? mediansOf(anchor).levels : seen && levelsAmong(seen)) ?? RIGHT_OR_WRONG;
  });
}

export function indices(length: number): Int32Array {
  return new Int32Array(length).map((_, index) => index);
}

/** Leaves out whatever has row -1. Rows are sorted, so the order of the input changes nothing. */
export function toRows(rowCount: number, rowOf: Int32Array, entryAt: (at: number) => number): Rows {
  const starts = new Int32Array(rowCount + 1);
  for (const row of rowOf) if (row >= 0) starts[row + 1]!++;
  for (let row = 0; row < rowCount; row++) starts[row + 1]! += starts[row]!;
  const entries = new Int32Array(starts[rowCount]!);
  const next = starts.slice();
  rowOf.forEach((row, at) => {
    if (row >= 0) entries[next[row]!++] = entryAt(at);
  });
  for (let row = 0; row < rowCount; row++) entries.subarray(starts[row], starts[row + 1]).sort();
  return { starts, entries };
}

function shared<R extends Rows>(rows: R): R {
  const entries = new Int32Array(new SharedArrayBuffer(rows.entries.byteLength));
  entries.set(rows.entries);
  return { ...rows, entries };
}

/** Union-find over students, then items. A group that holds an anchor is numbered -1. */
function floatingGroups(
  { studentCount, itemCount, student, item }: Responses,
  anchored: number[],
): { groupOf: Int32Array; groupCount: number } {
  const parent = indices(studentCount + itemCount);
  const rootOf = (node: number): number => {
    while (parent[node] !== node) node = parent[node] = parent[parent[node]!]!;
    return node;
  };
  student.forEach((who, at) => {
    const [left, right] = [rootOf(who), rootOf(studentCount + item[at]!)];
    parent[Math.max(left, right)] = Math.min(left, right);
  });
  const numbers = new Map(anchored.map((index) => [rootOf(studentCount + index), -1]));
  let groupCount = 0;
  const groupOf = parent.map((_, node) => {
    const root = rootOf(node);
    if (!numbers.has(root)) numbers.set(root, groupCount++);
    return numbers.get(root)!;
  });
  return { groupOf, groupCount };
}
