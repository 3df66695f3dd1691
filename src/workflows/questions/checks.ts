// Checking hundreds of questions takes seconds, so callers with many run these in a parsing process.
import { createChecker } from '../../authoring/check-items.js';
import type { ChoiceQuestion, CheckResult } from '../../domain/item.js';
import type { CourseDocument } from '../../domain/passage.js';

/** Every check, for questions that follow `earlier` in a quiz. */
export function verdictsInQuiz(
  documents: CourseDocument[],
  questions: ChoiceQuestion[],
  earlier: ChoiceQuestion[],
): CheckResult[][] {
  return createChecker(documents)(questions, earlier).map(({ verdicts }) => verdicts);
}

/** The flaws that each has on its own. The other checks wait until it enters a quiz. */
export function verdictsInBank(questions: ChoiceQuestion[]): CheckResult[][] {
  return questions.flatMap((question) => verdictsInQuiz([], [question], []));
}
