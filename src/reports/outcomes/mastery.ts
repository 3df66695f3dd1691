// What a student's answers say of their mastery of one objective: the share of its marks that they
// would earn in the long run, beside the course's standard.
import { DEFAULT_STANDARD } from '../../domain/outcomes.js';
import { clamp, logistic, mean, variance } from '../../psychometrics/arithmetic.js';
import { normalQuantile } from '../../psychometrics/normal-quantile.js';

export { DEFAULT_STANDARD };
export const FEWEST_ANSWERS = 4;
/** How sure the answers must make us before we say weak or strong. */
const SURE = normalQuantile(0.9);
/** Shares are sums of fractions, so one that equals the standard can fall a hair short of it. */
const ROUNDING = 1e-6;

/** One student's answers on one objective, added up. */
export interface Tally {
  answers: number;
  earned: number;
  possible: number;
  /** The sum of each question's points squared. A few heavy questions say less than many light. */
  squares: number;
}

export const emptyTally = (): Tally => ({ answers: 0, earned: 0, possible: 0, squares: 0 });

export function addAnswer(tally: Tally, credit: number, points = 1): void {
  tally.answers++;
  tally.earned += credit * points;
  tally.possible += points;
  tally.squares += points * points;
}

export interface MarkedAnswer {
  /** From 0 to 1. */
  credit: number;
  points?: number;
  /** For a question picked to suit the student: its log odds above the objective's usual one. */
  harder?: number;
}

const logit = (share: number): number => Math.log(share / (1 - share));
const inside = (share: number): number => clamp(share, 0.01, 0.99);

/** An answer to a picked question counts by how it compares with a student at the standard. */
export function tallyOf(answers: MarkedAnswer[], standard = DEFAULT_STANDARD): Tally {
  const tally = emptyTally();
  const bar = inside(standard);
  for (const { credit, points, harder } of answers)
    addAnswer(tally, harder ? credit + bar - logistic(logit(bar) - harder) : credit, points);
  return tally;
}

const shareOf = ({ earned, possible }: Tally): number => clamp(earned / possible, 0, 1);
const effectiveAnswers = ({ possible, squares }: Tally): number => possible ** 2 / squares;

export const isEnough = ({ answers, possible }: Tally): boolean =>
  answers >= FEWEST_ANSWERS && possible > 0;

export const meets = (tally: Tally, standard: number): boolean =>
  shareOf(tally) >= standard - ROUNDING;

/** A beta distribution of mastery over a class: its mean, and how many answers it is worth. */
export interface ClassPrior {
  share: number;
  answers: number;
}

const USUAL_WORTH = 6;
const MOST_WORTH = 20;
const FEWEST_FOR_PRIOR = 8;
const HALF_TRUSTED = 100;

/**
 * By the method of moments. In a class where nearly all have mastered an objective, a few wrong
 * answers are more often bad luck than weakness, and this is what allows for it.
 */
export function classPriorOf(tallies: Tally[]): ClassPrior | undefined {
  const enough = tallies.filter(isEnough);
  if (enough.length < FEWEST_FOR_PRIOR) return undefined;
  const shares = enough.map(shareOf);
  const share = inside(mean(shares));
  const luck = mean(enough.map((tally) => 1 / effectiveAnswers(tally)));
  const spread = (variance(shares) / (share * (1 - share)) - luck) / Math.max(0.01, 1 - luck);
  // A small class with few answers each says little of its own spread.
  const evidence = enough.length * (1 / luck - 1);
  const trust = evidence / (evidence + HALF_TRUSTED);
  const steadied = trust * Math.max(spread, 0) + (1 - trust) / (USUAL_WORTH + 1);
  return { share, answers: clamp(1 / steadied - 1, 1, MOST_WORTH) };
}

export type Mastery =
  | { level: 'too-few'; answers: number }
  | {
      /** Weak and strong are at least 90% sure to be below and above the standard. */
      level: 'weak' | 'unclear' | 'strong';
      answers: number;
      /** Of the marks. */
      share: number;
      /** Whether that share reaches the standard, by luck or not. */
      met: boolean;
    };

/** Without a class to go by, a student is as likely to be above the standard as below it. */
export function masteryOf(
  tally: Tally,
  standard = DEFAULT_STANDARD,
  prior: ClassPrior = { share: inside(standard), answers: USUAL_WORTH },
): Mastery {
  const { answers } = tally;
  if (!isEnough(tally)) return { level: 'too-few', answers };
  const [share, met, worth] = [shareOf(tally), meets(tally, standard), effectiveAnswers(tally)];
  const right = share * worth + prior.share * prior.answers;
  const all = worth + prior.answers;
  // The angle of a beta variable is close to normal, with a spread that its mean does not affect.
  const angle = (of: number): number => Math.asin(Math.sqrt(clamp(of, 0, 1)));
  const above =
    2 * Math.sqrt(all) * (angle((right - 0.25) / (all - 0.5)) - angle(inside(standard)));
  const level = met ? (above >= SURE ? 'strong' : 'unclear') : above <= -SURE ? 'weak' : 'unclear';
  return { level, answers, share, met };
}

const Z = normalQuantile(0.975);

/** Wilson's 95% interval for the share of students like these who would meet a standard. */
export function shareRange(met: number, students: number): { low: number; high: number } {
  const centre = met + (Z * Z) / 2;
  const half = Z * Math.sqrt((met * (students - met)) / students + (Z * Z) / 4);
  const [low, high] = [centre - half, centre + half].map((end) =>
    clamp(end / (students + Z * Z), 0, 1),
  );
  return { low: low!, high: high! };
}
