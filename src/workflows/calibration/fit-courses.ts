// Runs on a worker thread: it takes and gives plain data, and touches no database.
import { anchorFrom, type Anchor } from '../../psychometrics/anchors.js';
import type { Fit } from '../../psychometrics/fit.js';
import { fitModelSync } from '../../psychometrics/sampler/fit-model.js';
import { analyseQuizzes, type QuizAnalysis } from '../../reports/analyse.js';
import { partOf, poolCourses } from './pool-courses.js';
import type { CourseAnswers } from './read-course.js';

/** Fixed, so that the same answers always give the same report. */
export const SEED = 1;

/** What a joint fit settles for later fits of single courses. Anchors are by identity. */
export interface FittedScale {
  hyper: Fit['hyper'];
  anchors: Map<string, Anchor>;
}

export interface FitRequest {
  courses: CourseAnswers[];
  settled: FittedScale | null;
}

export interface FittedCourses {
  /** Beside `courses`. */
  analyses: (QuizAnalysis[] | Error)[];
  /** Null if the fit did not converge. */
  settled: FittedScale | null;
}

export default function fitCourses({ courses, settled }: FitRequest): FittedCourses {
  const { responses, numbers, shared, places } = poolCourses(courses);
  if (responses.itemCount === 0) return { analyses: courses.map(() => []), settled: null };
  const anchors = new Map(
    [...(settled?.anchors ?? [])].map(([identity, { a, b, steps }]) => [
      numbers.get(identity)!,
      { a, b, ...(steps && { steps }) },
    ]),
  );
  const given = settled ? { hyper: settled.hyper, anchors } : undefined;
  const fit = fitModelSync(responses, { seed: SEED, given });
  const analyses = courses.map((course, at) => {
    try {
      return analyseQuizzes(course, partOf(fit, places[at]!), SEED);
    } catch (error) {
      return error as Error;
    }
  });
  const found = new Map(
    shared.map((identity) => [identity, anchorFrom(fit, numbers.get(identity)!)]),
  );
  return {
    analyses,
    settled: fit.diagnostics.converged ? { hyper: fit.hyper, anchors: found } : null,
  };
}
