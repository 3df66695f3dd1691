// What a class would score on an exam that it has not sat.
import { estimateFrom, mean, range, sum } from '../arithmetic.js';
import { expectedAt, mediansOf, type Curve } from '../curve.js';
import type { Estimate, ItemEstimate } from '../fit.js';
import { normalQuantile } from '../normal-quantile.js';
import { createGenerator, normal, uniform, type Generator } from '../random.js';
import type { Audience } from './by-information.js';

export interface Question {
  /** Null until it has been calibrated. */
  estimate: ItemEstimate | null;
  marks: number;
  /** The share of students who get it: below 1 where its section has a draw. */
  exposure: number;
}

/** A 95% interval is this many standard deviations wide. */
const INTERVAL_SDS = 3.92;
/** The draws times the questions, which is what a page can afford. */
const EFFORT = 6000;
const SPREAD = range(9).map((node) => normalQuantile((node + 0.5) / 9));
/** So few quantiles have a standard deviation below 1. */
const NODES = SPREAD.map((node) => node / Math.sqrt(mean(SPREAD.map((one) => one * one))));
/** How far a class's mean ability, and the log of its spread, may be from those assumed. */
const DOUBT = { mean: 0.2, spread: 0.12 };

/** Where two forms are compared. */
export const ABILITIES = [-2, -1, 0, 1, 2];

/** One standard deviation of log discrimination, and of difficulty. */
const errorsOf = ({ a, b }: ItemEstimate): { logA: number; b: number } => ({
  logA: Math.log(a.high / a.low) / INTERVAL_SDS,
  b: (b.high - b.low) / INTERVAL_SDS,
});

function curveOff(estimate: ItemEstimate, inA: number, inB: number): Curve {
  const [curve, errors] = [mediansOf(estimate), errorsOf(estimate)];
  return { ...curve, a: curve.a * Math.exp(inA * errors.logA), b: curve.b + inB * errors.b };
}

/** The variance of an item's expected score at an ability, from not knowing its parameters. */
export function doubtAt(estimate: ItemEstimate, theta: number): number {
  const at = (inA: number, inB: number): number =>
    expectedAt(curveOff(estimate, inA, inB), theta).mean;
  return ((at(1, 0) - at(-1, 0)) ** 2 + (at(0, 1) - at(0, -1)) ** 2) / 4;
}

const weightOf = ({ marks, exposure }: Question): number => marks * exposure;

/** The share of an exam's marks whose questions are calibrated. */
const calibratedShare = (questions: Question[]): number =>
  sum(questions.filter(({ estimate }) => estimate).map(weightOf)) /
  (sum(questions.map(weightOf)) || 1);

/** Less than this is no ground for a forecast. */
const LEAST_CALIBRATED = 0.5;
const hasGrounds = (questions: Question[]): boolean =>
  calibratedShare(questions) >= LEAST_CALIBRATED;

/** Curves that the questions may truly have. One without answers is like any of the others, or further out. */
function drawCurves(questions: Question[], generator: Generator): Curve[] {
  const known = questions.flatMap(({ estimate }) => estimate ?? []);
  return questions.map(({ estimate }) => {
    if (estimate) return curveOff(estimate, normal(generator), normal(generator));
    const like = known[Math.floor(uniform(generator) * known.length)]!;
    return curveOff(like, 2 * normal(generator), 2 * normal(generator));
  });
}

/** An exam's expected score at an ability, as a share of its marks, and that score's variance. */
function scoreAt(questions: Question[], curves: Curve[], theta: number): [number, number] {
  let [score, error, total] = [0, 0, 0];
  questions.forEach(({ marks, exposure }, at) => {
    const { mean: expected, variance } = expectedAt(curves[at]!, theta);
    score += exposure * marks * expected;
    error += exposure * marks * marks * variance;
    total += exposure * marks;
  });
  return [score / total, error / total ** 2];
}

const drawsFor = (questions: Question[]): number[] =>
  range(Math.max(80, Math.min(400, Math.round(EFFORT / questions.length))));

export interface Forecast {
  /** As a share of the marks. */
  mean: Estimate;
  reliability: Estimate;
}

/** Each with the range that 95 in 100 of the parameters' likely values give. Null without grounds. */
export function forecast(questions: Question[], audience: Audience): Forecast | null {
  if (!hasGrounds(questions)) return null;
  const generator = createGenerator(1);
  const draws = drawsFor(questions).map(() => {
    const curves = drawCurves(questions, generator);
    const centre = audience.mean + DOUBT.mean * normal(generator);
    const sd = audience.sd * Math.exp(DOUBT.spread * normal(generator));
    const scores = NODES.map((node) => scoreAt(questions, curves, centre + sd * node));
    const average = mean(scores.map(([score]) => score));
    const signal = mean(scores.map(([score]) => (score - average) ** 2));
    return { average, reliability: signal / (signal + mean(scores.map(([, error]) => error))) };
  });
  return {
    mean: estimateFrom(draws.map(({ average }) => average)),
    reliability: estimateFrom(draws.map(({ reliability }) => reliability)),
  };
}

export interface Comparison {
  ability: number;
  /** Each form's expected share of its marks. */
  scores: [number, number];
  /** The second's less the first's. */
  difference: Estimate;
}

/** Two forms' expected scores at each ability. Null unless both give grounds. */
export function compareForms(one: Question[], other: Question[]): Comparison[] | null {
  if (!hasGrounds(one) || !hasGrounds(other)) return null;
  const generator = createGenerator(1);
  const draws = drawsFor(one).map(() =>
    [one, other].map((form) => {
      const curves = drawCurves(form, generator);
      return ABILITIES.map((theta) => scoreAt(form, curves, theta)[0]);
    }),
  );
  return ABILITIES.map((ability, at) => {
    const scoreOn = (form: number): number => mean(draws.map((draw) => draw[form]![at]!));
    return {
      ability,
      scores: [scoreOn(0), scoreOn(1)],
      difference: estimateFrom(draws.map(([first, second]) => second![at]! - first![at]!)),
    };
  });
}
