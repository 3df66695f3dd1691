// Simulated banks and students. The product sees only what calibration or a rater made of the truth.
import { curveOf } from '#itemwise/domain/practice/ability';
import { Learner } from '#itemwise/domain/practice/learner';
import { clamp, logistic, range } from '#itemwise/psychometrics/arithmetic';
import { createGenerator, normal, uniform } from '#itemwise/psychometrics/random';
import { fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { simulation } from '../../tests/support/simulate.js';

export const OBJECTIVES = 5;
/** The weights by which questions are chosen were tuned on lower seeds. */
export const FIRST_SEED = 201;
const BANK = 200;
const MEAN_B = -0.45;
const CALIBRATED_ON = 100;
/** Between a rating and the true difficulty. */
const RATING_CORRELATION = 0.4;

/**
 * `bank` is calibrated by the real sampler on one earlier class, and `rated` has ratings alone.
 * An item is `{ itemId, objective, curve, parameters, truth }`, with objectives from 1.
 */
export function practiceWorld(seed, { sdB = 1 } = {}) {
  const earlier = simulation(seed);
  earlier.sit(
    'earlier',
    earlier.addStudents(CALIBRATED_ON),
    earlier.addItems(BANK, { meanB: MEAN_B, sdB }),
  );
  const { responses, truth } = earlier.finish();
  const generator = createGenerator(seed, 17);
  const [random, gauss] = [() => uniform(generator), () => normal(generator)];
  const bank = fitModelSync(responses, { seed }).items.map((parameters, at) => ({
    itemId: String(at),
    objective: 1 + (at % OBJECTIVES),
    curve: curveOf(parameters, null),
    parameters,
    truth: { a: truth.a[at], b: truth.b[at] },
  }));
  const rated = bank.map((item) => {
    const signal = (RATING_CORRELATION * (item.truth.b - MEAN_B)) / sdB;
    const impression = signal + Math.sqrt(1 - RATING_CORRELATION ** 2) * gauss();
    const rating = clamp(Math.round(5.5 + 1.8 * impression), 1, 10);
    return { ...item, parameters: null, curve: curveOf(null, rating) };
  });

  const answer = ({ on }, { objective, truth: { a, b } }) =>
    Number(random() < logistic(a * (on[objective] - b)));

  return {
    bank,
    rated,
    random,
    pick: earlier.pick,
    answer,

    /** `on[objective]` differs from `ability` with an sd of `spread`. */
    student: (ability = gauss(), spread = 0.5) => ({
      ability,
      on: range(OBJECTIVES + 1).map((objective) => ability + (objective && spread * gauss())),
    }),

    /** One sitting, with a question a minute. A question that returns is no easier for it. */
    practise(student, count, { items = bank, learner = new Learner(OBJECTIVES), from = 0 } = {}) {
      const steps = range(count).map((minute) => {
        const at = from + 60_000 * minute;
        const { item, as } = learner.next(items, at, random);
        const credit = answer(student, item);
        learner.answered(item, credit, at, 'practice');
        return { item, as, credit, at };
      });
      return { learner, steps };
    },
  };
}
