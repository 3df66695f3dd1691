// Checking hundreds of questions takes seconds, so callers with many run these in a parsing process.
import { createChecker } from '../../authoring/check-items.js';
import { asChoice, choicesAmong } from '../../domain/choice-question.js';
import type { CheckResult } from '../../domain/item.js';
import type { CourseDocument } from '../../domain/passage.js';
import type { Question } from '../../domain/question.js';

/** Every check, for questions that follow `earlier` in a quiz. */
export function checksInQuiz(
  documents: CourseDocument[],
  questions: Question[],
  earlier: Question[],
): CheckResult[][] {
  const checks = createChecker(documents)(choicesAmong(questions), choicesAmong(earlier)).values();
  return questions.map((question) => (asChoice(question) ? checks.next().value!.verdicts : []));
}

/** The flaws that each has on its own. The other checks wait until it enters a quiz. */
export function checksInBank(questions: Question[]): CheckResult[][] {
  return questions.flatMap((question) => checksInQuiz([], [question], []));
}
