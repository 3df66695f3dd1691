// Compares drafts with each other. Rated one at a time, nearly all come out middling.
import { z } from 'zod';
import type { Question } from '../../domain/question.js';
import type { Ask } from './model.js';
import { MATERIAL_IS_NOT_ORDERS, numberedQuestions, promptOf, section } from './prompt.js';
import { shown } from './shown.js';

export const difficulty = z.literal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
export const DIFFICULTY_SCALE =
  '1 to 10 for a student of this course, where 2 is recalling a term, 5 is applying one idea to a new case, and 8 is combining ideas against a tempting wrong option';

export const RANKING = `You compare the draft questions of one quiz for the course in <brief>. Think of the steps that each takes, and of how tempting its wrong answers are.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only, with these fields:
- points: for each question in turn, the one idea or method that its answer turns on, in at most eight words
- hardestFirst: every question's number, from the one that fewest students would get right to the one that most would
- hardest, easiest: the difficulty of the first and of the last in that list, ${DIFFICULTY_SCALE}
- clashes: pairs of numbers that cannot be in one quiz, because their answers turn on the same point, or because the text or right answer of one gives away the other's. Sharing a topic or a scenario is no clash`;

const reply = z.object({
  hardestFirst: z.array(z.int()),
  hardest: difficulty,
  easiest: difficulty,
  clashes: z.array(z.array(z.int())),
});

/** Naming each point first makes it notice those that are the same. */
const schema = z.object({ points: z.array(z.string()), ...reply.shape });

export interface Ranking {
  /** From 1 to 10, unrounded so that it keeps the order. */
  difficulties: Map<Question, number>;
  clashes: Question[][];
}

export async function rank(ask: Ask, courseTitle: string, questions: Question[]): Promise<Ranking> {
  const { hardestFirst, hardest, easiest, clashes } = await ask(
    {
      name: 'rank',
      instructions: RANKING,
      reply,
      schema,
      replyTokens: 200 + 25 * questions.length,
    },
    promptOf(
      section('brief', `Course: ${courseTitle}`),
      numberedQuestions(questions.map((question) => shown(question))),
    ),
  );
  const named = (numbers: number[]): Question[] =>
    [...new Set(numbers)].flatMap((number) => questions[number - 1] ?? []);
  const order = named(hardestFirst);
  const step = Math.max(0.1, hardest - easiest) / Math.max(1, order.length - 1);
  return {
    difficulties: new Map(order.map((question, at) => [question, hardest - at * step])),
    clashes: clashes.map(named),
  };
}
