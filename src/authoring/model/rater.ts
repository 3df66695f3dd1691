// As the paper does for its benchmark exams: a model names each question's concept and difficulty.
import { z } from 'zod';
import type { Unkeyed } from '../../domain/choice-question.js';
import { LONGEST_CONCEPT } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { AllowanceSpent } from './allowance.js';
import type { Model } from './model.js';
import {
  bulleted,
  lettered,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
  type Task,
} from './prompt.js';
import { difficulty, DIFFICULTY_SCALE } from './ranker.js';

export interface Rating {
  /** Where the question stands among those given. */
  position: number;
  concept: string;
  difficulty: number;
}

const QUESTIONS_PER_CALL = 20;

const RATE: Task<{ ratings: (Omit<Rating, 'position'> & { number: number })[] }> = {
  name: 'rate',
  instructions: `You sort a bank of multiple-choice questions for the course in <brief>. Each <question> begins with its number.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"ratings": a list with one entry for each question}. An entry has these fields:
- number: the question's number
- concept: the one idea that it tests, in one to four words of the question's language. Questions on one idea get the same words, so take them from <covered> where one fits
- difficulty: ${DIFFICULTY_SCALE}`,
  reply: z.object({
    ratings: z.array(z.object({ number: z.number(), concept: z.string().trim(), difficulty })),
  }),
  replyTokens: 50 * QUESTIONS_PER_CALL,
};

/** Batches go in turn, so that each can reuse the concepts named before. One passed over gets none. */
export async function* rateInBatches(
  courseTitle: string,
  questions: Unkeyed[],
  model: Model,
): AsyncGenerator<Rating[]> {
  const concepts = new Set<string>();
  for (let first = 0; first < questions.length; first += QUESTIONS_PER_CALL) {
    const batch = questions.slice(first, first + QUESTIONS_PER_CALL);
    const prompt = promptOf(
      section('brief', `Course: ${courseTitle}`),
      section('covered', bulleted([...concepts])),
      ...batch.map((question, at) => section('question', `${at + 1}. ${lettered(question)}`)),
    );
    const { ratings } = await model
      .askerFor(first)(RATE, prompt)
      .catch((error: unknown) => {
        if (!(error instanceof AllowanceSpent)) throw error;
        throw new Problem('conflict', 'The token budget ran out. Have it raised to rate the rest.');
      });
    const rated = batch.flatMap((_, at) => {
      const rating = ratings.find(({ number }) => number === at + 1);
      if (rating === undefined) return [];
      const concept = rating.concept.slice(0, LONGEST_CONCEPT);
      return { position: first + at, concept, difficulty: rating.difficulty };
    });
    for (const { concept } of rated) concepts.add(concept);
    yield rated;
  }
}
