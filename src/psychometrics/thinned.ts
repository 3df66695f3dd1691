import { levelsFrom, type Curve } from './curve.js';
import type { Draws, Fit } from './fit.js';

/** Enough draws for the intervals of derived figures, and few enough to be cheap for every quiz. */
export const THINNED = 200;

/** Evenly spaced draws of one item or student, at the same places for every parameter. */
export function thinned(
  draws: Draws,
  name: 'a' | 'b' | 'steps' | 'theta',
  index: number,
): Float32Array {
  const kept = new Float32Array(THINNED);
  const all = draws[name];
  const count = name === 'theta' ? draws.count / draws.thetaEvery : draws.count;
  for (let draw = 0; draw < THINNED; draw++) {
    kept[draw] = all[index * count + Math.floor((draw * count) / THINNED)]!;
  }
  return kept;
}

export interface ItemDraws {
  a: Float32Array;
  b: Float32Array;
}

export function itemDraws(draws: Draws, item: number): ItemDraws {
  return { a: thinned(draws, 'a', item), b: thinned(draws, 'b', item) };
}

/** An item's whole curve in each of those draws. */
export function curveDraws({ items, draws }: Fit, item: number): Curve[] {
  const { a, b } = itemDraws(draws, item);
  const steps = items[item]!.steps?.map(({ credit }, step) => ({
    credit,
    values: thinned(draws, 'steps', draws.firstStep[item]! + step),
  }));
  const curves: Curve[] = [];
  for (let draw = 0; draw < THINNED; draw++) {
    const drawn = steps?.map(({ credit, values }) => ({ credit, median: values[draw]! }));
    curves.push({ a: a[draw]!, b: b[draw]!, levels: drawn && levelsFrom(a[draw]!, drawn) });
  }
  return curves;
}
