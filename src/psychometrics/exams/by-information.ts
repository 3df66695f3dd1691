import { mean, range } from '../arithmetic.js';
import { conditionalReliability, itemInformation, type ItemParameters } from '../information.js';
import { normalQuantile } from '../normal-quantile.js';

const NODES = 25;

export interface Candidate extends ItemParameters {
  item: number;
  concept: string;
}

/** The abilities that an exam must tell apart. */
export interface Audience {
  mean: number;
  sd: number;
}

function curvesOf(items: ItemParameters[], audience: Audience): number[][] {
  const thetas = range(NODES).map(
    (node) => audience.mean + audience.sd * normalQuantile((node + 0.5) / NODES),
  );
  return items.map(({ a, b }) => thetas.map((theta) => itemInformation(a, b, theta)));
}

const added = (total: number[], curve: number[]): number[] =>
  total.map((information, node) => information + curve[node]!);

const averageReliability = (curve: number[]): number => mean(curve.map(conditionalReliability));

/** Conditional reliability, averaged over the audience. */
export function predictedReliability(items: ItemParameters[], audience: Audience): number {
  return averageReliability(curvesOf(items, audience).reduce(added, Array<number>(NODES).fill(0)));
}

/**
 * Adds the item that raises predicted reliability most, until there are `length`. A concept is
 * repeated only while enough places remain for every concept not yet covered.
 */
export function selectByInformation(
  candidates: Candidate[],
  audience: Audience,
  length: number,
): Candidate[] {
  const curves = curvesOf(candidates, audience);
  const uncovered = new Set(candidates.map(({ concept }) => concept));
  const chosen = new Set<number>();
  let total = Array<number>(NODES).fill(0);
  while (chosen.size < Math.min(length, candidates.length)) {
    const mustCover = uncovered.size >= length - chosen.size;
    const gains = candidates.map(({ concept }, at) =>
      chosen.has(at) || (mustCover && !uncovered.has(concept))
        ? -1
        : averageReliability(added(total, curves[at]!)),
    );
    const best = gains.reduce((top, gain, at) => (gain > gains[top]! ? at : top), 0);
    chosen.add(best);
    uncovered.delete(candidates[best]!.concept);
    total = added(total, curves[best]!);
  }
  return [...chosen].map((at) => candidates[at]!);
}

/**
 * The fewest items whose predicted reliability reaches the target, or the best `most` of them.
 * Every concept is covered if `most` allows that.
 */
export function shortestReaching(
  candidates: Candidate[],
  audience: Audience,
  target: number,
  most: number,
): Candidate[] {
  const concepts = new Set(candidates.map(({ concept }) => concept)).size;
  for (let length = concepts <= most ? concepts : 1; ; length++) {
    const chosen = selectByInformation(candidates, audience, length);
    const isLast = length >= Math.min(most, candidates.length);
    if (isLast || predictedReliability(chosen, audience) >= target) return chosen;
  }
}
