// How often "weak" and "falling" are true, in simulated classes whose abilities are known.
import { CreditsBuilder } from '#itemwise/domain/credits';
import { DEFAULT_SETTINGS } from '#itemwise/domain/quiz';
import { logistic, mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { createGenerator, normal, uniform } from '#itemwise/psychometrics/random';
import { fallsIn } from '#itemwise/reports/outcomes/falling';
import { classPriorOf, masteryOf } from '#itemwise/reports/outcomes/mastery';
import { ClassResults } from '#itemwise/reports/outcomes/results';

const generator = createGenerator(17);
const [random, gauss] = [() => uniform(generator), () => normal(generator)];
const STUDENTS_A_CASE = 6000;
/** A case with fewer calls than this says little by itself, and counts only in the total. */
const FEWEST_CALLS = 100;

/** Half can be guessed, and a fifth are worth three marks. */
const question = (itemId, meanB) => ({
  itemId,
  a: Math.exp(0.15 + 0.35 * gauss()),
  b: meanB + gauss(),
  floor: random() < 0.5 ? 0.25 : 0,
  points: random() < 0.2 ? 3 : 1,
});
const chance = (ability, { a, b, floor }) => floor + (1 - floor) * logistic(a * (ability - b));

/** Through the product's own marking. An ability of NaN is an absence. */
function sit(questions, abilities) {
  const builder = new CreditsBuilder({ settings: DEFAULT_SETTINGS, regrades: [] });
  const key = { accepted: ['right'] };
  const shown = questions.map(({ itemId, points }) => ({ itemId, points, kind: 'single', key }));
  for (const [student, ability] of abilities.entries()) {
    if (Number.isNaN(ability)) continue;
    const answers = Object.fromEntries(
      questions.map((one) => [
        one.itemId,
        { response: random() < chance(ability, one) ? 'right' : 'wrong' },
      ]),
    );
    const personId = String(student);
    builder.addStudent([{ personId, shown, answers, marks: [], submittedAt: new Date() }]);
  }
  return builder.finish();
}

const casesOf = (choices) =>
  Object.entries(choices).reduce(
    (cases, [name, values]) =>
      cases.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );
const percent = (part, whole) => (100 * part) / whole;
const total = (rows, name) => sum(rows.map((row) => row[name]));

/** Truly weak is an expected share of the marks, on the questions asked, under the standard. */
function weakCase({ size, answers, meanB, standard }) {
  const counts = { called: 0, right: 0, farUnder: 0, caught: 0 };
  for (let done = 0; done < STUDENTS_A_CASE; done += size) {
    const questions = range(answers).map((at) => question(`q${at}`, meanB));
    const abilities = range(size).map(gauss);
    const tags = new Map(questions.map(({ itemId }) => [itemId, 'objective']));
    const results = new ClassResults(range(size).map(String), ['objective'], tags);
    results.addQuiz('quiz', [sit(questions, abilities)]);
    const { tallies } = results.objectives.get('objective');
    const prior = classPriorOf(tallies);
    for (const [student, tally] of tallies.entries()) {
      const earned = questions.map((one) => one.points * chance(abilities[student], one));
      const truth = sum(earned) / tally.possible;
      const called = masteryOf(tally, standard, prior).level === 'weak';
      counts.called += called;
      counts.right += called && truth < standard;
      counts.farUnder += truth < standard - 0.2;
      counts.caught += called && truth < standard - 0.2;
    }
  }
  return counts;
}

export function weak(figure) {
  const rows = casesOf({
    size: [6, 16, 60, 300],
    answers: [4, 8, 20],
    meanB: [-1.5, -0.5, 0.5],
    standard: [0.5, 0.7, 0.85],
  }).map((one) => ({ ...one, ...weakCase(one) }));
  const target = { atLeast: 90, unit: '%' };
  const trueShare = (some) => percent(total(some, 'right'), total(some, 'called'));
  figure(`called weak and truly so, over ${rows.length} kinds of class`, trueShare(rows), target);
  for (const name of ['size', 'answers', 'meanB', 'standard']) {
    for (const value of new Set(rows.map((row) => row[name])))
      figure(`  ${name} ${value}`, trueShare(rows.filter((row) => row[name] === value)), target);
  }
  const [worst] = rows
    .filter(({ called }) => called >= FEWEST_CALLS)
    .sort((one, other) => trueShare([one]) - trueShare([other]));
  const { size, answers, meanB, standard } = worst;
  figure(
    `  the worst kind (size ${size}, answers ${answers}, meanB ${meanB}, standard ${standard})`,
    trueShare([worst]),
    { unit: '%' },
  );
  for (const count of [4, 8, 20]) {
    const some = rows.filter((row) => row.answers === count);
    const caught = percent(total(some, 'caught'), total(some, 'farUnder'));
    figure(`20 points or more under and called weak, from ${count} answers`, caught, { unit: '%' });
  }
}

/** `topics` is the sd of a student's ability from one quiz to the next, about a level that stays. */
function fallingCase({ size, quizzes, questions, topics, falling }) {
  const counts = { steady: 0, listed: 0, fell: 0, caught: 0 };
  const from = quizzes - Math.max(2, Math.round(quizzes / 3));
  for (let done = 0; done < STUDENTS_A_CASE / 2; done += size) {
    const students = range(size).map(() => ({ ability: gauss(), falls: random() < falling }));
    const results = new ClassResults(range(size).map(String), [], new Map());
    for (const quiz of range(quizzes)) {
      const length = questions === 'mixed' ? 5 + Math.floor(26 * random()) : questions;
      const meanB = -0.5 + 0.5 * gauss();
      const abilities = students.map(({ ability, falls }) =>
        random() < 0.05 ? NaN : ability + topics * gauss() - (falls && quiz >= from),
      );
      const asked = range(length).map((at) => question(`q${at}`, meanB));
      results.addQuiz(String(quiz), [sit(asked, abilities)]);
    }
    for (const [student, fall] of fallsIn(results.quizzes, size).entries()) {
      const { falls } = students[student];
      counts[falls ? 'fell' : 'steady']++;
      counts[falls ? 'caught' : 'listed'] += fall !== null;
    }
  }
  return counts;
}

export function falling(figure) {
  const kinds = { quizzes: [4, 6, 12, 20], questions: [10, 20, 'mixed'], topics: [0, 0.4] };
  const steady = casesOf({ size: [16, 100], ...kinds, falling: [0] }).map(fallingCase);
  const listed = steady.map((row) => percent(row.listed, row.steady));
  const target = { atMost: 5, unit: '%' };
  figure(`unchanged and listed as falling, ${steady.length} kinds of class`, mean(listed), target);
  figure('  in the worst kind', Math.max(...listed), target);
  for (const quizzes of kinds.quizzes) {
    for (const questions of [10, 20]) {
      const rows = kinds.topics.map((topics) =>
        fallingCase({ size: 100, quizzes, questions, topics, falling: 0.1 }),
      );
      const caught = percent(total(rows, 'caught'), total(rows, 'fell'));
      figure(`falls of one sd caught, ${quizzes} quizzes of ${questions}`, caught, { unit: '%' });
    }
  }
}
