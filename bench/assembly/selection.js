// How few questions from a calibrated bank match a random 20-question quiz, judged by the truth.
import { logistic, mean, range } from '#itemwise/psychometrics/arithmetic';
import {
  cautious,
  predictedReliability,
  selectByInformation,
  shortestReaching,
} from '#itemwise/psychometrics/exams/by-information';
import { selectHardest } from '#itemwise/psychometrics/exams/hardest-first';

import { normalQuantile } from '#itemwise/psychometrics/normal-quantile';
import { fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { simulation } from '../../tests/support/simulate.js';

const BANKS = 30;
const CONCEPTS = 5;
const CLASS = { mean: 0, sd: 1 };
const ABILITIES = range(200).map((at) => normalQuantile((at + 0.5) / 200));

/** The share of the variance of the sum score that comes from ability. */
function trueReliability(items) {
  const chances = ABILITIES.map((theta) =>
    items.map(({ truth }) => logistic(truth.a * (theta - truth.b))),
  );
  const scores = chances.map((row) => row.reduce((sum, p) => sum + p, 0));
  const signal = mean(scores.map((score) => (score - mean(scores)) ** 2));
  return (
    signal / (signal + mean(chances.map((row) => row.reduce((sum, p) => sum + p * (1 - p), 0))))
  );
}

function trial(seed) {
  const world = simulation(seed);
  // A mean discrimination of 1.3.
  world.sit(
    'earlier',
    world.addStudents(200),
    world.addItems(100, { medianA: 1.3 * Math.exp(-(0.3 ** 2) / 2) }),
  );
  const { responses, truth } = world.finish();
  const bank = fitModelSync(responses, { seed }).items.map((estimate, item) => ({
    item,
    concept: String(item % CONCEPTS),
    ...cautious(estimate),
    truth: { a: truth.a[item], b: truth.b[item] },
  }));
  const randomQuizzes = range(50).map(() => world.pick(bank, 20));
  const goal = mean(randomQuizzes.map(trueReliability));
  const needed = range(101)
    .slice(1)
    .find((length) => trueReliability(selectByInformation(bank, CLASS, length)) >= goal);
  const predictedGoal = mean(randomQuizzes.map((quiz) => predictedReliability(quiz, CLASS)));
  const assembled = shortestReaching(bank, CLASS, predictedGoal, 50);
  const hardest = selectHardest(
    bank.map((item) => ({ ...item, difficulty: item.truth.b })),
    10,
  );
  return {
    goal,
    needed,
    length: assembled.length,
    reached: trueReliability(assembled),
    predicted: predictedReliability(assembled, CLASS),
    hardest: trueReliability(hardest),
    best: trueReliability(selectByInformation(bank, CLASS, 10)),
  };
}

export function run(figure) {
  const trials = range(BANKS).map((at) => trial(7000 + at));
  const average = (name) => mean(trials.map((result) => result[name]));
  figure('true reliability of a random 20', average('goal'));
  figure('questions by information that truly reach it', average('needed'), { atMost: 10.5 });
  figure('questions when stopping on the prediction', average('length'));
  figure('  their predicted reliability', average('predicted'));
  figure('  their true reliability', average('reached'));
  figure('true reliability of 10 by information', average('best'));
  figure('true reliability of the hardest 10', average('hardest'));
}
