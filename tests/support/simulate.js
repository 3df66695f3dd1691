// Seeded responses from the 2PL, with the truths that produced them.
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
