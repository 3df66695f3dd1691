// Checking hundreds of questions takes seconds, so callers with many run these in a parsing process.
import { createChecker } from '../../authoring/check-items.js';
import { QuestionSet } from '../../authoring/flaws/question-set.js';
import { OTHER_KIND } from '../../authoring/second-opinion.js';
import { asChoice, choicesAmong } from '../../domain/choice-question.js';
import type { CheckResult, ItemVersion } from '../../domain/item.js';
import { withValues } from '../../domain/kinds/calculated.js';
import type { CourseDocument } from '../../domain/passage.js';
import {
  faultOf,
  questionTexts,
  sampleLayout,
  stemInList,
  type Question,
} from '../../domain/question.js';
import { texFaultIn } from '../../formats/tex.js';
import { plainText } from '../../materials/words.js';
import type { KnownQuestions } from './known.js';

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
    return [...maths, ...(asChoice(question) ? checks.next().value!.verdicts : [OTHER_KIND])];
  });
}

export const REPEAT_IN_COURSE = 'repeat-in-course';

/** The flaws that each has on its own, and what it repeats. The other checks wait until it enters a quiz. */
export function checksInBank(items: ItemVersion[], known: KnownQuestions): CheckResult[][] {
  // An item that comes again with another key is no repeat of itself.
  const coming = new Set(items.map(({ itemId }) => itemId));
  const setOf = (others: ItemVersion[]): QuestionSet<ItemVersion> =>
    new QuestionSet(others.filter(({ itemId }) => !coming.has(itemId)));
  const [held, rejected] = [setOf(known.held), setOf(known.rejected)];
  const repeatIn = (item: ItemVersion): string | undefined => {
    const twin = held.findRepeat(item);
    if (twin)
      return `The course already has nearly the same question: “${plainText(stemInList(twin)).slice(0, 200)}”. Keep one of them.`;
    return rejected.findRepeat(item) && 'Nearly the same question was rejected in this course.';
  };
  return items.map((item) => {
    const message = repeatIn(item);
    const repeats = message ? [{ check: REPEAT_IN_COURSE, passed: false, message }] : [];
    return [...checksInQuiz([], [item], []).flat(), ...repeats];
  });
}
