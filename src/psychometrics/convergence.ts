// Rank-normalised split R-hat, bulk ESS and tail ESS, as in Vehtari, Gelman, Simpson, Carpenter
// and Bürkner (2021) and the R package posterior.
import { normalQuantile } from './normal-quantile.js';
import { Sorter } from './sorter.js';

/** A variance this small is rounding error. */
const STILL = 1e-9;

export interface Convergence {
  rhat: number;
  bulkEss: number;
  tailEss: number;
}

/** Judges one parameter after another, reusing its buffers. Chains have one even length. */
export class ConvergenceCheck {
  /** The draws last judged, in ascending order. */
  readonly sorted: Float32Array;
  private readonly sorter: Sorter;
  private readonly halves: number;
  private readonly length: number;
  /** The normal score of each whole and half rank; ties share the mean of their ranks. */
  private readonly scores: Float64Array;
  private readonly series: Float64Array;
  private readonly distances: Float64Array;
  private readonly byDistance: Int32Array;
  private readonly marks: Uint8Array;

  constructor(
    chains: number,
    private readonly count: number,
  ) {
    this.halves = 2 * chains;
    this.length = count / this.halves;
    this.sorter = new Sorter(count);
    this.sorted = this.sorter.sorted;
    this.scores = Float64Array.from({ length: 2 * count - 1 }, (_, twiceRank) =>
      normalQuantile((twiceRank / 2 + 5 / 8) / (count + 1 / 4)),
    );
    this.series = new Float64Array(count);
    this.distances = new Float64Array(count);
    this.byDistance = new Int32Array(count);
    this.marks = new Uint8Array(count + this.length);
  }

  /** `draws` holds chain after chain. Draws that never move have not converged. */
  judge(draws: Float32Array): Convergence {
    const order = this.sorter.sort(draws);
    this.distances.set(this.sorted);
    this.normalise(order);
    const bulk = this.centre();
    const bulkEss = this.ess(bulk, (lag) => this.laggedProducts(lag));
    this.fold(order);
    this.normalise(this.byDistance);
    const rhat = Math.max(rhatOf(bulk), rhatOf(this.centre()));
    const tailEss = Math.min(this.quantileEss(order, 0.05), this.quantileEss(order, 0.95));
    return { rhat, bulkEss, tailEss };
  }

  /** Fills `series` with normal scores, given ascending `distances` and the draw of each. */
  private normalise(order: Int32Array): void {
    const { distances, series, scores, count } = this;
    for (let first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && distances[last + 1] === distances[first]) last++;
      for (let rank = first; rank <= last; rank++) series[order[rank]!] = scores[first + last]!;
    }
  }

  /** Orders the draws by distance from the median, by merging outwards from it. */
  private fold(order: Int32Array): void {
    const { sorted, distances, byDistance, count } = this;
    let above = count / 2;
    let below = above - 1;
    const median = (sorted[below]! + sorted[above]!) / 2;
    for (let rank = 0; rank < count; rank++) {
      const down = below >= 0 ? median - sorted[below]! : Infinity;
      const up = above < count ? sorted[above]! - median : Infinity;
      // Arithmetic in place of a branch that the processor could never predict.
      const goesUp = +(up < down);
      const next = below + goesUp * (above - below);
      distances[rank] = Math.abs(sorted[next]! - median);
      byDistance[rank] = order[next]!;
      above += goesUp;
      below -= 1 - goesUp;
    }
  }

  /** The ESS of being at or below a quantile. Only the few draws on its rarer side are visited. */
  private quantileEss(order: Int32Array, probability: number): number {
    const { sorted, marks, count, length, halves } = this;
    let within = Math.floor((count - 1) * probability);
    const bound = sorted[within]!;
    while (within < count && sorted[within] === bound) within++;
    const rare = probability < 0.5 ? order.subarray(0, within) : order.subarray(within);
    const means = new Float64Array(halves);
    marks.fill(0);
    for (let at = 0; at < rare.length; at++) {
      marks[rare[at]!] = 1;
      means[Math.floor(rare[at]! / length)]! += 1 / length;
    }
    const products = (lag: number): number => {
      let sum = 0;
      for (let at = 0; at < rare.length; at++) {
        if (marks[rare[at]! + lag] && (rare[at]! % length) + lag < length) sum++;
      }
      for (let half = 0; half < halves; half++) {
        let ends = 0;
        for (let at = 0; at < lag; at++) {
          ends += marks[half * length + at]! + marks[(half + 1) * length - 1 - at]!;
        }
        sum += means[half]! * (ends - (length + lag) * means[half]!);
      }
      return sum;
    };
    return this.ess(this.variances(means, products(0)), products);
  }

  /** Takes each half chain's mean out of `series`. */
  private centre(): Variances {
    const { series, halves, length } = this;
    const means = new Float64Array(halves);
    let squares = 0;
    for (let half = 0; half < halves; half++) {
      const end = (half + 1) * length;
      let sum = 0;
      for (let at = end - length; at < end; at++) sum += series[at]!;
      const mean = (means[half] = sum / length);
      for (let at = end - length; at < end; at++) {
        const centred = series[at]! - mean;
        series[at] = centred;
        squares += centred * centred;
      }
    }
    return this.variances(means, squares);
  }

  private variances(means: Float64Array, squares: number): Variances {
    const { halves, length, count } = this;
    const grand = means.reduce((sum, mean) => sum + mean) / halves;
    const between = means.reduce((sum, mean) => sum + (mean - grand) ** 2, 0) / (halves - 1);
    return { within: squares / halves / (length - 1), total: squares / count + between };
  }

  private laggedProducts(lag: number): number {
    const { series, length, count } = this;
    let sum = 0;
    for (let end = length; end <= count; end += length) {
      for (let at = end - length + lag; at < end; at++) sum += series[at]! * series[at - lag]!;
    }
    return sum;
  }

  /** Geyer's initial monotone sequence. It ends within a few lags, so an FFT would be slower. */
  private ess({ within, total }: Variances, products: (lag: number) => number): number {
    if (!(within > STILL)) return 0;
    const { length, count } = this;
    const correlation = (lag: number): number =>
      lag === 0 ? 1 : 1 - (within - products(lag) / count) / total;
    let time = -1;
    let ceiling = Infinity;
    for (let lag = 0; ; lag += 2) {
      const even = correlation(lag);
      const pair = even + correlation(lag + 1);
      if (pair <= 0 || lag >= length - 5) {
        return count / Math.max(time + Math.max(even, 0), 1 / Math.log10(count));
      }
      ceiling = Math.min(ceiling, pair);
      time += 2 * ceiling;
    }
  }
}

interface Variances {
  within: number;
  total: number;
}

function rhatOf({ within, total }: Variances): number {
  return within > STILL ? Math.sqrt(total / within) : Number.MAX_VALUE;
}
