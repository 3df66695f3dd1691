// What a student's answers say of their ability, overall and on each objective. It is a joint
// normal, matched in mean and variance after each answer (assumed-density filtering).

/** A question's 2PL curve. `doubt` is the standard error of `b`. */
export interface Curve {
  a: number;
  b: number;
  doubt: number;
}

type Interval = { median: number; low: number; high: number };

/** What classroom questions are like, for one that has not been calibrated. */
const USUAL = { a: 1.1, b: -0.45, doubt: 0.8 };
/** Ratings run from 1 to 10. They are a rough guide, so they move the difficulty only part way. */
const RATING = { middle: 5.5, step: 0.25, doubt: 0.7 };

export function curveOf(
  parameters: { a: Interval; b: Interval } | null | undefined,
  rating: number | null,
): Curve {
  if (parameters) {
    const { a, b } = parameters;
    return { a: a.median, b: b.median, doubt: (b.high - b.low) / 3.92 };
  }
  if (rating === null) return USUAL;
  return { a: USUAL.a, b: USUAL.b + RATING.step * (rating - RATING.middle), doubt: RATING.doubt };
}

/** The slope that is left once ability less difficulty is known only to within this variance. */
export const slopeOf = ({ a, doubt }: Curve, variance = 0): number =>
  a / Math.sqrt(1 + (Math.PI / 8) * a * a * (variance + doubt * doubt));

/** Variances: of ability in a class, and of one objective about a student's own ability. */
const BETWEEN_STUDENTS = 1;
const BETWEEN_OBJECTIVES = 0.25;
/** Students learn and forget, so old answers count for less. This variance is added each day. */
const DRIFT = 0.005;
const LONGEST_DRIFT_DAYS = 60;
const DAY_MS = 24 * 3600_000;

const GRID = Array.from({ length: 17 }, (_, at) => (at - 8) / 2);
const WEIGHTS = GRID.map((z) => Math.exp(-(z * z) / 2));

/** Objectives are numbered from 1. This stands for ability overall, and for no objective. */
export const OVERALL = 0;

export class Ability {
  private readonly size: number;
  private readonly means: Float64Array;
  private readonly covariances: Float64Array;
  private lastAt = Infinity;

  constructor(objectives: number) {
    this.size = objectives + 1;
    this.means = new Float64Array(this.size);
    this.covariances = new Float64Array(this.size ** 2);
    this.widen(BETWEEN_STUDENTS, BETWEEN_OBJECTIVES);
  }

  mean(objective: number): number {
    return this.means[objective]!;
  }

  variance(objective: number): number {
    return this.covariances[objective * (this.size + 1)]!;
  }

  /** The chance of a right answer, allowing for all that is not known. */
  chance(objective: number, curve: Curve): number {
    const slope = slopeOf(curve, this.variance(objective));
    return 1 / (1 + Math.exp(-slope * (this.mean(objective) - curve.b)));
  }

  /** Takes in one answer. Answers come in order of time, and `credit` runs from 0 to 1. */
  learn(objective: number, curve: Curve, credit: number, at: number): void {
    const days = Math.min((at - this.lastAt) / DAY_MS, LONGEST_DRIFT_DAYS);
    if (days > 0) this.widen(DRIFT * days, DRIFT * days);
    this.lastAt = at;

    const { size, means, covariances } = this;
    const variance = this.variance(objective);
    const [sd, slope] = [Math.sqrt(variance), slopeOf(curve)];
    let [total, first, second] = [0, 0, 0];
    GRID.forEach((z, point) => {
      const logOdds = slope * (this.mean(objective) + sd * z - curve.b);
      const weight = WEIGHTS[point]! * Math.exp(credit * logOdds - Math.log1p(Math.exp(logOdds)));
      total += weight;
      first += weight * z;
      second += weight * z * z;
    });
    // Only a curve that is all but a step can leave nothing on the grid.
    if (!(total > 0)) return;
    const shift = first / total;
    const shrink = (1 - Math.max(second / total - shift * shift, 0.1)) / variance;
    const shared = covariances.slice(objective * size, (objective + 1) * size);
    for (let row = 0; row < size; row++) {
      means[row]! += (shared[row]! * shift) / sd;
      for (let column = 0; column < size; column++)
        covariances[row * size + column]! -= shared[row]! * shared[column]! * shrink;
    }
  }

  private widen(together: number, apart: number): void {
    const { size, covariances } = this;
    for (let at = 0; at < covariances.length; at++) covariances[at]! += together;
    for (let row = 1; row < size; row++) covariances[row * (size + 1)]! += apart;
  }
}
