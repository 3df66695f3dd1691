// Whose quiz results have dropped by more than luck explains. Quizzes differ in difficulty, so
// each result is taken as a place in the class.
import { mean, NO_VARIANCE, sum, variance } from '../../psychometrics/arithmetic.js';
import { normalQuantile } from '../../psychometrics/normal-quantile.js';
import type { QuizResults } from './results.js';

/** The share of steady students who may be listed, over all the spans tried. */
const FALSE_ALARMS = 0.04;
/** A student's latest quizzes, in these numbers, are compared with all before them. */
const SPANS = [2, 4, 8];
const FEWEST_BEFORE = 2;
const FEWEST_STUDENTS = 5;

type Scores = Pick<QuizResults, 'shares' | 'questions'>;

export interface Period {
  quizzes: number;
  share: number;
  /** The class's mean on the same quizzes. */
  classShare: number;
}

export interface Fall {
  before: Period;
  lately: Period;
}

interface Placed extends Scores {
  /** Normal scores of the ranks, with mean 0 and variance 1. */
  places: Float64Array;
  classShare: number;
}

function placed(quiz: Scores): Placed[] {
  const sorted = quiz.shares.filter((share) => !Number.isNaN(share)).sort();
  const count = sorted.length;
  // Where most did not sit it, those who did are not the class.
  if (count < Math.max(FEWEST_STUDENTS, quiz.shares.length / 2)) return [];
  const scoreOf = new Map<number, number>();
  for (let from = 0, to = 0; from < count; from = to) {
    while (sorted[to] === sorted[from]) to++;
    scoreOf.set(sorted[from]!, normalQuantile((from + to) / 2 / count));
  }
  const scores = sorted.map((share) => scoreOf.get(share)!);
  const [centre, spread] = [mean(scores), variance(scores)];
  if (spread < NO_VARIANCE) return [];
  const places = quiz.shares.map((share) => ((scoreOf.get(share) ?? NaN) - centre) / spread ** 0.5);
  return [{ ...quiz, places, classShare: mean(sorted) }];
}

/** A quiz's correlation with ability, by Spearman and Brown. */
const loadingOf = ({ questions }: Scores, perQuestion: number): number =>
  Math.sqrt((questions * perQuestion) / (1 + questions * perQuestion));

/**
 * What one question tells of ability, from how well each quiz agrees with the next. Being better
 * at one topic than another lowers it, and so counts as luck and not as a fall.
 */
function informationPerQuestion(quizzes: Placed[]): number {
  const pairs = quizzes.slice(1).map((later, at) => {
    const earlier = quizzes[at]!;
    const gaps = later.places
      .map((place, student) => (place - earlier.places[student]!) ** 2)
      .filter((gap) => !Number.isNaN(gap));
    return { earlier, later, freedom: Math.max(0, gaps.length - 1), squares: sum(gaps) };
  });
  const observed = sum(pairs.map(({ squares }) => squares));
  let [low, high] = [0.001, 2];
  for (let round = 0; round < 20; round++) {
    const middle = Math.sqrt(low * high);
    const expected = pairs.map(
      ({ earlier, later, freedom }) =>
        2 * freedom * (1 - loadingOf(earlier, middle) * loadingOf(later, middle)),
    );
    if (sum(expected) > observed) low = middle;
    else high = middle;
  }
  return low;
}

/** For each student, their fall or null. The quizzes are in the order that they were sat. */
export function fallsIn(results: Scores[], students: number): (Fall | null)[] {
  const quizzes = results.flatMap(placed);
  const perQuestion = informationPerQuestion(quizzes);

  return Array.from({ length: students }, (_, student) => {
    const sat = quizzes.filter(({ places }) => !Number.isNaN(places[student]));
    const abilityOn = (some: Placed[]): { ability: number; error: number } => {
      let [total, information] = [0, 0];
      for (const quiz of some) {
        const weight = quiz.questions * perQuestion;
        total += (weight * quiz.places[student]!) / loadingOf(quiz, perQuestion);
        information += weight;
      }
      return { ability: total / information, error: 1 / information };
    };
    const periodOf = (some: Placed[]): Period => ({
      quizzes: some.length,
      share: mean(some.map(({ shares }) => shares[student]!)),
      classShare: mean(some.map(({ classShare }) => classShare)),
    });

    const spans = SPANS.filter((span) => sat.length - span >= Math.max(FEWEST_BEFORE, span / 2));
    let fall: Fall | null = null;
    let steepest = normalQuantile(1 - FALSE_ALARMS / Math.max(1, spans.length));
    for (const span of spans) {
      const [before, lately] = [sat.slice(0, -span), sat.slice(-span)];
      const [was, is] = [abilityOn(before), abilityOn(lately)];
      const drop = (was.ability - is.ability) / Math.sqrt(was.error + is.error);
      if (drop <= steepest) continue;
      const found = { before: periodOf(before), lately: periodOf(lately) };
      // Full marks on an easy quiz are a lower place than on a hard one, and no fall.
      if (found.lately.share === 1) continue;
      [steepest, fall] = [drop, found];
    }
    return fall;
  });
}
