import { estimateFrom, mean } from './arithmetic.js';
import type { Estimate } from './fit.js';
import type { ItemParameters } from './information.js';
import { THINNED, type ItemDraws } from './thinned.js';

/** Baker's (2001) names for discrimination, each with its upper limit. */
export const BANDS = [
  { band: 'very low', upTo: 0.35 },
  { band: 'low', upTo: 0.64 },
  { band: 'moderate', upTo: 1.34 },
  { band: 'high', upTo: 1.69 },
  { band: 'very high', upTo: Infinity },
] as const;

export type Band = (typeof BANDS)[number]['band'];

export function bandOf(discrimination: number): Band {
  return BANDS.find(({ upTo }) => discrimination <= upTo)!.band;
}

export interface GroupSummary {
  group: string;
  items: number;
  /** The posterior of the mean over its items. */
  a: Estimate;
  b: Estimate;
  /** How many items have their median discrimination in each band. */
  bands: Record<Band, number>;
}

/** The first group's mean less the second's. */
export interface Difference extends Estimate {
  probabilityPositive: number;
}

export interface GroupDifference {
  groups: [string, string];
  a: Difference;
  b: Difference;
}

/** Running totals for a group of items, so that no institution's draws are all held at once. */
export class ItemGroup {
  readonly medians: ItemParameters[] = [];
  private readonly sums = { a: new Float64Array(THINNED), b: new Float64Array(THINNED) };

  constructor(readonly name: string) {}

  add(medians: ItemParameters, draws: ItemDraws): void {
    this.medians.push(medians);
    for (let draw = 0; draw < THINNED; draw++) {
      this.sums.a[draw]! += draws.a[draw]!;
      this.sums.b[draw]! += draws.b[draw]!;
    }
  }

  summary(): GroupSummary {
    const bands = Object.fromEntries(BANDS.map(({ band }) => [band, 0])) as Record<Band, number>;
    for (const { a } of this.medians) bands[bandOf(a)]++;
    const [a, b] = [estimateFrom(this.means('a')), estimateFrom(this.means('b'))];
    return { group: this.name, items: this.medians.length, a, b, bands };
  }

  minus(other: ItemGroup): GroupDifference {
    const difference = (name: keyof ItemDraws): Difference => {
      const theirs = other.means(name);
      const gaps = this.means(name).map((mine, draw) => mine - theirs[draw]!);
      const probabilityPositive = mean(gaps.map((gap) => Number(gap > 0)));
      return { ...estimateFrom(gaps), probabilityPositive };
    };
    return { groups: [this.name, other.name], a: difference('a'), b: difference('b') };
  }

  private means(name: keyof ItemDraws): Float64Array {
    return this.sums[name].map((total) => total / this.medians.length);
  }
}
