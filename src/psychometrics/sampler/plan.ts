// The course of a fit, written once as a generator: it yields batches of tasks that may run in any
// order on any thread, and is handed their results.
import {
  HYPERPARAMETERS,
  type Diagnostics,
  type Draws,
  type Estimate,
  type Fit,
  type Responses,
} from '../fit.js';
import { THINNED } from '../thinned.js';
import { indices, type Given } from './model.js';
import type { State } from './state.js';
import { unpack, type Summary } from './summaries.js';
import type { Results, Task } from './tasks.js';

const CHAINS = 4;
const DRAWS_PER_CHAIN = 1000;
const MAX_RHAT = 1.01;
const MIN_BULK_ESS = 400;
/** Past this many, abilities keep only the draws that reports use, and are not judged. */
const MOST_FULLY_KEPT_ABILITIES = 20_000;
const PARAMETERS_PER_TASK = 1000;

export interface FitOptions {
  seed: number;
  /** Hyperparameters, and any anchored items, to hold fixed. */
  given?: Given;
  /**
   * Keep and judge only the hyperparameters and these items, in this order, and no abilities.
   * Memory then does not grow with the draws of a whole institution.
   */
  onlyItems?: readonly number[];
}

export type Plan<Result> = Generator<Task[], Result, unknown[]>;

export function* planFit(responses: Responses, { seed, given, onlyItems }: FitOptions): Plan<Fit> {
  const [model] = yield* all([{ kind: 'model', responses, given }]);
  const students = indices(onlyItems ? 0 : responses.studentCount);
  const items = onlyItems ? Int32Array.from(onlyItems) : indices(responses.itemCount);
  const draws = emptyDraws(
    students.length,
    items.length,
    drawsPerChain(students.length + 2 * items.length, Boolean(given ?? onlyItems)),
  );
  const record = { students, items, draws };
  let states: State[] = [];
  for (let thinning = 1; ; thinning *= 2) {
    states = yield* all(
      Array.from({ length: CHAINS }, (_, chain) => ({
        kind: 'leg' as const,
        leg: { model: model!, record, seed, chain, thinning, state: states[chain] },
      })),
    );
    const fit = yield* summariseFit(draws, items, given);
    if (fit.diagnostics.converged || thinning >= maxThinning(responses)) return fit;
  }
}

/**
 * The more parameters, the more draws before the worst R-hat passes. The parts of an institution's
 * fit come by the thousand or cost minutes, so they start with no more than that needs.
 */
function drawsPerChain(parameters: number, isPart: boolean): number {
  const needed = 2 * Math.round(62 * Math.log(parameters + 20));
  return isPart ? Math.min(DRAWS_PER_CHAIN, needed) : DRAWS_PER_CHAIN;
}

/** Small data mixes slowest and costs least, so it may run longest. */
function maxThinning({ correct }: Responses): number {
  return Math.max(8, Math.min(128, 200_000 / correct.length));
}

function* all<T extends Task>(tasks: T[]): Plan<Results[T['kind']][]> {
  return (yield tasks) as Results[T['kind']][];
}

function emptyDraws(students: number, items: number, perChain: number): Draws {
  const count = CHAINS * perChain;
  const thetaEvery = students > MOST_FULLY_KEPT_ABILITIES ? count / THINNED : 1;
  const room = (parameters: number, kept = count): Float32Array =>
    new Float32Array(new SharedArrayBuffer(4 * parameters * kept));
  const hyper = room(HYPERPARAMETERS.length);
  const theta = room(students, count / thetaEvery);
  return { chains: CHAINS, count, a: room(items), b: room(items), theta, thetaEvery, hyper };
}

function* summariseFit(draws: Draws, items: Int32Array, given: Given | undefined): Plan<Fit> {
  const { chains, thetaEvery } = draws;
  const tasks = [];
  for (const whole of [draws.theta, draws.a, draws.b, draws.hyper]) {
    const count = whole === draws.theta ? draws.count / thetaEvery : draws.count;
    for (let start = 0; start < whole.length; start += PARAMETERS_PER_TASK * count) {
      const values = whole.subarray(start, start + PARAMETERS_PER_TASK * count);
      tasks.push({ kind: 'summaries' as const, values, shape: { chains, count } });
    }
  }
  const summaries = (yield* all(tasks)).flatMap(unpack);
  const theta = summaries.splice(0, (draws.theta.length * thetaEvery) / draws.count);
  const a = summaries.splice(0, items.length);
  const b = summaries.splice(0, items.length);
  const anchorAt = (at: number): Fit['items'][number] | undefined =>
    given?.anchors?.get(items[at]!);
  const isFree = (_: Summary, at: number): boolean => !anchorAt(at);
  const hyper = HYPERPARAMETERS.map((name, at) => [name, estimateOf(summaries[at]!)]);
  return {
    items: a.map((_, at) => anchorAt(at) ?? { a: estimateOf(a[at]!), b: estimateOf(b[at]!) }),
    abilities: theta.map(({ mean, sd }) => ({ mean, sd })),
    hyper: given?.hyper ?? (Object.fromEntries(hyper) as Fit['hyper']),
    diagnostics: worstOf(
      (thetaEvery === 1 ? theta : []).concat(
        a.filter(isFree),
        b.filter(isFree),
        given ? [] : summaries,
      ),
      draws.count,
    ),
    draws,
  };
}

function estimateOf({ median, low, high }: Summary): Estimate {
  return { median, low, high };
}

function worstOf(summaries: Summary[], count: number): Diagnostics {
  if (summaries.length === 0) {
    return { maxRhat: 1, minBulkEss: count, minTailEss: count, converged: true };
  }
  const maxRhat = summaries.reduce((worst, { rhat }) => Math.max(worst, rhat), 1);
  const minBulkEss = summaries.reduce((worst, { bulkEss }) => Math.min(worst, bulkEss), Infinity);
  const minTailEss = summaries.reduce((worst, { tailEss }) => Math.min(worst, tailEss), Infinity);
  const converged = maxRhat <= MAX_RHAT && minBulkEss >= MIN_BULK_ESS;
  return { maxRhat, minBulkEss, minTailEss, converged };
}
