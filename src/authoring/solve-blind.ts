// A model's second opinion on questions that it did not write.
import { imagesOfQuestion } from '../domain/images.js';
import type { CheckResult } from '../domain/item.js';
import { kindOf, type Response } from '../domain/kinds/index.js';
import type { CourseDocument } from '../domain/passage.js';
import { sampleLayout, type Question } from '../domain/question.js';
import { UnusableReply } from './model/failures.js';
import type { Model } from './model/model.js';
import { KEY_CONFIRMED, solve } from './model/solver.js';
import { notChecked } from './second-opinion.js';

export interface BlindSolution {
  response: Response | null;
  verdict: CheckResult;
}

/** Why no model can check a question's key. Null if one can. */
export function whyUnsolvable(question: Question): string | null {
  const asked = { ...question, feedback: { explanation: '', rationales: {} } };
  if (imagesOfQuestion(asked).length > 0) return 'the question shows an image.';
  return kindOf(question).rightAnswer(question.key, sampleLayout(question)) === null
    ? 'a person marks this question.'
    : null;
}

/** One question a call, so that none gives another away. `position` orders the calls. */
export async function solveBlind(
  model: Model,
  question: Question,
  excerpts: CourseDocument[],
  position: number,
): Promise<BlindSolution> {
  const unsolved = (reason: string): BlindSolution => ({
    response: null,
    verdict: notChecked(reason),
  });
  const reason = whyUnsolvable(question);
  if (reason) return unsolved(reason);
  try {
    const [solution] = await solve(model.askerFor(position), [question], excerpts);
    if (!solution) return unsolved('the model gave no answer.');
    const { response, dispute } = solution;
    const verdict = dispute ? { ...KEY_CONFIRMED, passed: false, message: dispute } : KEY_CONFIRMED;
    return { response, verdict };
  } catch (error) {
    if (error instanceof UnusableReply) return unsolved(error.message);
    throw error;
  }
}
