import { groupBy } from '../domain/grouping.js';
import { clamp, mean } from '../psychometrics/arithmetic.js';
import { kr20, pointBiserial } from '../psychometrics/classical.js';
import {
  choiceTable,
  cohortsOf,
  discriminatingPower,
  type ChoiceTable,
} from '../psychometrics/cohorts.js';
import type { Diagnostics, Estimate, Fit, Step } from '../psychometrics/fit.js';
import { testInformation, type TestInformation } from '../psychometrics/information.js';
import { itemFit, type ItemFit } from '../psychometrics/item-fit.js';
import { predictiveChecks, type PredictiveChecks } from '../psychometrics/predictive.js';
import { createGenerator } from '../psychometrics/random.js';
import { scoreReliability, type ReliabilityResult } from '../psychometrics/reliability.js';
import { creditsOf, isFixedForm, totalsOf, type Column } from '../psychometrics/sheet.js';
import { asReached } from '../psychometrics/speed.js';
import { itemDraws, type ItemDraws } from '../psychometrics/thinned.js';
import {
  acceptedOptions,
  sheetsOf,
  type Answers,
  type LeftOut,
  type QuizSheet,
} from './answers.js';
import { findingsFor, type Finding } from './findings.js';
import { likelyKeys, type LikelyKeys } from './keys.js';
import { warningsOn, type Warning } from './warnings.js';

export interface ItemAnalysis {
  item: string;
  n: number;
  /** The share who got it right or, with `partCredit`, the mean share of its marks. */
  p: number;
  /** Some answers earned a part of its marks. */
  partCredit?: true;
  /** How many ran out of time before it. Unless that is everyone, the figures leave them out. */
  unreached?: number;
  pointBiserial: number | null;
  discriminatingPower: number | null;
  optionIds: string[];
  /** Null where only right and wrong are known. */
  choices: ChoiceTable | null;
  /** These three are null if the fit did not converge. */
  a: Estimate | null;
  b: Estimate | null;
  fit: ItemFit | null;
  /** Where the model gave it more than two levels of marks. */
  steps?: Step[];
  findings: Finding[];
}

export interface Bar {
  at: number;
  students: number;
}

/** What a quiz's answers show. It identifies no student. */
export type QuizStatistics = ReliabilityResult & {
  quiz: string;
  students: number;
  /** How many questions a student got, on average. */
  length: number;
  fixedForm: boolean;
  /** Scores are shares of full marks. */
  meanScore: number;
  scores: Bar[];
  kr20: number | null;
  /** A report stored before these were kept lacks them. */
  warnings?: Warning[];
  leftOut?: LeftOut;
  items: ItemAnalysis[];
  diagnostics: Diagnostics;
  /** Null if the fit did not converge. */
  model: (TestInformation & { abilities: Bar[]; checks: PredictiveChecks }) | null;
};

/** `draws` runs beside `items`, for comparing groups of them. It is empty without convergence. */
export type QuizAnalysis = QuizStatistics & { draws: ItemDraws[] };

export const ABILITY_STEP = 0.5;
export const ABILITY_LIMIT = 3;

export function analyseQuizzes(answers: Answers, fit: Fit, seed: number): QuizAnalysis[] {
  const sheets = sheetsOf(answers);
  const reached = sheets.map(asReached);
  const keys = likelyKeys(reached, answers);
  return sheets.map((whole, at) => analyseQuiz(whole, reached[at]!, { answers, fit, seed, keys }));
}

interface Context {
  answers: Answers;
  fit: Fit;
  seed: number;
  keys: LikelyKeys;
}

/** Scores are those of the `whole` sheet, as graded. Questions are judged by what was reached. */
function analyseQuiz(
  whole: QuizSheet,
  sheet: QuizSheet,
  { answers, fit, seed, keys }: Context,
): QuizAnalysis {
  const { converged } = fit.diagnostics;
  const totals = totalsOf(sheet);
  const cohorts = cohortsOf(totals.score);

  const graded = totalsOf(whole);
  const warnings = warningsOn(whole, answers.items);
  const guessed = warnings.some(({ kind }) => kind === 'guessing');
  const reached = new Map(sheet.columns.map((column) => [column.item, column]));
  const leftOut = answers.leftOut?.[whole.quiz];

  const analyseItem = (shown: Column): ItemAnalysis => {
    const wasReached = reached.has(shown.item);
    const column = reached.get(shown.item) ?? shown;
    const unreached = shown.rows.length - (wasReached ? column.rows.length : 0);
    const item = answers.items[column.item]!;
    const accepted = acceptedOptions(column, item);
    const evidence = {
      item: item.id,
      n: column.rows.length,
      p: mean(creditsOf(column)),
      ...(column.credit && { partCredit: true as const }),
      ...(unreached > 0 && { unreached }),
      pointBiserial: wasReached ? pointBiserial(column, totals) : null,
      discriminatingPower: wasReached ? discriminatingPower(column, cohorts) : null,
      optionIds: item.options,
      choices: wasReached && accepted.length > 0 ? choiceTable(column, cohorts, accepted) : null,
      ...(converged ? fit.items[column.item]! : { a: null, b: null }),
      fit: converged && wasReached ? itemFit(sheet, column, fit) : null,
    };
    const isJudged = wasReached && !guessed;
    return {
      ...evidence,
      findings: isJudged ? findingsFor(evidence, keys.get(column) ?? null) : [],
    };
  };

  return {
    quiz: sheet.quiz,
    students: whole.students.length,
    length: mean(graded.shown),
    fixedForm: isFixedForm(whole),
    meanScore: mean(graded.score),
    scores: barsOf(graded.score, (score) => score),
    kr20: kr20(sheet),
    ...scoreReliability(sheet),
    warnings,
    ...(leftOut && { leftOut }),
    items: whole.columns.map(analyseItem),
    diagnostics: fit.diagnostics,
    model: converged
      ? {
          ...testInformation(sheet, fit),
          abilities: barsOf(sheet.students, (student) => abilityBar(fit.abilities[student]!.mean)),
          checks: predictiveChecks(sheet, fit, createGenerator(seed, -1)),
        }
      : null,
    draws: converged ? whole.columns.map(({ item }) => itemDraws(fit.draws, item)) : [],
  };
}

export function abilityBar(theta: number): number {
  return ABILITY_STEP * Math.round(clamp(theta, -ABILITY_LIMIT, ABILITY_LIMIT) / ABILITY_STEP);
}

function barsOf(values: Iterable<number>, barOf: (value: number) => number): Bar[] {
  return [...groupBy(values, barOf)]
    .map(([at, members]) => ({ at, students: members.length }))
    .sort((left, right) => left.at - right.at);
}
