// The course of a fit, written once as a generator: it yields batches of tasks that may run in any
// order on any thread, and is handed their results.
import { sum } from '../arithmetic.js';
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
const THINNING = { always: 8, most: 128 };
/** In responses visited: about six CPU seconds. A pass costs as much as this many more responses. */
const MOST_WORK = 2e9;
const RESPONSES_OVERHEAD = 100;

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
  const credits = Array.from(items, (item) => model!.credits.get(item) ?? []);
  const draws = emptyDraws(
    students.length,
    credits,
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
    const fit = yield* summariseFit(draws, items, credits, given);
    if (fit.diagnostics.converged || !mayDouble(thinning, responses, states)) return fit;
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
function mayDouble(thinning: number, { correct }: Responses, states: State[]): boolean {
  const work = sum(states.map(({ passes }) => passes)) * (correct.length + RESPONSES_OVERHEAD);
  return thinning < THINNING.always || (thinning < THINNING.most && 2 * work < MOST_WORK);
}

function* all<T extends Task>(tasks: T[]): Plan<Results[T['kind']][]> {
  return (yield tasks) as Results[T['kind']][];
}

function emptyDraws(students: number, credits: number[][], perChain: number): Draws {
  const count = CHAINS * perChain;
  const thetaEvery = students > MOST_FULLY_KEPT_ABILITIES ? count / THINNED : 1;
  const room = (parameters: number, kept = count): Float32Array =>
    new Float32Array(new SharedArrayBuffer(4 * parameters * kept));
  const hyper = room(HYPERPARAMETERS.length);
  const theta = room(students, count / thetaEvery);
  const firstStep = new Int32Array(credits.length + 1);
  credits.forEach(({ length }, at) => (firstStep[at + 1] = firstStep[at]! + length));
  const [a, b, steps] = [room(credits.length), room(credits.length), room(firstStep.at(-1)!)];
  return { chains: CHAINS, count, a, b, steps, firstStep, theta, thetaEvery, hyper };
}

function* summariseFit(
  draws: Draws,
  items: Int32Array,
  credits: number[][],
  given: Given | undefined,
): Plan<Fit> {
  const { chains, thetaEvery } = draws;
  const tasks = [];
  for (const whole of [draws.theta, draws.a, draws.b, draws.steps, draws.hyper]) {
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
  const steps = credits.map(({ length }) => summaries.splice(0, length));
  const itemAt = (at: number): Fit['items'][number] => ({
    a: estimateOf(a[at]!),
    b: estimateOf(b[at]!),
    ...(credits[at]!.length > 0 && {
      steps: credits[at]!.map((credit, step) => ({ credit, ...estimateOf(steps[at]![step]!) })),
    }),
  });
  const anchorAt = (at: number): Fit['items'][number] | undefined =>
    given?.anchors?.get(items[at]!);
  const isFree = (_: unknown, at: number): boolean => !anchorAt(at);
  const hyper = HYPERPARAMETERS.map((name, at) => [name, estimateOf(summaries[at]!)]);
  return {
    items: a.map((_, at) => anchorAt(at) ?? itemAt(at)),
    abilities: theta.map(({ mean, sd }) => ({ mean, sd })),
    hyper: given?.hyper ?? (Object.fromEntries(hyper) as Fit['hyper']),
    diagnostics: worstOf(
      (thetaEvery === 1 ? theta : []).concat(
        a.filter(isFree),
        b.filter(isFree),
        steps.filter(isFree).flat(),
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
