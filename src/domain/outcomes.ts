export const DEFAULT_STANDARD = 0.7;

/** How one term's students of one course did on one objective. */
export interface Outcome {
  course: string;
  /** The months of its first and last submission, as "2026-09". */
  from: string;
  to: string;
  objectiveId: string;
  objective: string;
  /** In the course's list, from 1. */
  position: number;
  standard: number;
  questions: number;
  quizzes: number;
  /** Those with enough answers to judge, and how many of them met the standard. */
  students: number;
  met: number;
  /** Those with too few answers. Null once the counts are coarsened. */
  unjudged: number | null;
  /** In coarsened counts, the group that is too small to give. */
  few?: 'met' | 'short';
}

export const SMALLEST_GROUP = 5;
/** How far a coarsened count can be from the true one. */
export const SLACK = 2;

/**
 * What may be told to somebody who may not see students. A group under five always gets the same
 * stand-in, and the others are rounded to fives. Totals must be made from these counts alone: then
 * no subtraction, of them or from a class's known size, gives a small group back.
 */
export function coarsened<One extends Outcome>(outcome: One): One[] {
  if (outcome.unjudged === null) return [outcome];
  if (outcome.students < 2 * SMALLEST_GROUP) return [];
  const rounded = (count: number): number => SMALLEST_GROUP * Math.round(count / SMALLEST_GROUP);
  const students = rounded(outcome.students);
  const coarse = { ...outcome, students, unjudged: null };
  if (outcome.met < SMALLEST_GROUP) return [{ ...coarse, met: SLACK, few: 'met' }];
  if (outcome.students - outcome.met < SMALLEST_GROUP)
    return [{ ...coarse, met: students - SLACK, few: 'short' }];
  return [{ ...coarse, met: Math.min(rounded(outcome.met), students - SMALLEST_GROUP) }];
}
