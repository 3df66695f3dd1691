// Shifting or stretching abilities and items together changes no response's probability, so only
// the priors judge these moves, and they cost no pass over the responses (Liu and Sabatti, 2000).
import { normal } from '../random.js';
import type { Model } from './model.js';
import { logHyperprior } from './move-hyper.js';
import { sliceStep } from './slice.js';
import { MAX_LOG_A, MU_A, MU_B, S_A, S_B, type State } from './state.js';

/** Shifts and stretches each linked group by itself, under the hyperparameters as they stand. */
export function moveGroupScales({ groupStudents, groupItems }: Model, state: State): void {
  const { generator, hyper } = state;
  const [muA, muB] = [hyper[MU_A]!, hyper[MU_B]!];
  const [precisionA, precisionB] = [hyper[S_A]! ** -2, hyper[S_B]! ** -2];
  for (let group = 0; group < groupStudents.starts.length - 1; group++) {
    const students = spanOf(groupStudents, group);
    const items = spanOf(groupItems, group);
    const theta = momentsOf(state.theta, students);
    const logA = momentsOf(state.logA, items);
    const b = momentsOf(state.b, items);

    const precision = theta.count + b.count * precisionB;
    const pull = theta.sum + (b.sum - b.count * muB) * precisionB;
    const shift = normal(generator) / Math.sqrt(precision) - pull / precision;
    const squares = squaresAfter(theta, shift) + squaresAfter(b, shift) * precisionB;
    const towardsMean = (b.sum + b.count * shift) * muB * precisionB;
    const drift = theta.count + b.count + (logA.sum - logA.count * muA) * precisionA;
    const stiffness = logA.count * precisionA;
    const width = 8 / Math.sqrt(2 * (theta.count + b.count) + stiffness);
    const logStretch = sliceStep(generator, width, (step) => {
      if (!staysInRange(logA, step)) return -Infinity;
      const stretch = Math.exp(step);
      return (
        (towardsMean - (squares * stretch) / 2) * stretch + (drift - (stiffness * step) / 2) * step
      );
    });
    rescale(state, students, items, shift, logStretch);
  }
}

/** Shifts and stretches everything at once, hyperparameters included. Needs there be no anchor. */
export function moveWholeScale({ groupStudents, groupItems }: Model, state: State): void {
  const { generator, hyper } = state;
  const students = { entries: groupStudents.entries, from: 0, to: groupStudents.entries.length };
  const items = { entries: groupItems.entries, from: 0, to: groupItems.entries.length };
  const theta = momentsOf(state.theta, students);
  const logA = momentsOf(state.logA, items);

  const precision = theta.count + 1;
  const shift = normal(generator) / Math.sqrt(precision) - (theta.sum + hyper[MU_B]!) / precision;
  const squares = squaresAfter(theta, shift);
  const logStretch = sliceStep(generator, 6 / Math.sqrt(precision), (step) => {
    if (!staysInRange(logA, step)) return -Infinity;
    const stretch = Math.exp(step);
    return (
      precision * step -
      (squares * stretch * stretch + (hyper[MU_A]! - step) ** 2) / 2 +
      logHyperprior((hyper[MU_B]! + shift) * stretch, hyper[S_B]! * stretch)
    );
  });
  rescale(state, students, items, shift, logStretch);
  hyper[MU_A]! -= logStretch;
  hyper[MU_B] = (hyper[MU_B]! + shift) * Math.exp(logStretch);
  hyper[S_B]! *= Math.exp(logStretch);
}

interface Span {
  entries: Int32Array;
  from: number;
  to: number;
}

interface Moments {
  count: number;
  sum: number;
  squares: number;
  least: number;
  most: number;
}

function spanOf({ starts, entries }: Model['groupItems'], row: number): Span {
  return { entries, from: starts[row]!, to: starts[row + 1]! };
}

function momentsOf(values: Float64Array, { entries, from, to }: Span): Moments {
  let sum = 0;
  let squares = 0;
  let least = Infinity;
  let most = -Infinity;
  for (let at = from; at < to; at++) {
    const value = values[entries[at]!]!;
    sum += value;
    squares += value * value;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return { count: to - from, sum, squares, least, most };
}

function squaresAfter({ count, sum, squares }: Moments, shift: number): number {
  return squares + shift * (2 * sum + count * shift);
}

function staysInRange({ least, most }: Moments, logStretch: number): boolean {
  return most - logStretch < MAX_LOG_A && least - logStretch > -MAX_LOG_A;
}

function rescale(
  { theta, logA, b, abilitySlopes, itemSlopes }: State,
  students: Span,
  items: Span,
  shift: number,
  logStretch: number,
): void {
  const stretch = Math.exp(logStretch);
  for (let at = students.from; at < students.to; at++) {
    const student = students.entries[at]!;
    theta[student] = (theta[student]! + shift) * stretch;
    abilitySlopes[student]! /= stretch;
  }
  for (let at = items.from; at < items.to; at++) {
    const item = items.entries[at]!;
    b[item] = (b[item]! + shift) * stretch;
    logA[item]! -= logStretch;
    itemSlopes[2 * item + 1]! /= stretch;
  }
}
