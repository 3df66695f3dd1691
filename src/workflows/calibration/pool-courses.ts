import { groupBy } from '../../domain/grouping.js';
import { range, sum } from '../../psychometrics/arithmetic.js';
import type { Fit, Responses } from '../../psychometrics/fit.js';
import { threadPool } from '../../psychometrics/sampler/threads.js';
import { reachedResponses } from '../../reports/reached.js';
import type { CourseAnswers } from './read-course.js';

/** Where one course's students and items lie among those of all. */
interface Place {
  firstStudent: number;
  studentCount: number;
  items: number[];
}

export interface Pooled {
  responses: Responses;
  /** The number of each item, by identity. */
  numbers: Map<string, number>;
  /** The identities that several courses have. */
  shared: string[];
  places: Place[];
}

/** One set of responses, with an ability for each student in each course. */
export function poolCourses(courses: CourseAnswers[]): Pooled {
  const reached = courses.map(reachedResponses);
  const total = sum(reached.map(({ correct }) => correct.length));
  const [student, item] = [new Int32Array(total), new Int32Array(total)];
  const correct = new Uint8Array(total);
  const credit = reached.some((own) => own.credit) ? new Float32Array(total) : undefined;
  const numbers = new Map<string, number>();
  const shared = new Set<string>();
  let filled = 0;
  let studentCount = 0;
  const places = courses.map((course, number) => {
    const own = reached[number]!;
    const items = course.identities.map((identity) => {
      if (numbers.has(identity)) shared.add(identity);
      else numbers.set(identity, numbers.size);
      return numbers.get(identity)!;
    });
    const firstStudent = studentCount;
    correct.set(own.correct, filled);
    credit?.set(own.credit ?? own.correct, filled);
    for (let at = 0; at < own.correct.length; at++, filled++) {
      student[filled] = firstStudent + own.student[at]!;
      item[filled] = items[own.item[at]!]!;
    }
    studentCount += course.studentCount;
    return { firstStudent, studentCount: course.studentCount, items };
  });
  const responses = { studentCount, itemCount: numbers.size, student, item, correct, credit };
  return { responses, numbers, shared: [...shared], places };
}

/** This many settle the hyperparameters so well that more would not move any item's estimate. */
const ENOUGH_RESPONSES = 300_000;

/**
 * Every course that shares an item, since the anchors need them all, and a sample of the rest,
 * which speak only to the hyperparameters. Course ids are hashes, so the first make a fair sample.
 */
export function enoughForScale(courses: CourseAnswers[]): CourseAnswers[] {
  const uses = groupBy(
    courses.flatMap(({ identities }) => identities),
    (identity) => identity,
  );
  let sampled = 0;
  return courses.filter(({ identities, correct }) => {
    if (identities.some((identity) => uses.get(identity)!.length > 1)) return true;
    if (sampled >= ENOUGH_RESPONSES) return false;
    sampled += correct.length;
    return true;
  });
}

/** One course's part of a pooled fit, numbered as the course's own answers are. */
export function partOf(fit: Fit, { firstStudent, studentCount, items }: Place): Fit {
  const { count, a, b, steps, firstStep, theta, thetaEvery } = fit.draws;
  const ownSteps: number[] = [];
  const stepEnds = items.map((item) =>
    ownSteps.push(
      ...range(firstStep[item + 1]! - firstStep[item]!).map((step) => firstStep[item]! + step),
    ),
  );
  const picked = (draws: Float32Array, parameters: number[]): Float32Array => {
    const part = new Float32Array(parameters.length * count);
    parameters.forEach((parameter, at) =>
      part.set(draws.subarray(parameter * count, (parameter + 1) * count), at * count),
    );
    return part;
  };
  const end = firstStudent + studentCount;
  return {
    ...fit,
    items: items.map((item) => fit.items[item]!),
    abilities: fit.abilities.slice(firstStudent, end),
    draws: {
      ...fit.draws,
      a: picked(a, items),
      b: picked(b, items),
      steps: picked(steps, ownSteps),
      firstStep: Int32Array.from([0, ...stepEnds]),
      theta: theta.subarray((firstStudent * count) / thetaEvery, (end * count) / thetaEvery),
    },
  };
}

export default poolCourses;

/** Pooling a large course's answers would hold up the worker. */
export const poolOnThread = threadPool<CourseAnswers[], Pooled>(new URL(import.meta.url));
