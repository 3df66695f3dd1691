import { range } from '../arithmetic.js';
import { expectedAt, mediansOf, type Curve } from '../curve.js';
import type { ItemEstimate } from '../fit.js';
import { normalQuantile } from '../normal-quantile.js';

const NODES = 25;

export interface Candidate extends Curve {
  item: number;
  concept: string;
}

/** An item as a quiz uses it. */
export interface Used extends Curve {
  points?: number;
  /** The share of students who draw it. */
  exposure?: number;
}

/** The abilities that an exam must tell apart. */
export interface Audience {
  mean: number;
  sd: number;
}

/** Sharper than this, a multiple-choice item is a fluke of its sample. */
const MOST_DISCRIMINATION = 2.5;
/** A median further than this above its interval's lower end rests on few answers. */
const MOST_OVER_LOW = 1.5;

/**
 * Parameters to plan a quiz by. Picking the best of many items also picks the luckiest, and a small
 * class can give one a discrimination that would promise a reliable quiz of a single question.
 */
export function cautious(estimate: ItemEstimate): Curve {
  const { median, low } = estimate.a;
  return { ...mediansOf(estimate), a: Math.min(median, MOST_OVER_LOW * low, MOST_DISCRIMINATION) };
}

/** At each ability of the audience, a score's expected value and its error variance. */
type Profile = { expected: number; error: number }[];

const NO_ITEMS: Profile = range(NODES).map(() => ({ expected: 0, error: 0 }));

function curvesOf(items: Used[], audience: Audience): Profile[] {
  const thetas = range(NODES).map(
    (node) => audience.mean + audience.sd * normalQuantile((node + 0.5) / NODES),
  );
  return items.map(({ points = 1, exposure = 1, ...item }) =>
    thetas
      .map((theta) => expectedAt(item, theta))
      .map((share) => ({
        expected: exposure * points * share.mean,
        error: exposure * points * points * share.variance,
      })),
  );
}

const added = (total: Profile, curve: Profile): Profile =>
  total.map(({ expected, error }, node) => ({
    expected: expected + curve[node]!.expected,
    error: error + curve[node]!.error,
  }));

/**
 * How much the number right says about ability: the share of its variance that is not error.
 * A search asks this of thousands of sums, so it is given their two parts and builds nothing.
 */
function reliabilityOf(total: Profile, more = NO_ITEMS): number {
  let [centre, signal, error] = [0, 0, 0];
  for (let node = 0; node < NODES; node++) {
    centre += total[node]!.expected + more[node]!.expected;
    error += total[node]!.error + more[node]!.error;
  }
  for (let node = 0; node < NODES; node++)
    signal += (total[node]!.expected + more[node]!.expected - centre / NODES) ** 2;
  return signal === 0 ? 0 : signal / (signal + error);
}

/** Of the number-right score, which is what students get and the report's headline measures. */
export function predictedReliability(items: Used[], audience: Audience): number {
  return reliabilityOf(curvesOf(items, audience).reduce(added, NO_ITEMS));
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
  let total = NO_ITEMS;
  while (chosen.size < Math.min(length, candidates.length)) {
    const mustCover = uncovered.size >= length - chosen.size;
    const gains = candidates.map(({ concept }, at) =>
      chosen.has(at) || (mustCover && !uncovered.has(concept))
        ? -1
        : reliabilityOf(total, curves[at]),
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
