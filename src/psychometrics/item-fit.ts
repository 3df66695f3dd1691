import { clamp, mean, range, sum } from './arithmetic.js';
import { expectedAt, levelOf, mediansOf, RIGHT_OR_WRONG, type Curve } from './curve.js';
import type { AbilityEstimate, Fit } from './fit.js';
import { creditsOf, type Column, type Sheet } from './sheet.js';

const STUDENTS_PER_GROUP = 10;
const MOST_GROUPS = 6;

/** Students of like ability, judged without this item, and the share of its marks that they got. */
export interface ObservedPoint {
  theta: number;
  students: number;
  observed: number;
  expected: number;
}

export interface ItemFit {
  points: ObservedPoint[];
  /** The root mean square gap between observed and expected shares. */
  rmsd: number;
  /** The points' chi-square as a standard normal value; null with too few students for a test. */
  z: number | null;
  /** The item's difficulty for these students alone, which drift is judged by. */
  local: LocalDifficulty;
}

export interface LocalDifficulty {
  b: number;
  se: number;
}

export function itemFit({ students }: Sheet, column: Column, fit: Fit): ItemFit {
  const [{ item, rows }, credits] = [column, creditsOf(column)];
  const parameters = mediansOf(fit.items[item]!);
  const answers = Array.from(rows, (row, at) =>
    predictWithout(credits[at]!, fit.abilities[students[row]!]!, parameters),
  ).sort((left, right) => left.theta - right.theta);
  const groups = splitAtGaps(answers);
  const points = groups.map(pointOf);
  const squaredGaps = points.map((at) => at.students * (at.observed - at.expected) ** 2);
  const chiSquare = sum(
    groups.map((group, at) => squaredGaps[at]! / Math.max(spreadIn(group), 0.01)),
  );
  const slope = Math.max(sum(answers.map((answer) => answer.slope)), 1e-6);
  const surplus = sum(answers.map(({ right, chance }) => right - chance));
  const noise = Math.max(sum(answers.map((answer) => answer.noise)), 1e-6);
  return {
    points,
    rmsd: Math.sqrt(sum(squaredGaps) / answers.length),
    z: points.length < 3 ? null : normalScore(chiSquare, points.length - 1),
    local: { b: parameters.b - surplus / slope, se: Math.sqrt(noise) / slope },
  };
}

interface Prediction {
  /** The share of the marks that was earned, and then expected, with its variance. */
  right: number;
  chance: number;
  noise: number;
  theta: number;
  /** How fast `chance` rises with ability. */
  slope: number;
}

/** Takes an answer back out of a student's ability, which would otherwise predict it too well. */
function predictWithout(credit: number, ability: AbilityEstimate, curve: Curve): Prediction {
  const { a, levels = RIGHT_OR_WRONG } = curve;
  const level = levelOf(credit, levels);
  // Averaging the curve over a normal ability flattens it by about this much, which is 0.346 a²
  // for the 2PL. It grows with the variance of the level at the curve's middle.
  const steepness = 4 * 0.346 * a * a * expectedAt(curve, curve.b, 'level').variance;
  const flattened = (spread: number): Curve => ({
    ...curve,
    a: a / Math.sqrt(1 + steepness * spread),
  });
  const withIt = flattened(ability.sd ** 2);
  const fitted = expectedAt(withIt, ability.mean, 'level');
  const spread = 1 / Math.max(1, ability.sd ** -2 - a * withIt.a * fitted.variance);
  const theta = ability.mean - spread * a * (level - fitted.mean);
  const without = flattened(spread);
  const { mean: chance, variance: noise } = expectedAt(without, theta);
  // Exact where the levels are evenly spaced.
  const slope = without.a * Math.sqrt(noise * expectedAt(without, theta, 'level').variance);
  return { right: levels[level]!.credit, theta, chance, noise, slope };
}

/** The variance of the marks of a group's students, taken as one. */
function spreadIn(group: Prediction[]): number {
  const squares = mean(group.map(({ chance, noise }) => chance * chance + noise));
  return squares - mean(group.map(({ chance }) => chance)) ** 2;
}

/**
 * Groups of about equal size. On a short quiz abilities come in clumps, inside which the order
 * can follow the very answer being judged, so each cut moves to the widest gap near it.
 */
function splitAtGaps(sorted: Prediction[]): Prediction[][] {
  const count = clamp(Math.floor(sorted.length / STUDENTS_PER_GROUP), 1, MOST_GROUPS);
  const size = sorted.length / count;
  const gapAt = (at: number): number => sorted[at]!.theta - sorted[at - 1]!.theta;
  const cuts = range(count - 1).map((cut) =>
    range(Math.floor(size / 2))
      .map((offset) => Math.ceil((cut + 0.75) * size) + offset)
      .reduce((widest, at) => (gapAt(at) > gapAt(widest) ? at : widest)),
  );
  return [0, ...cuts].map((start, at) => sorted.slice(start, cuts[at]));
}

function pointOf(group: Prediction[]): ObservedPoint {
  const average = (field: keyof Prediction): number =>
    sum(group.map((answer) => answer[field])) / group.length;
  return {
    theta: average('theta'),
    students: group.length,
    observed: average('right'),
    expected: average('chance'),
  };
}

/** Wilson and Hilferty's cube root transformation of a chi-square. */
function normalScore(chiSquare: number, degrees: number): number {
  const spread = 2 / (9 * degrees);
  return (Math.cbrt(chiSquare / degrees) - 1 + spread) / Math.sqrt(spread);
}
