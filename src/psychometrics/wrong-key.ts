// Weighs "the key is right" against "nobody knew" and, for each other option, "this is the key"
// and "this is right too".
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
const BAYES_FACTOR = 15;
/** The share of questions that nobody knows, before a class's other questions are seen. */
const USUALLY_UNKNOWN = 0.1;
/**
 * One hard question in a quiz is usual, but several that nobody knew mean that more may be. The
 * factor needed over "nobody knew" is `factor` at `others` of them, and grows with their cube.
 */
const OVER_UNKNOWN = { factor: 7, others: 2 };
/** In standard errors: how far each of two right answers' choosers must lead those of the rest. */
const LEAD = { second: 1.5, key: 1 };
/** Guesses, and the choice between two right answers, are shared more evenly than mistakes. */
const GUESS_EVENNESS = 12;
/** How many times better two right answers must explain them than either alone. */
const SECOND_ANSWER_FACTOR = 5;
/** If more chose neither, the question is hard, and a hard question's distractors draw anyone. */
const MOST_LEFT_WRONG = 0.4;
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
): (sheet: Sheet, column: Column, choice: Int8Array) => Chooser[] {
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
  return ({ students }, column, choice) => {
    const [{ rows }, correct] = [column, marksOf(column)];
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
  /** Where answers are typed, the one that `option` stands for. */
  answer?: string;
  chosenBy: number;
  answered: number;
  /** Whether those who chose it did better elsewhere than those who chose any other option. */
  didBest: boolean;
  /** The accepted answer looks right as well. */
  second?: true;
  /** It may be: those who chose it were abler than those who chose neither. */
  perhapsBoth?: true;
}

/** Each explanation's log evidence, less that of the key as it stands. */
export interface Weighed {
  nobodyKnew: number;
  /** The best case for another option, if there is any. */
  rival: { found: LikelyKey; evidence: number } | null;
}

/** The chance that nobody knew a question, on its own answers. */
export function chanceUnknown({ nobodyKnew, rival }: Weighed): number {
  const known =
    Math.exp(-nobodyKnew) + (rival ? Math.exp(rival.evidence - nobodyKnew) / BAYES_FACTOR : 0);
  return USUALLY_UNKNOWN / (USUALLY_UNKNOWN + (1 - USUALLY_UNKNOWN) * known);
}

/**
 * The option that looks like the real key or a second one, or null if the accepted ones hold up.
 * `unknown` is how many of its quiz's other questions nobody knew.
 */
export function likelyKey(
  { nobodyKnew, rival }: Weighed,
  unknown: number,
  bayesFactor = BAYES_FACTOR,
): LikelyKey | null {
  if (rival === null) return null;
  const { found, evidence } = rival;
  const overKey = found.second ? SECOND_ANSWER_FACTOR : bayesFactor;
  const overUnknown = OVER_UNKNOWN.factor * (unknown / OVER_UNKNOWN.others) ** 3;
  const doubt = overKey * Math.exp(-evidence) + overUnknown * Math.exp(nobodyKnew - evidence);
  return doubt <= 1 ? found : null;
}

/**
 * Null with too few answers. Of `typed` answers, the last option stands for all the rare ones. Many
 * students make the same slip, so there only an answer from the abler ones can be a rival.
 */
export function weighKey(choosers: Chooser[], accepted: boolean[], typed = false): Weighed | null {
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
  const spread = variance(abilities);
  const evidence = (...right: Candidate[]): number =>
    logEvidenceAsKey(
      sum(right.map(({ count }) => count)),
      sum(right.map(({ abilitySum }) => abilitySum)),
      abilities,
    ) +
    logEvidenceOfShares(right, spread, GUESS_EVENNESS) +
    logEvidenceOfShares(
      candidates.filter((other) => !right.includes(other)),
      spread,
      EVENNESS,
    );
  const asKeyed = evidence(key);
  const nobodyKnew = logEvidenceOfShares(candidates, spread, GUESS_EVENNESS) - asKeyed;

  const claims = candidates.flatMap((rival) => {
    if (rival === key || rival.count < 2) return [];
    if (typed && (rival === byOption.at(-1) || rival.abilitySum < -1e-9)) return [];
    const restCount = choosers.length - key.count - rival.count;
    const restMean = -(key.abilitySum + rival.abilitySum) / restCount;
    const lead = ({ count, abilitySum }: Candidate): number =>
      (abilitySum / count - restMean) / Math.sqrt(spread * (1 / count + 1 / restCount));
    const couldReplace = rival.count > key.count || rival.abilitySum > key.abilitySum;
    const alone = couldReplace ? evidence(rival) : -Infinity;
    // Popularity alone makes a good distractor, not a right answer.
    const standsOut =
      restCount < choosers.length * MOST_LEFT_WRONG &&
      rival.abilitySum > 0 &&
      lead(rival) > LEAD.second;
    // A key that able students chose is not simply replaced.
    const keyHolds = alone > asKeyed && lead(key) > LEAD.second;
    const keyLeads = restCount > 0 && key.count > 1 && lead(key) > LEAD.key;
    const both = keyLeads && (keyHolds || standsOut) ? evidence(rival, key) : -Infinity;
    // A close call is a wrong key that is `perhapsBoth`, which is more urgent and has the same remedy.
    const couldJoin = both > alone + Math.log(SECOND_ANSWER_FACTOR);
    return [
      ...(couldReplace
        ? [{ rival, claim: alone, notes: keyLeads ? { perhapsBoth: true as const } : {} }]
        : []),
      ...(couldJoin ? [{ rival, claim: both, notes: { second: true as const } }] : []),
    ];
  });
  const [best] = claims.sort((one, other) => other.claim - one.claim);
  if (!best) return { nobodyKnew, rival: null };
  const { option, count, abilitySum } = best.rival;
  const didBest =
    abilitySum > 1e-9 &&
    candidates.every((other) => other.abilitySum * count <= abilitySum * other.count);
  const found = { option, chosenBy: count, answered: choosers.length, didBest, ...best.notes };
  return { nobodyKnew, rival: { found, evidence: best.claim - asKeyed } };
}

interface Candidate {
  option: number;
  count: number;
  abilitySum: number;
}

/** A Dirichlet-multinomial for their counts, and a normal approximation for who chose which. */
function logEvidenceOfShares(
  distractors: Candidate[],
  abilityVariance: number,
  evenness: number,
): number {
  const total = sum(distractors.map(({ count }) => count));
  const centre = sum(distractors.map(({ abilitySum }) => abilitySum)) / Math.max(1, total);
  const terms = distractors.map(({ count, abilitySum }) => ({
    counts: logRising(evenness, count),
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
    over(({ counts }) => counts) - logRising(evenness * terms.length, total) + (gain - cost) / 2
  );
}

/** The logarithm of `start * (start + 1) * ...`, with this many factors. */
function logRising(start: number, factors: number): number {
  return sum(range(factors).map((step) => Math.log(start + step)));
}

/** Laplace's approximation to the evidence for a logistic regression of choosing it on ability. */
function logEvidenceAsKey(count: number, abilitySum: number, abilities: Float64Array): number {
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
  const narrowing = Math.log(determinant * (SLOPE.sd * INTERCEPT.sd) ** 2);
  return slope * abilitySum + intercept * count - normaliser - (penalty + narrowing) / 2;
}
