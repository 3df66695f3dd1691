// What a student's own answers allow them to be told about an objective.
import type { Candidate } from '../domain/practice/learner.js';
import { mean } from '../psychometrics/arithmetic.js';
import { masteryOf, tallyOf, type Mastery } from './outcomes/mastery.js';

export interface Evidence {
  item: Candidate;
  credit: number;
  /** It was picked to suit the student, so it counts by how hard it was. */
  wasChosen: boolean;
}

/** Only the latest count, so that a student who has got better is told so. */
const LATEST = 30;

export interface ObjectiveProgress {
  level: Mastery['level'];
  answers: number;
  right: number;
}

/** `questions` are all that the course has on the objective. */
export function progressOn(
  evidence: Evidence[],
  questions: Candidate[],
  standard: number,
): ObjectiveProgress {
  const latest = evidence.slice(-LATEST);
  const usual = mean(questions.map(({ curve }) => curve.b));
  const answers = latest.map(({ item: { curve }, credit, wasChosen }) => ({
    credit,
    harder: wasChosen ? curve.a * (curve.b - usual) : 0,
  }));
  return {
    level: masteryOf(tallyOf(answers, standard), standard).level,
    answers: latest.length,
    right: latest.filter(({ credit }) => credit === 1).length,
  };
}
