// Simulated classes with known truths, shared by the tests and the benchmark.
import { logistic, mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { normalQuantile } from '#itemwise/psychometrics/normal-quantile';
import { AnswerLog } from '#itemwise/reports/answer-log';
import { sheetsOf } from '#itemwise/reports/answers';
import { simulation } from '../../support/simulate.js';

/** `Answers` from rows of `{ student, item, correct }`, which may add a quiz, attempt and choice. */
export function answersOf(rows, counting = {}) {
  const log = new AnswerLog();
  for (const { student, item, quiz = 'quiz', attempt = 1, correct, choice = '' } of rows) {
    log.add({ student: `${student}`, item: `${item}`, quiz, attempt, correct: !!correct, choice });
  }
  return log.finish({ superscore: false, ...counting });
}

/** A finished simulation's responses as rows. */
export function rowsOf({ responses, quizzes }) {
  let at = 0;
  return quizzes.flatMap(({ quiz, students, items }) =>
    students.flatMap((student) =>
      items.map((item) => ({ quiz, student, item, correct: responses.correct[at++] })),
    ),
  );
}

/** A sheet from a string for each student, with "1", "0" or "." (not shown) for each item. */
export function sheetOf(lines) {
  const rows = lines.flatMap((line, student) =>
    [...line].flatMap((mark, item) =>
      mark === '.' ? [] : { student, item, correct: mark === '1' },
    ),
  );
  return sheetsOf(answersOf(rows))[0];
}

const NODES = range(200).map((node) => normalQuantile((node + 0.5) / 200));

/** True variance over observed variance, for a score on `drawn` of the items chosen at random. */
export function trueReliability(
  truth,
  items,
  { mean: centre = 0, sd = 1 } = {},
  drawn = items.length,
) {
  const atNodes = NODES.map((z) => {
    const chances = items.map((item) =>
      logistic(truth.a[item] * (centre + sd * z - truth.b[item])),
    );
    const score = mean(chances);
    const spread = mean(chances.map((chance) => (chance - score) ** 2));
    const luckOfDraw = (spread * (items.length - drawn)) / (items.length - 1);
    return {
      score,
      error: (mean(chances.map((chance) => chance * (1 - chance))) + luckOfDraw) / drawn,
    };
  });
  const average = mean(atNodes.map(({ score }) => score));
  const signal = mean(atNodes.map(({ score }) => (score - average) ** 2));
  return signal / (signal + mean(atNodes.map(({ error }) => error)));
}

/** One class and the true reliability of its scores. Each student draws `drawn` of the items. */
export function soundClass(seed, { students, items = 10, drawn = items, ability, ...itemSpread }) {
  const world = simulation(seed);
  const pool = world.addItems(items, itemSpread);
  for (const student of world.addStudents(students ?? world.classSize(18), ability)) {
    world.sit('quiz', [student], world.pick(pool, drawn));
  }
  const [sheet] = sheetsOf(answersOf(rowsOf(world.finish())));
  return { sheet, truth: trueReliability(world.truth, pool, ability, drawn) };
}

/**
 * Students' choices on `items` items, as `choices[student][item]`, where option 0 is the key.
 * Distractors differ in pull, and in whom they pull. `guessing` lifts the floor of each curve.
 */
export function simulateChoices(
  seed,
  { students, items, options = 4, guessing = 0, ...itemSpread },
) {
  const world = simulation(seed);
  const { random, truth } = world;
  const pulls = world.addItems(items, itemSpread).map(() =>
    range(options - 1).map(() => ({
      level: 0.7 * normalQuantile(random()),
      slope: 0.3 * normalQuantile(random()),
    })),
  );
  return world.addStudents(students).map((student) =>
    pulls.map((distractors, item) => {
      const theta = truth.theta[student];
      if (random() < guessing + (1 - guessing) * logistic(truth.a[item] * (theta - truth.b[item])))
        return 0;
      const weights = distractors.map(({ level, slope }) => Math.exp(level + slope * theta));
      let left = random() * sum(weights);
      return 1 + weights.findIndex((weight) => (left -= weight) < 0);
    }),
  );
}

/** Marks `choices[student][item]` (null if omitted) against `keys`. Ten items make a quiz. */
export function markedAnswers(choices, keys, options) {
  const rows = choices.flatMap((chosen, student) =>
    chosen.map((choice, item) => ({
      student,
      item,
      quiz: `quiz ${Math.floor(item / 10)}`,
      correct: choice === keys[item],
      choice: `${choice ?? ''}`,
    })),
  );
  const describe = (item) => ({ options: range(options).map(String), key: `${keys[item]}` });
  return answersOf(rows, { describe });
}
