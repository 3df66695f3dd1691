// Checking hundreds of questions takes seconds, so callers with many run these in a parsing process.
import { createChecker } from '../../authoring/check-items.js';
import { asChoice, choicesAmong } from '../../domain/choice-question.js';
import type { CheckResult } from '../../domain/item.js';
import { withValues } from '../../domain/kinds/calculated.js';
import type { CourseDocument } from '../../domain/passage.js';
import { faultOf, questionTexts, sampleLayout, type Question } from '../../domain/question.js';
import { texFaultIn } from '../../formats/tex.js';

function mathsFaultIn(question: Question): string | null {
  const layout = sampleLayout(question);
  return (
    questionTexts(question)
      .map((text) => texFaultIn(withValues(text, layout)))
      .find(Boolean) ?? null
  );
}

/** Why a typed question cannot be saved. Null if it can. */
export const faultInQuestion = (question: Question): string | null =>
  faultOf(question) ?? mathsFaultIn(question);

/** Every check, for questions that follow `earlier` in a quiz. */
export function checksInQuiz(
  documents: CourseDocument[],
  questions: Question[],
  earlier: Question[],
): CheckResult[][] {
  const checks = createChecker(documents)(choicesAmong(questions), choicesAmong(earlier)).values();
  return questions.map((question) => {
    const message = mathsFaultIn(question);
    const maths = message ? [{ check: 'maths', passed: false, message }] : [];
    return [...maths, ...(asChoice(question) ? checks.next().value!.verdicts : [])];
  });
}

/** The flaws that each has on its own. The other checks wait until it enters a quiz. */
export function checksInBank(questions: Question[]): CheckResult[][] {
  return questions.flatMap((question) => checksInQuiz([], [question], []));
}
