// Weighs "the key is right" against "this other option is the key", for each other option.
// A true key's chance rises with ability, and its distractors share the rest fairly evenly.
import { logistic, mean, range, sum, variance } from './arithmetic.js';
import { OMITTED, type Column, type Sheet } from './sheet.js';

const FEWEST_ANSWERS = 8;
/** Normal priors on a true key's log odds: their slope in ability, and their value at the mean. */
const SLOPE = { mean: 0.9, sd: 0.4 };
const INTERCEPT = { mean: 0.6, sd: 1 };
/** The Dirichlet prior on how distractors share the wrong answers. Higher is more even. */
const EVENNESS = 2;
/** The standard deviation of distractors' slopes: some tempt the weakest, some the middling. */
const DISTRACTOR_SLOPE_SD = 0.3;
/** How many times better a rival must explain the answers than the key does. */
const BAYES_FACTOR = 25;
const TYPICAL_DISCRIMINATION = 1.2;

/** A student's choice on one item, and their ability as every other answer shows it. */
export interface Chooser {
  choice: number;
  ability: number;
}

/**
 * Gives the choosers of any column. Abilities draw on all of a student's quizzes and take one
 * scoring step from the mean, so they need no fit and stand even where a fit has not converged.
 */
export function choosersIn(
  sheets: Sheet[],
  studentCount: number,
  marksOf: (column: Column) => Uint8Array,
): (sheet: Sheet, column: Column) => Chooser[] {
  const surplus = new Float64Array(studentCount);
  const weight = new Float64Array(studentCount);
  for (const { students, columns } of sheets) {
    for (const column of columns) {
      const [{ rows }, correct] = [column, marksOf(column)];
      const share = mean(correct);
      rows.forEach((row, at) => {
        surplus[students[row]!]! += correct[at]! - share;
        weight[students[row]!]! += share * (1 - share);
      });
    }
  }
  return ({ students }, column) => {
    const [{ rows, choice }, correct] = [column, marksOf(column)];
    const share = mean(correct);
    const choosers: Chooser[] = [];
    rows.forEach((row, at) => {
      if (choice[at] === OMITTED) return;
      const student = students[row]!;
      const precision = 1 + TYPICAL_DISCRIMINATION * (weight[student]! - share * (1 - share));
      const otherSurplus = surplus[student]! - (correct[at]! - share);
      choosers.push({
        choice: choice[at]!,
        ability: (TYPICAL_DISCRIMINATION * otherSurplus) / precision,
      });
    });
    return choosers;
  };
}

export interface LikelyKey {
  option: number;
  chosenBy: number;
  answered: number;
  /** Whether those who chose it did better elsewhere than those who chose any other option. */
  didBest: boolean;
}

/** The option that looks like the real key, or null if the accepted ones hold up. */
export function likelyKey(choosers: Chooser[], accepted: boolean[]): LikelyKey | null {
  if (choosers.length < FEWEST_ANSWERS) return null;
  const centre = mean(choosers.map(({ ability }) => ability));
  const abilities = Float64Array.from(choosers, ({ ability }) => ability - centre);
  // Accepted options count as one.
  const key: Candidate = { option: -1, count: 0, abilitySum: 0 };
  const byOption = accepted.map((isKey, option) => (isKey ? key : { ...key, option }));
  choosers.forEach(({ choice }, at) => {
    byOption[choice]!.count++;
    byOption[choice]!.abilitySum += abilities[at]!;
  });
  const candidates = [...new Set([key, ...byOption])];
  const rivals = candidates.filter(
    ({ count, abilitySum }) => count > key.count || (count > 1 && abilitySum > key.abilitySum),
  );
  if (rivals.length === 0) return null;

  const spread = variance(abilities);
  const evidence = (candidate: Candidate): number =>
    logEvidenceAsKey(candidate, abilities) +
    logEvidenceAsDistractors(
      candidates.filter((other) => other !== candidate),
      spread,
    );
  const scores = rivals.map(evidence);
  const best = Math.max(...scores);
  if (best - evidence(key) < Math.log(BAYES_FACTOR)) return null;
  const { option, count, abilitySum } = rivals[scores.indexOf(best)]!;
  const didBest =
    abilitySum > 1e-9 &&
    candidates.every((other) => other.abilitySum * count <= abilitySum * other.count);
  return { option, chosenBy: count, answered: choosers.length, didBest };
}

interface Candidate {
  option: number;
  count: number;
  abilitySum: number;
}

/** A Dirichlet-multinomial for their counts, and a normal approximation for who chose which. */
function logEvidenceAsDistractors(distractors: Candidate[], abilityVariance: number): number {
  const total = sum(distractors.map(({ count }) => count));
  const centre = sum(distractors.map(({ abilitySum }) => abilitySum)) / Math.max(1, total);
  const terms = distractors.map(({ count, abilitySum }) => ({
    counts: logRising(EVENNESS, count),
    pull: abilitySum - count * centre,
    weight: count * abilityVariance,
    precision: count * abilityVariance + DISTRACTOR_SLOPE_SD ** -2,
  }));
  const over = (term: (of: (typeof terms)[number]) => number): number => sum(terms.map(term));
  // Only differences between slopes matter, which takes one direction out of the quadratic form.
  const shared = over(({ weight, precision }) => weight - weight ** 2 / precision) + 1e-9;
  const gain =
    over(({ pull, precision }) => pull ** 2 / precision) +
    over(({ pull, weight, precision }) => (pull * weight) / precision) ** 2 / shared;
  const cost =
    over(({ precision }) => Math.log(precision * DISTRACTOR_SLOPE_SD ** 2)) +
    Math.log(shared / (total * abilityVariance + 1e-9));
  return (
    over(({ counts }) => counts) - logRising(EVENNESS * terms.length, total) + (gain - cost) / 2
  );
}

/** The logarithm of `start * (start + 1) * ...`, with this many factors. */
function logRising(start: number, factors: number): number {
  return sum(range(factors).map((step) => Math.log(start + step)));
}

/** Laplace's approximation to the evidence for a logistic regression of choosing it on ability. */
function logEvidenceAsKey({ count, abilitySum }: Candidate, abilities: Float64Array): number {
  let slope = 0;
  let intercept = Math.log((count + 1) / (abilities.length - count + 1));
  let determinant = 1;
  for (let step = 0, moved = 1; step < 20 && moved > 1e-3; step++) {
    let bySlope = abilitySum - (slope - SLOPE.mean) / SLOPE.sd ** 2;
    let byIntercept = count - (intercept - INTERCEPT.mean) / INTERCEPT.sd ** 2;
    let slopeCurve = SLOPE.sd ** -2;
    let interceptCurve = INTERCEPT.sd ** -2;
    let cross = 0;
    for (const ability of abilities) {
      const chance = logistic(slope * ability + intercept);
      const spread = chance * (1 - chance);
      bySlope -= chance * ability;
      byIntercept -= chance;
      slopeCurve += spread * ability * ability;
      interceptCurve += spread;
      cross += spread * ability;
    }
    determinant = slopeCurve * interceptCurve - cross * cross;
    const slopeStep = (interceptCurve * bySlope - cross * byIntercept) / determinant;
    const interceptStep = (slopeCurve * byIntercept - cross * bySlope) / determinant;
    slope += slopeStep;
    intercept += interceptStep;
    moved = Math.abs(slopeStep) + Math.abs(interceptStep);
  }
  const normaliser = sum(abilities.map((at) => Math.log1p(Math.exp(slope * at + intercept))));
  const penalty =
    ((slope - SLOPE.mean) / SLOPE.sd) ** 2 + ((intercept - INTERCEPT.mean) / INTERCEPT.sd) ** 2;
  return (
    slope * abilitySum + intercept * count - normaliser - (penalty + Math.log(determinant)) / 2
  );
}
