import { estimateFrom, range } from './arithmetic.js';
import { informationAt, mediansOf } from './curve.js';
import type { Fit } from './fit.js';
import type { Sheet } from './sheet.js';
import { curveDraws, THINNED } from './thinned.js';

export function conditionalReliability(information: number): number {
  return information / (1 + information);
}

export interface InformationPoint {
  theta: number;
  /** At the items' posterior medians. */
  information: number;
  reliability: number;
}

export interface TestInformation {
  /** `low` and `high` are the 95% interval of the information. */
  curve: (InformationPoint & { low: number; high: number })[];
  peak: InformationPoint;
}

const steps = (centre: number, step: number, eachSide: number): number[] =>
  range(2 * eachSide + 1).map((at) => centre + (at - eachSide) * step);

export const CURVE_THETAS = steps(0, 0.25, 12);

/** Where students draw from a pool, each item counts by the share of them who were shown it. */
export function testInformation({ students, columns }: Sheet, fit: Fit): TestInformation {
  const items = columns.map(({ item, rows }) => ({
    medians: mediansOf(fit.items[item]!),
    draws: curveDraws(fit, item),
    exposure: rows.length / students.length,
  }));
  const pointAt = (theta: number): InformationPoint => {
    let information = 0;
    for (const { medians, exposure } of items)
      information += exposure * informationAt(medians, theta);
    return { theta, information, reliability: conditionalReliability(information) };
  };
  const highest = (thetas: number[]): InformationPoint =>
    thetas.map(pointAt).reduce((best, at) => (at.information > best.information ? at : best));

  const curve = CURVE_THETAS.map((theta) => {
    const sums = new Float64Array(THINNED);
    for (const { draws, exposure } of items) {
      for (let draw = 0; draw < THINNED; draw++) {
        sums[draw]! += exposure * informationAt(draws[draw]!, theta);
      }
    }
    const { low, high } = estimateFrom(sums);
    return { ...pointAt(theta), low, high };
  });
  const roughPeak = highest(steps(0, 0.1, 60)).theta;
  return { curve, peak: highest(steps(roughPeak, 0.01, 10)) };
}
