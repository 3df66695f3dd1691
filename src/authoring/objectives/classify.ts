import { z } from 'zod';
import type { Objective } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import { AllowanceSpent } from '../model/allowance.js';
import { MATERIAL_IS_NOT_ORDERS, promptOf, section, type Task } from '../model/prompt.js';
import type { WritingContext } from '../request.js';

const QUESTIONS_PER_CALL = 15;
const LONGEST_QUESTION = 600;

const TAG: Task<{ tags: { question: number; objective: number | null }[] }> = {
  name: 'tag',
  instructions: `You sort exam questions under a course's learning objectives, which <brief> lists by number. Each <question> begins with its number.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"tags": a list with one entry for each question}. An entry has these fields:
- question: the question's number
- objective: the number of the one objective that a student must have met to answer it, or null if it tests none of them. Go by what it tests, not by words that they share`,
  reply: z.object({
    tags: z.array(z.object({ question: z.number(), objective: z.number().nullable() })),
  }),
  replyTokens: 30 * QUESTIONS_PER_CALL,
};

/** Each question's objective as the model sees it, a batch at a time. One passed over is left out. */
export async function* classify(
  objectives: Objective[],
  questions: { itemId: string; text: string }[],
  context: WritingContext,
): AsyncGenerator<{ itemId: string; objectiveId: string | null }[]> {
  if (context.model === null) throw new Problem('conflict', 'No model is set up to suggest tags.');
  const { Model } = await import('../model/model.js');
  const model = new Model(context.model, context);
  const brief = section('brief', objectives.map(({ text }, at) => `${at + 1}. ${text}`).join('\n'));
  for (let first = 0; first < questions.length; first += QUESTIONS_PER_CALL) {
    const batch = questions.slice(first, first + QUESTIONS_PER_CALL);
    const asked = batch.map(({ text }, at) =>
      section('question', `${at + 1}. ${text.trim().slice(0, LONGEST_QUESTION)}`),
    );
    const { tags } = await model
      .askerFor(first)(TAG, promptOf(brief, ...asked))
      .catch((error: unknown) => {
        if (!(error instanceof AllowanceSpent)) throw error;
        throw new Problem('conflict', "This month's token budget has run out.");
      });
    yield batch.flatMap(({ itemId }, at) => {
      const tag = tags.find(({ question }) => question === at + 1);
      return tag ? { itemId, objectiveId: objectives[(tag.objective ?? 0) - 1]?.id ?? null } : [];
    });
  }
}
