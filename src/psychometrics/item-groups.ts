import { estimateFrom, mean, variance } from './arithmetic.js';
import type { ItemParameters } from './curve.js';
import type { Estimate } from './fit.js';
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

export interface GroupDifference extends Record<Parameter, Difference> {
  groups: [string, string];
  /** As the paper has it, with every item drawn toward one mean. `a` and `b` undo that pull. */
  pooled: Record<Parameter, Difference>;
}

type Parameter = keyof ItemDraws;

/** Each parameter on the scale of its normal prior. */
const ON_PRIOR_SCALE = { a: Math.log, b: (value: number): number => value };

/** Where the prior says more than this of a difference, undoing it would only magnify noise. */
const MOST_FROM_PRIOR = 0.8;

/** Draw by draw, sums over a group's items. */
class Sums {
  readonly values = new Float64Array(THINNED);
  readonly scaled = new Float64Array(THINNED);
  readonly scaledSquares = new Float64Array(THINNED);
}

/** Running totals for a group of items, so that no institution's draws are all held at once. */
export class ItemGroup {
  readonly medians: ItemParameters[] = [];
  private readonly sums = { a: new Sums(), b: new Sums() };

  constructor(readonly name: string) {}

  add(medians: ItemParameters, draws: ItemDraws): void {
    this.medians.push(medians);
    for (const name of ['a', 'b'] as const) {
      const { values, scaled, scaledSquares } = this.sums[name];
      for (let draw = 0; draw < THINNED; draw++) {
        const onScale = ON_PRIOR_SCALE[name](draws[name][draw]!);
        values[draw]! += draws[name][draw]!;
        scaled[draw]! += onScale;
        scaledSquares[draw]! += onScale * onScale;
      }
    }
  }

  summary(): GroupSummary {
    const bands = Object.fromEntries(BANDS.map(({ band }) => [band, 0])) as Record<Band, number>;
    for (const { a } of this.medians) bands[bandOf(a)]++;
    const items = this.medians.length;
    const meanOf = ({ values }: Sums): Estimate =>
      estimateFrom(values.map((total) => total / items));
    return { group: this.name, items, a: meanOf(this.sums.a), b: meanOf(this.sums.b), bands };
  }

  minus(other: ItemGroup): GroupDifference {
    const pooled = (name: Parameter): Difference => differenceOf(this.gaps(other, name, 'values'));
    // Dividing a normal posterior by its normal prior moves its centre out and widens it.
    const unpooled = (name: Parameter): Difference => {
      const fromData = 1 - this.priorShare(other, name);
      const { median } = pooled(name);
      const gaps = this.gaps(other, name, 'values');
      return differenceOf(
        gaps.map((gap) => median / fromData + (gap - median) / Math.sqrt(fromData)),
      );
    };
    const groups: [string, string] = [this.name, other.name];
    return {
      groups,
      a: unpooled('a'),
      b: unpooled('b'),
      pooled: { a: pooled('a'), b: pooled('b') },
    };
  }

  private gaps(other: ItemGroup, name: Parameter, field: keyof Sums): Float64Array {
    const theirs = other.sums[name][field];
    return this.sums[name][field].map(
      (mine, draw) => mine / this.medians.length - theirs[draw]! / other.medians.length,
    );
  }

  /**
   * One prior for all items implies that two large groups hardly differ. This is the share of the
   * posterior precision of their difference that comes from that belief.
   */
  private priorShare(other: ItemGroup, name: Parameter): number {
    const [mine, theirs] = [this.sums[name], other.sums[name]];
    const items = this.medians.length + other.medians.length;
    const spreads = mine.scaled.map((total, draw) => {
      const squares = mine.scaledSquares[draw]! + theirs.scaledSquares[draw]!;
      return (squares - (total + theirs.scaled[draw]!) ** 2 / items) / (items - 1);
    });
    const prior = mean(spreads) * (1 / this.medians.length + 1 / other.medians.length);
    return Math.min(MOST_FROM_PRIOR, variance(this.gaps(other, name, 'scaled')) / prior);
  }
}

function differenceOf(gaps: Float64Array): Difference {
  return { ...estimateFrom(gaps), probabilityPositive: mean(gaps.map((gap) => Number(gap > 0))) };
}
