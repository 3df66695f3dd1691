// How well the choice of the next question measures a student, and how it feels to them.
import { OVERALL } from '#itemwise/domain/practice/ability';
import { Learner } from '#itemwise/domain/practice/learner';
import { DEFAULT_STANDARD } from '#itemwise/domain/outcomes';
import { logistic, mean, range } from '#itemwise/psychometrics/arithmetic';
import { progressOn } from '#itemwise/reports/practice-progress';
import { FIRST_SEED, OBJECTIVES, practiceWorld } from './world.js';

const STUDENTS = 1000;
const STUDENTS_AT_A_LEVEL = 200;
const SITTING = 20;

function atRandom(world, student, count) {
  const learner = new Learner(OBJECTIVES);
  for (const item of world.pick(world.bank, count))
    learner.answered(item, world.answer(student, item), 0, 'quiz');
  return learner;
}

function precision(figure, worlds, { spread, label, atMost }) {
  const errors = worlds.flatMap((world) =>
    range(STUDENTS).map(() => {
      const student = world.student(undefined, spread);
      return [world.practise(student, 12).learner, atRandom(world, student, 20)].map(
        ({ ability }) => (ability.mean(OVERALL) - student.ability) ** 2,
      );
    }),
  );
  const [chosen, drawn] = [0, 1].map((way) => Math.sqrt(mean(errors.map((pair) => pair[way]))));
  figure(`${label}: error after 12 chosen`, chosen);
  figure(`${label}: error after 20 at random`, drawn);
  figure(`${label}: ratio`, chosen / drawn, { atMost });
}

function success(figure, worlds, which, label, target) {
  for (const ability of [-1.5, -0.75, 0, 0.75, 1.5]) {
    const credits = worlds.flatMap((world) =>
      range(STUDENTS_AT_A_LEVEL).flatMap(() =>
        world
          .practise(world.student(ability), SITTING, { items: world[which] })
          .steps.map(({ credit }) => credit),
      ),
    );
    figure(`${label}: right at ability ${ability}`, 100 * mean(credits), { ...target, unit: '%' });
  }
}

/** A student who is one sd worse on the first objective, after a quiz of 20 random questions. */
function weakFirst(figure, worlds) {
  const hits = worlds.flatMap((world) =>
    range(STUDENTS_AT_A_LEVEL).flatMap(() => {
      const student = world.student(undefined, 0);
      student.on[1] -= 1;
      const learner = atRandom(world, student, 20);
      const { steps } = world.practise(student, SITTING, { learner });
      return steps.map(({ item }) => Number(item.objective === 1));
    }),
  );
  figure(`questions on the one weak objective of ${OBJECTIVES}`, 100 * mean(hits), { unit: '%' });
}

/** Of the questions missed among the first ten, those that are back by the thirtieth. */
function returns(figure, worlds) {
  const back = worlds.flatMap((world) =>
    range(STUDENTS_AT_A_LEVEL).flatMap(() => {
      const { steps } = world.practise(world.student(), 30);
      return steps
        .slice(0, 10)
        .flatMap(({ item, credit }, at) =>
          credit === 1 ? [] : Number(steps.slice(at + 1).some((later) => later.item === item)),
        );
    }),
  );
  figure('early misses that return within 30 questions', 100 * mean(back), { unit: '%' });
}

/** Truly weak is an expected score under the standard, on all of the objective's questions. */
function progress(figure, worlds, which, label) {
  const truths = { weak: [], strong: [] };
  for (const world of worlds) {
    for (const turn of range(STUDENTS_AT_A_LEVEL)) {
      const student = world.student();
      const { steps } = world.practise(student, 20 * (1 + (turn % 4)), { items: world[which] });
      for (let objective = 1; objective <= OBJECTIVES; objective++) {
        const questions = world[which].filter((item) => item.objective === objective);
        const evidence = steps
          .filter(({ item, as }) => item.objective === objective && as === 'new')
          .map((step) => ({ ...step, wasChosen: true }));
        const { level } = progressOn(evidence, questions, DEFAULT_STANDARD);
        const score = mean(
          questions.map(({ truth: { a, b } }) => logistic(a * (student.on[objective] - b))),
        );
        truths[level]?.push(Number(score < DEFAULT_STANDARD === (level === 'weak')));
      }
    }
  }
  const target = { atLeast: 90, unit: '%' };
  figure(`${label}: told "needs work" and truly so`, 100 * mean(truths.weak), target);
  figure(`${label}: told "going well" and truly so`, 100 * mean(truths.strong), target);
}

export function run(figure, worlds) {
  precision(figure, worlds, { spread: 0, label: 'one ability', atMost: 1 });
  precision(figure, worlds, { spread: 0.5, label: 'uneven objectives' });
  success(figure, worlds, 'bank', 'calibrated', { atLeast: 60, atMost: 80 });
  success(figure, worlds, 'rated', 'ratings alone');
  // Few of its questions are easy enough for the weakest students, however they are chosen.
  const narrow = range(5).map((at) => practiceWorld(FIRST_SEED + at, { sdB: 0.8 }));
  precision(figure, narrow, { spread: 0, label: 'narrow bank' });
  success(figure, narrow, 'bank', 'narrow bank');
  weakFirst(figure, worlds);
  returns(figure, worlds);
  progress(figure, worlds, 'bank', 'calibrated');
  progress(figure, worlds, 'rated', 'ratings alone');
}
