// The generalised partial credit model (Muraki, 1992), of which the 2PL is the case of two levels.
import { logistic, mean, sum } from './arithmetic.js';
import type { ItemEstimate } from './fit.js';

/** Finer marks, such as an essay's, are rounded to fifths: a class cannot fill more levels. */
export const MOST_STEPS = 5;

export interface ItemParameters {
  a: number;
  b: number;
}

/** Level `k` has the log odds `k a (θ - b) + bias` over no marks. The first and last have no bias. */
export interface Level {
  credit: number;
  bias: number;
}

export interface Curve extends ItemParameters {
  /** Absent for an item that is right or wrong. */
  levels?: Level[];
}

export const RIGHT_OR_WRONG: Level[] = [
  { credit: 0, bias: 0 },
  { credit: 1, bias: 0 },
];

/** The levels of an item on which these shares of the marks were earned, from 0 to 1. */
export function levelsAmong(credits: Iterable<number>): Level[] {
  const roundedTo = (parts: number): number[] => [
    ...new Set([0, 1, ...credits].map((credit) => Math.round(credit * parts) / parts)),
  ];
  const exact = roundedTo(100);
  return (exact.length > MOST_STEPS + 1 ? roundedTo(MOST_STEPS) : exact)
    .sort((one, other) => one - other)
    .map((credit) => ({ credit, bias: 0 }));
}

/** The nearest level. */
export function levelOf(credit: number, levels: Level[] = RIGHT_OR_WRONG): number {
  let level = 0;
  while (
    level + 1 < levels.length &&
    2 * credit > levels[level]!.credit + levels[level + 1]!.credit
  )
    level++;
  return level;
}

/** From an item's steps, each with its share of the marks. */
export function levelsFrom(a: number, steps: { credit: number; median: number }[]): Level[] {
  const centre = mean(steps.map(({ median }) => median));
  let bias = 0;
  const above = steps.map(({ credit, median }) => ({
    credit,
    bias: (bias -= a * (median - centre)),
  }));
  return [{ credit: 0, bias: 0 }, ...above];
}

export function mediansOf({ a, b, steps }: ItemEstimate): Curve {
  return { a: a.median, b: b.median, ...(steps && { levels: levelsFrom(a.median, steps) }) };
}

/** Of each level. */
export function chancesAt({ a, b, levels = RIGHT_OR_WRONG }: Curve, theta: number): number[] {
  const logOdds = levels.map(({ bias }, level) => level * a * (theta - b) + bias);
  const most = Math.max(...logOdds);
  const odds = logOdds.map((value) => Math.exp(value - most));
  const total = sum(odds);
  return odds.map((value) => value / total);
}

export interface Expected {
  mean: number;
  variance: number;
}

/** The share of the marks that an ability earns or, with `of`, the level that it reaches. */
export function expectedAt(
  curve: Curve,
  theta: number,
  of: 'credit' | 'level' = 'credit',
): Expected {
  const { a, b, levels } = curve;
  if (!levels) {
    const chance = logistic(a * (theta - b));
    return { mean: chance, variance: chance * (1 - chance) };
  }
  let [total, squares] = [0, 0];
  chancesAt(curve, theta).forEach((chance, level) => {
    const value = of === 'level' ? level : levels[level]!.credit;
    total += chance * value;
    squares += chance * value * value;
  });
  return { mean: total, variance: Math.max(0, squares - total * total) };
}

export const informationAt = (curve: Curve, theta: number): number =>
  curve.a * curve.a * expectedAt(curve, theta, 'level').variance;
