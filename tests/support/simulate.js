// Seeded responses from the 2PL and the generalised partial credit model, with the truths that produced them.
import { range, sum } from '#itemwise/psychometrics/arithmetic';
import { createGenerator, normal, uniform } from '#itemwise/psychometrics/random';

/**
 * A world to fill: `sit(quiz, addStudents(25), addItems(10))`, then `finish()`. Students and items
 * are indices. `finish()` gives `{ responses, truth: { a, b, theta }, quizzes }`, where each quiz
 * is `{ quiz, students, items }`.
 */
export function simulation(seed) {
  const generator = createGenerator(seed, 1000);
  const truth = { a: [], b: [], theta: [] };
  const rows = { student: [], item: [], correct: [] };
  const quizzes = [];
  const random = () => uniform(generator);
  const gauss = (mean, sd) => mean + sd * normal(generator);

  return {
    truth,
    random,
    addStudents: (count, { mean = 0, sd = 1 } = {}) =>
      Array.from({ length: count }, () => truth.theta.push(gauss(mean, sd)) - 1),

    /** A `medianA` of 0 gives items that everyone answers by coin flip. */
    addItems: (count, { medianA = 1.25, sdLogA = 0.3, meanB = -0.45, sdB = 0.8 } = {}) =>
      Array.from({ length: count }, () => {
        truth.a.push(medianA * Math.exp(gauss(0, sdLogA)));
        return truth.b.push(gauss(meanB, sdB)) - 1;
      }),

    /** `count` of the values, in random order. */
    pick(values, count) {
      const pool = [...values];
      return Array.from({ length: count }, () => pool.splice(random() * pool.length, 1)[0]);
    },

    /** A class size: skewed to the right, as real ones are. */
    classSize: (mean) => 4 + Math.round((mean - 4) * Math.exp(gauss(-0.32, 0.8))),

    sit(quiz, students, items) {
      quizzes.push({ quiz, students, items });
      for (const student of students) {
        for (const item of items) {
          const logOdds = truth.a[item] * (truth.theta[student] - truth.b[item]);
          rows.student.push(student);
          rows.item.push(item);
          rows.correct.push(random() < 1 / (1 + Math.exp(-logOdds)) ? 1 : 0);
        }
      }
    },

    finish: () => ({
      responses: {
        studentCount: truth.theta.length,
        itemCount: truth.a.length,
        student: Int32Array.from(rows.student),
        item: Int32Array.from(rows.item),
        correct: Uint8Array.from(rows.correct),
      },
      truth,
      quizzes,
    }),
  };
}

/** One class sitting one quiz. */
export function simulateClass(seed, { students = 25, items = 10, ...itemSpread } = {}) {
  const world = simulation(seed);
  world.sit('quiz', world.addStudents(students), world.addItems(items, itemSpread));
  return world.finish();
}

/**
 * One class on a quiz whose items are in turn right or wrong, and of 2, 3 or 4 steps. `truth.steps`
 * has the abilities at which each level of marks overtakes the one below.
 */
export function simulateMarks(seed, { students, items }) {
  const generator = createGenerator(seed, 1001);
  const gauss = (mean, sd) => mean + sd * normal(generator);
  const theta = range(students).map(() => gauss(0, 1));
  const a = range(items).map(() => Math.exp(gauss(0.1, 0.3)));
  const b = range(items).map(() => gauss(-0.3, 0.7));
  const steps = b.map((centre, item) => {
    const gaps = range([1, 2, 1, 3, 1, 4][item % 6]).map((step) => gauss(0.5 * step, 0.5));
    return gaps.map((gap) => centre + gap - sum(gaps) / gaps.length);
  });
  const cells = range(students * items);
  const student = Int32Array.from(cells, (at) => at / items);
  const item = Int32Array.from(cells, (at) => at % items);
  const credit = Float32Array.from(cells, (at) => {
    const odds = [1];
    for (const step of steps[item[at]])
      odds.push(odds.at(-1) * Math.exp(a[item[at]] * (theta[student[at]] - step)));
    let left = uniform(generator) * sum(odds);
    return odds.findIndex((share) => (left -= share) < 0) / (odds.length - 1);
  });
  const correct = Uint8Array.from(credit);
  return {
    responses: { studentCount: students, itemCount: items, student, item, correct, credit },
    truth: { a, b, steps, theta },
  };
}

/** Classes of uneven size, each with a quiz of its own, and a pre-test for all if asked. */
export function simulateClasses(seed, { classes, meanSize = 18, items = 10, pretestItems = 0 }) {
  const world = simulation(seed);
  const pretest = world.addItems(pretestItems, { meanB: 0, sdB: 1 });
  for (let number = 1; number <= classes; number++) {
    const students = world.addStudents(world.classSize(meanSize));
    world.sit(`quiz-${number}`, students, world.addItems(items));
    if (pretestItems > 0) world.sit('pretest', students, pretest);
  }
  return world.finish();
}
