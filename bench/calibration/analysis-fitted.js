// Figures that need a fit for each simulated data set.
import { mean, range } from '#itemwise/psychometrics/arithmetic';
import { compareExams } from '#itemwise/psychometrics/exams/compare';
import { fitModel, fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { analyseQuizzes } from '#itemwise/reports/analyse';
import { sheetsOf } from '#itemwise/reports/answers';
import { Comparer, contributionOf } from '#itemwise/reports/comparison';
import { driftOf, difficultiesIn } from '#itemwise/reports/terms';
import { answersOf, rowsOf, trueReliability } from '../../tests/reports/analysis/classes.js';
import { simulation } from '../../tests/support/simulate.js';

const STUDIES = 10;

const percentOf = (values) => 100 * mean(values.map(Number));

/** Two terms of 150 students on 12 items. Item 0 leaks in the second; item 1 dips for the able. */
function twoTerms(seed) {
  const world = simulation(seed);
  const items = world.addItems(12);
  world.sit('1', world.addStudents(150), items);
  world.truth.b[0] -= 1.25;
  world.sit('2', world.addStudents(150, { mean: 0.3 }), items);
  const rows = rowsOf(world.finish());
  for (const row of rows.filter(({ item }) => item === 1)) {
    const theta = world.truth.theta[row.student];
    row.correct = world.random() < 0.15 + 0.7 * Math.exp(-((theta - 0.3) ** 2));
  }
  const answers = answersOf(rows);
  return analyseQuizzes(answers, fitModelSync(answers, { seed }), seed);
}

export function modelCheckFigures(figure, seed) {
  const runs = range(40)
    .map((at) => twoTerms(seed + at))
    .filter(([first]) => first.model);
  const drifts = runs.map(
    (terms) =>
      driftOf(
        terms.map((quiz, when) => ({ when, difficulties: difficultiesIn(quiz) })),
        1,
      )[1],
  );
  const sound = range(10).map((at) => at + 2);
  const unit = '%';
  figure(
    'drift: items 1.25 easier that are caught',
    percentOf(drifts.map((drift) => drift.get('0')?.drifted ?? false)),
    { unit },
  );
  figure(
    'drift: false alarms an item',
    percentOf(
      drifts.flatMap((drift) => sound.map((item) => drift.get(`${item}`)?.drifted ?? false)),
    ),
    { unit },
  );
  const quizzes = runs.flat();
  const misfits = ({ fit }) => fit.z > 2.58;
  figure(
    'item fit: humped items that are caught',
    percentOf(quizzes.map(({ items }) => misfits(items[1]))),
    { unit },
  );
  figure(
    'item fit: false alarms an item',
    percentOf(quizzes.flatMap(({ items }) => items.slice(2).map(misfits))),
    { unit },
  );
}

/** The paper's design: 71 classes on their own items, 20 on a bank of 24, and a pre-test for all. */
function study(seed) {
  const world = simulation(seed);
  const pretest = world.addItems(10, { meanB: 0, sdB: 1 });
  const bank = world.addItems(24, { medianA: 1.15, meanB: 0.35, sdB: 1 });
  const own = [];
  for (const number of range(91)) {
    const students = world.addStudents(world.classSize(number < 71 ? 17 : 24));
    const items = number < 71 ? world.addItems(10) : world.pick(bank, 10);
    if (number < 71) own.push(...items);
    world.sit(`class ${number}`, students, items);
    world.sit('pretest', students, pretest);
  }
  return { ...world.finish(), bank, own };
}

export async function groupFigures(figure, seed) {
  const covered = { corrected: [], pooled: [] };
  for (const at of range(STUDIES)) {
    const world = study(seed + at);
    const answers = answersOf(rowsOf(world));
    const groupOf = (item) =>
      world.own.includes(+item) ? 'a' : world.bank.includes(+item) ? 'b' : '';
    const comparer = new Comparer();
    for (const quiz of analyseQuizzes(answers, await fitModel(answers, { seed }), seed)) {
      comparer.add(contributionOf(quiz, groupOf), quiz.draws);
    }
    const [difference] = comparer.finish().differences;
    for (const name of ['a', 'b']) {
      const [own, bank] = [world.own, world.bank].map((items) =>
        mean(items.map((item) => world.truth[name][item])),
      );
      const covers = ({ low, high }) => low <= own - bank && own - bank <= high;
      covered.corrected.push(covers(difference[name]));
      covered.pooled.push(covers(difference.pooled[name]));
    }
  }
  const label = `${STUDIES} studies: differences in a and b between groups inside`;
  figure(`${label} their interval`, percentOf(covered.corrected), { unit: '%' });
  figure(`${label} the paper's interval`, percentOf(covered.pooled), { unit: '%' });
}

/** A voluntary question bank: keen students answer most of it, and early items are seen most. */
function sparseBank(seed) {
  const world = simulation(seed);
  const bank = world.addItems(60, { sdLogA: 0.4, sdB: 1 });
  for (const student of world.addStudents(400)) {
    const keenness = 0.15 + 0.85 * world.random() ** 2;
    world.sit(
      'bank',
      [student],
      bank.filter((item) => world.random() < keenness * (1 - item / 120)),
    );
  }
  return world.finish();
}

export function examFigures(figure, seed) {
  const exams = range(10).flatMap((at) => {
    const world = sparseBank(seed + at);
    const answers = answersOf(rowsOf(world));
    const fit = fitModelSync(answers, { seed });
    return compareExams(sheetsOf(answers)[0], fit, (item) => `${item % 8}`, 12).map((exam) => ({
      ...exam,
      truth: trueReliability(world.truth, exam.items),
    }));
  });
  for (const method of ['matrix', 'weighting', 'information']) {
    const average = (of) => mean(exams.filter((exam) => exam.method === method).map(of));
    figure(
      `12 of 60 items by ${method}: true reliability`,
      average(({ truth }) => truth),
    );
    figure(
      `12 of 60 items by ${method}: change group`,
      100 * average(({ movement }) => movement.moved),
      { unit: '%' },
    );
    figure(
      `12 of 60 items by ${method}: concepts of 8 covered`,
      average(({ concepts }) => concepts),
    );
  }
}
