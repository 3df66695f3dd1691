// Rank-normalised split R-hat, bulk ESS and tail ESS, as in Vehtari, Gelman, Simpson, Carpenter
// and Bürkner (2021) and the R package posterior.
import { normalQuantile } from './normal-quantile.js';
import { Sorter } from './sorter.js';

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
  }

  /** `draws` holds chain after chain. Draws that never move have not converged. */
  judge(draws: Float32Array): Convergence {
    const order = this.sorter.sort(draws);
    this.distances.set(this.sorted);
    this.normalise(order);
    const bulk = this.centre();
    const bulkEss = this.ess(bulk);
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

  private quantileEss(order: Int32Array, probability: number): number {
    const { sorted, series, count } = this;
    const bound = sorted[Math.floor((count - 1) * probability)]!;
    let within = Math.floor((count - 1) * probability);
    while (within < count && sorted[within] === bound) within++;
    // An indicator and its complement have one ESS, so only the rarer side is marked.
    const [from, to] = probability < 0.5 ? [0, within] : [within, count];
    series.fill(0);
    for (let rank = from; rank < to; rank++) series[order[rank]!] = 1;
    return this.ess(this.centre());
  }

  /** Takes each half chain's mean out of `series`. */
  private centre(): Variances {
    const { series, halves, length } = this;
    let sumOfMeans = 0;
    let squaresOfMeans = 0;
    let squares = 0;
    for (let start = 0; start < series.length; start += length) {
      let sum = 0;
      for (let at = start; at < start + length; at++) sum += series[at]!;
      const mean = sum / length;
      for (let at = start; at < start + length; at++) {
        const centred = series[at]! - mean;
        series[at] = centred;
        squares += centred * centred;
      }
      sumOfMeans += mean;
      squaresOfMeans += mean * mean;
    }
    const between = (squaresOfMeans - sumOfMeans ** 2 / halves) / (halves - 1);
    return { within: squares / halves / (length - 1), total: squares / this.count + between };
  }

  /** Geyer's initial monotone sequence. It ends within a few lags, so an FFT would be slower. */
  private ess({ within, total }: Variances): number {
    if (!(within > 1e-12)) return 0;
    const { series, length, count } = this;
    let time = -1;
    let ceiling = Infinity;
    for (let lag = 0; ; lag += 2) {
      let atLag = 0;
      let atNextLag = 0;
      for (let start = 0; start < count; start += length) {
        const last = start + length - lag - 1;
        for (let at = start; at < last; at++) {
          atLag += series[at]! * series[at + lag]!;
          atNextLag += series[at]! * series[at + lag + 1]!;
        }
        atLag += series[last]! * series[last + lag]!;
      }
      const even = lag === 0 ? 1 : 1 - (within - atLag / count) / total;
      const pair = even + 1 - (within - atNextLag / count) / total;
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
  return within > 1e-12 ? Math.sqrt(total / within) : Number.MAX_VALUE;
}
