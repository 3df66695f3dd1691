// Runs in a parsing process: checking thousands of questions takes seconds.
import { createChecker } from '../../authoring/check-items.js';
import type { Question, Verdict } from '../../domain/item.js';
import type { CourseDocument } from '../../domain/passage.js';

/** Checks questions together as one quiz, or each alone as they stand in a bank. */
export function verdictsOn(documents: CourseDocument[], quizzes: Question[][]): Verdict[][] {
  return quizzes.flatMap(createChecker(documents)).map(({ verdicts }) => verdicts);
}
