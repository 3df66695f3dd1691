// Every check on a bank's questions at once, for the command line.
import { asChoice, choicesAmong } from '../domain/choice-question.js';
import { idsOf } from '../domain/kinds/kind.js';
import type { CourseDocument } from '../domain/passage.js';
import { partsOf, type Question } from '../domain/question.js';
import { createChecker, type ItemCheck } from './check-items.js';
import { excerptsFor } from './excerpts.js';
import type { WritingContext } from './request.js';
import { OTHER_KIND, SECOND_OPINION } from './second-opinion.js';
import { solveBlind } from './solve-blind.js';

export interface BankCheck extends ItemCheck {
  /** False if nothing could be checked, as with another kind than single choice and no model. */
  checked: boolean;
}

const UNCHECKED: BankCheck = {
  checked: false,
  flaws: [],
  suggestedAnswer: null,
  evidence: null,
  closeness: [],
  verdicts: [OTHER_KIND],
};

/** With a model, its answers stand in place of the search's. A model that fails is an error. */
export async function checkBank(
  questions: Question[],
  documents: CourseDocument[],
  context: WritingContext,
): Promise<BankCheck[]> {
  const ofChoices = createChecker(documents)(choicesAmong(questions)).values();
  const searched = questions.map((question) =>
    asChoice(question) ? { checked: true, ...ofChoices.next().value! } : UNCHECKED,
  );
  if (context.model === null) return searched;
  const { Model } = await import('./model/model.js');
  const model = new Model(context.model, context);
  const excerpts = excerptsFor(documents, questions, context.model.contextTokens);
  return Promise.all(
    questions.map(async (question, at): Promise<BankCheck> => {
      const found = searched[at]!;
      const { response, verdict } = await solveBlind(model, question, excerpts[at]!, at);
      const position = asChoice(question)
        ? idsOf(partsOf(question)).findIndex((id) => id === response)
        : -1;
      return {
        ...found,
        checked: found.checked || verdict.passed !== null,
        suggestedAnswer: position < 0 ? null : position,
        evidence: position === found.suggestedAnswer ? found.evidence : null,
        verdicts: [...found.verdicts.filter(({ check }) => check !== SECOND_OPINION), verdict],
      };
    }),
  );
}
