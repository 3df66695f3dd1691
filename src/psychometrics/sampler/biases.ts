// The biases of an item's middle levels. Trajectories move `z`, where `bias = G (log a, b) + R⁻ᵀ z`
// with `G` and the triangular `R` learnt in warm-up, so that `z` is unit normal whatever the item does.
import { range, sum } from '../arithmetic.js';
import { chancesAt } from '../curve.js';
import type { Model } from './model.js';
import { BIAS_TERMS, type Point, type State } from './state.js';

/** The prior on the change in bias from each level to the next has a standard deviation of 2. */
const PRECISION = 1 / 4;
const LEAN_A = 0;
const LEAN_B = 1;
const ROOT = 2;

export function logBiasPrior({ firstBias }: Model, { bias }: Point, item: number): number {
  let [squares, below] = [0, 0];
  for (let at = firstBias[item]!; at < firstBias[item + 1]!; below = bias[at++]!) {
    squares += (bias[at]! - below) ** 2;
  }
  return (-PRECISION * (squares + below * below)) / 2;
}

/** Of the posterior, for the bias `at` of those from `first` up to `end`. */
function biasSlope({ bias, biasSlopes }: Point, at: number, first: number, end: number): number {
  const neighbours = (at > first ? bias[at - 1]! : 0) + (at + 1 < end ? bias[at + 1]! : 0);
  return biasSlopes[at]! + PRECISION * (neighbours - 2 * bias[at]!);
}

export class BiasCoordinates {
  readonly count: number;

  constructor(
    private readonly model: Model,
    private readonly guides: Float64Array,
  ) {
    const { freeGradedItems, firstBias } = model;
    this.count = sum(freeGradedItems.map((item) => firstBias[item + 1]! - firstBias[item]!));
  }

  /** Sets the coordinates, which start at `from`. */
  enter(point: Point, position: Float64Array, from: number): void {
    for (const item of this.model.freeGradedItems) {
      const [first, end] = [this.model.firstBias[item]!, this.model.firstBias[item + 1]!];
      for (let at = first; at < end; at++) {
        let z = 0;
        for (let row = at; row < end; row++) {
          z += this.root(row, at - first) * (point.bias[row]! - this.lean(point, item, row));
        }
        position[from++] = z;
      }
    }
  }

  /** Sets the biases. */
  place(point: Point, position: Float64Array, from: number): void {
    const { bias } = point;
    for (const item of this.model.freeGradedItems) {
      const [first, end] = [this.model.firstBias[item]!, this.model.firstBias[item + 1]!];
      for (let at = end - 1; at >= first; at--) {
        let left = position[from + at - first]!;
        for (let row = at + 1; row < end; row++) left -= this.root(row, at - first) * bias[row]!;
        bias[at] = left / this.root(at, at - first);
      }
      for (let at = first; at < end; at++) bias[at]! += this.lean(point, item, at);
      from += end - first;
    }
  }

  /** Sets the coordinates' slopes, and adds to `itemSlopes` what the biases pass on to the items. */
  findSlope(point: Point, slope: Float64Array, from: number, itemSlopes: Float64Array): void {
    for (const item of this.model.freeGradedItems) {
      const [first, end] = [this.model.firstBias[item]!, this.model.firstBias[item + 1]!];
      for (let at = first; at < end; at++) {
        let left = biasSlope(point, at, first, end);
        itemSlopes[2 * item]! += this.guides[at * BIAS_TERMS + LEAN_A]! * left;
        itemSlopes[2 * item + 1]! += this.guides[at * BIAS_TERMS + LEAN_B]! * left;
        for (let column = 0; column < at - first; column++) {
          left -= this.root(at, column) * slope[from + column]!;
        }
        slope[from + at - first] = left / this.root(at, at - first);
      }
      from += end - first;
    }
  }

  private root(row: number, column: number): number {
    return this.guides[row * BIAS_TERMS + ROOT + column]!;
  }

  private lean({ logA, b }: Point, item: number, at: number): number {
    const place = at * BIAS_TERMS;
    return this.guides[place + LEAN_A]! * logA[item]! + this.guides[place + LEAN_B]! * b[item]!;
  }
}

/** An item's Fisher information in (log a, b), and its gradient there. */
export type Local = [aa: number, ab: number, bb: number, slopeA: number, slopeB: number];

/**
 * Moves a graded item's guide, and its students' information, this share of the way towards what the
 * present state says. Returns what is known of the item once its biases are integrated out.
 */
export function learnBiases(model: Model, state: State, item: number, rate: number): Local {
  const [first, end] = [model.firstBias[item]!, model.firstBias[item + 1]!];
  const count = end - first;
  // Cholesky's method over the biases leaves R, then R⁻¹ times their coupling, then the remainder.
  const matrix = informationOf(model, state, item, rate);
  for (let pivot = 0; pivot < count; pivot++) {
    const root = Math.sqrt(matrix[pivot]![pivot]!);
    const below = matrix.slice(pivot);
    for (const row of below) row[pivot]! /= root;
    for (const row of below.slice(1)) {
      for (let column = pivot + 1; column < count + 2; column++) {
        row[column]! -= row[pivot]! * matrix[column]![pivot]!;
      }
    }
  }
  const [ofA, ofB] = [matrix[count]!, matrix[count + 1]!];
  const local: Local = [ofA[count]!, ofB[count]!, ofB[count + 1]!, 0, 0];
  [local[3], local[4]] = [state.itemSlopes[2 * item]!, state.itemSlopes[2 * item + 1]!];
  for (let at = count - 1; at >= 0; at--) {
    for (const lean of [ofA, ofB]) {
      for (let row = at + 1; row < count; row++) lean[at]! += matrix[row]![at]! * lean[row]!;
      lean[at]! /= -matrix[at]![at]!;
    }
    const slope = biasSlope(state, first + at, first, end);
    local[3] += ofA[at]! * slope;
    local[4] += ofB[at]! * slope;
    [ofA[at]!, ofB[at]!, ...matrix[at]!.slice(0, at + 1)].forEach((value, term) => {
      const place = (first + at) * BIAS_TERMS + term;
      state.biasGuides[place]! += rate * (value - state.biasGuides[place]!);
    });
  }
  return local;
}

/** Over the biases, with their prior, and then log a and b. Only the lower triangle is filled. */
function informationOf(model: Model, state: State, item: number, rate: number): Float64Array[] {
  const { starts, entries } = model.byItem;
  const biases = state.bias.subarray(model.firstBias[item], model.firstBias[item + 1]);
  const count = biases.length;
  const [a, b] = [Math.exp(state.logA[item]!), state.b[item]!];
  const curve = { a, b, levels: [0, ...biases, 0].map((bias) => ({ bias, credit: 0 })) };
  const matrix = range(count + 2).map(() => new Float64Array(count + 2));
  const [ofA, ofB] = [matrix[count]!, matrix[count + 1]!];
  for (let at = starts[item]!; at < starts[item + 1]!; at++) {
    const student = entries[at]! >> 3;
    const x = a * (state.theta[student]! - b);
    const chances = chancesAt(curve, state.theta[student]!);
    const expected = chances.reduce((total, chance, level) => total + chance * level, 0);
    const spread = chances.reduce(
      (total, chance, level) => total + chance * (level - expected) ** 2,
      0,
    );
    for (let row = 0; row < count; row++) {
      const chance = chances[row + 1]!;
      for (let column = 0; column <= row; column++) {
        matrix[row]![column]! += chance * (Number(column === row) - chances[column + 1]!);
      }
      ofA[row]! += x * chance * (row + 1 - expected);
      ofB[row]! -= a * chance * (row + 1 - expected);
    }
    ofA[count]! += x * x * spread;
    ofB[count]! -= a * x * spread;
    ofB[count + 1]! += a * a * spread;
    state.abilityInformation[student]! += rate * a * a * spread;
  }
  for (let row = 0; row < count; row++) {
    matrix[row]![row]! += 2 * PRECISION;
    if (row > 0) matrix[row]![row - 1]! -= PRECISION;
  }
  return matrix;
}
