// Between joint fits, new answers move an anchor by Bayes' rule. The last posterior is the prior,
// taken as normal in (log a, b), and each student's ability is integrated out on a grid. The
// biases of an item's levels of marks stay as they are until the next joint fit.
import { clamp, correlation, range, sum } from './arithmetic.js';
import { chancesAt, levelOf, mediansOf, type Level } from './curve.js';
import type { Estimate, Fit, ItemEstimate, Responses } from './fit.js';
import { toRows, type Rows } from './sampler/model.js';
import { itemDraws } from './thinned.js';

export interface Anchor extends ItemEstimate {
  /** Of log a and b. */
  correlation: number;
}

export function anchorFrom({ items, draws }: Fit, item: number): Anchor {
  const { a, b } = itemDraws(draws, item);
  return { ...items[item]!, correlation: correlation(a.map(Math.log), b) ?? 0 };
}

export interface AnchorUpdate {
  /** By item index. */
  anchors: Map<number, Anchor>;
  /** Some classes as they are now, and then again as they were when the anchors were estimated. */
  responses: Responses;
  firstEarlierStudent: number;
}

const THETAS = range(21).map((node) => 0.4 * (node - 10));
const DENSITIES = THETAS.map((theta) => Math.exp(-(theta ** 2) / 2));
const SDS_IN_INTERVAL = 3.92;
const MOST_ROUNDS = 30;
const LONGEST_STEP = 0.5;
const SETTLED_SDS = 0.01;

/** A symmetric matrix over (log a, b). */
type Matrix = [aa: number, ab: number, bb: number];

function inverse([aa, ab, bb]: Matrix): Matrix {
  const determinant = aa * bb - ab * ab;
  return [bb / determinant, -ab / determinant, aa / determinant];
}

/** One anchor on its way to the new posterior's mode, by Fisher scoring. */
class Climb {
  private readonly prior: Matrix;
  private covariance: Matrix;
  private offA = 0;
  private offB = 0;
  private slopeA = 0;
  private slopeB = 0;
  private information: Matrix = [0, 0, 0];
  readonly levels: Level[] | undefined;
  /** For each level, its chance at each node. */
  chances: number[][] = [];
  private expected: number[] = [];

  constructor(private readonly anchor: Anchor) {
    const sdA = Math.log(anchor.a.high / anchor.a.low) / SDS_IN_INTERVAL;
    const sdB = (anchor.b.high - anchor.b.low) / SDS_IN_INTERVAL;
    this.prior = this.covariance = [sdA * sdA, anchor.correlation * sdA * sdB, sdB * sdB];
    this.levels = mediansOf(anchor).levels;
    this.trace();
  }

  private get a(): number {
    return this.anchor.a.median * Math.exp(this.offA);
  }

  private get b(): number {
    return this.anchor.b.median + this.offB;
  }

  private trace(): void {
    const curve = { a: this.a, b: this.b, levels: this.levels };
    const byNode = THETAS.map((theta) => chancesAt(curve, theta));
    this.chances = byNode[0]!.map((_, level) => byNode.map((chances) => chances[level]!));
    this.expected = byNode.map((chances) => sum(chances.map((chance, level) => chance * level)));
  }

  /** Adds one answer's evidence, or with `sign` -1 takes it away. */
  weigh(level: number, abilities: Float64Array, sign: number): void {
    let [residual, byTheta] = [0, 0];
    for (let node = 0; node < THETAS.length; node++) {
      const weighted = abilities[node]! * (level - this.expected[node]!);
      residual += weighted;
      byTheta += weighted * THETAS[node]!;
    }
    const { a, b, information } = this;
    const slopeA = a * (byTheta - b * residual);
    const slopeB = -a * residual;
    this.slopeA += sign * slopeA;
    this.slopeB += sign * slopeB;
    information[0] += sign * slopeA * slopeA;
    information[1] += sign * slopeA * slopeB;
    information[2] += sign * slopeB * slopeB;
  }

  /** Steps by the evidence weighed since the last step, and tells how many sds that was. */
  step(): number {
    const [aa, ab, bb] = inverse(this.prior);
    const towardsA = this.slopeA - aa * this.offA - ab * this.offB;
    const towardsB = this.slopeB - ab * this.offA - bb * this.offB;
    // A superscored retake replaces an answer, which can leave a difference that is no information.
    const [gainA, gainAB, gainB] = this.information;
    const gained = gainA >= 0 && gainB >= 0 && gainA * gainB >= gainAB * gainAB - 1e-9;
    this.covariance = gained ? inverse([aa + gainA, ab + gainAB, bb + gainB]) : this.prior;
    const [varianceA, covariance, varianceB] = this.covariance;
    const stepA = varianceA * towardsA + covariance * towardsB;
    const stepB = covariance * towardsA + varianceB * towardsB;
    const share = clamp(LONGEST_STEP / Math.hypot(stepA, stepB), 0, 1);
    this.offA += share * stepA;
    this.offB += share * stepB;
    [this.slopeA, this.slopeB, this.information] = [0, 0, [0, 0, 0]];
    this.trace();
    return Math.hypot(stepA / Math.sqrt(varianceA), stepB / Math.sqrt(varianceB));
  }

  /** The intervals keep their skew. */
  result(): Anchor {
    const { anchor, prior, a, b } = this;
    const [varianceA, covariance, varianceB] = this.covariance;
    const moved = ({ median, low, high }: Estimate, to: (value: number) => number): Estimate => ({
      median: to(median),
      low: to(low),
      high: to(high),
    });
    const steps = anchor.steps?.map((step) => {
      const shift = b + (step.median - anchor.b.median) * Math.exp(-this.offA) - step.median;
      return { credit: step.credit, ...moved(step, (at) => at + shift) };
    });
    return {
      ...(steps && { steps }),
      a: moved(anchor.a, (at) => a * (at / anchor.a.median) ** Math.sqrt(varianceA / prior[0])),
      b: moved(anchor.b, (at) => b + (at - anchor.b.median) * Math.sqrt(varianceB / prior[2])),
      correlation: covariance / Math.sqrt(varianceA * varianceB),
    };
  }
}

/** Only answers to anchors are used: the other items are not yet refitted. Runs on a thread. */
export default function updateAnchors(update: AnchorUpdate): Map<number, Anchor> {
  const { studentCount, student, item, correct, credit = correct } = update.responses;
  const climbs = new Map([...update.anchors].map(([at, anchor]) => [at, new Climb(anchor)]));
  const rowOf = student.map((row, at) => (climbs.has(item[at]!) ? row : -1));
  const answers = toRows(
    studentCount,
    rowOf,
    (at) => 8 * item[at]! + levelOf(credit[at]!, climbs.get(item[at]!)!.levels),
  );
  for (let round = 0; round < MOST_ROUNDS; round++) {
    for (let row = 0; row < studentCount; row++) {
      weighStudent(climbs, answers, row, row < update.firstEarlierStudent ? 1 : -1);
    }
    const steps = [...climbs.values()].map((climb) => climb.step());
    if (steps.every((sds) => sds < SETTLED_SDS)) break;
  }
  return new Map([...climbs].map(([at, climb]) => [at, climb.result()]));
}

function weighStudent(climbs: Map<number, Climb>, rows: Rows, row: number, sign: number): void {
  const answers = rows.entries.subarray(rows.starts[row], rows.starts[row + 1]);
  if (answers.length === 0) return;
  const abilities = Float64Array.from(DENSITIES);
  for (const answer of answers) {
    const chances = climbs.get(answer >> 3)!.chances[answer & 7]!;
    for (let node = 0; node < abilities.length; node++) {
      abilities[node]! *= chances[node]!;
    }
    const total = sum(abilities);
    for (let node = 0; node < abilities.length; node++) abilities[node]! /= total;
  }
  for (const answer of answers) climbs.get(answer >> 3)!.weigh(answer & 7, abilities, sign);
}
