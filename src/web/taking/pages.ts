// The questions being answered, in pages and with their navigator. Every page is sent, and all but
// one hidden, so that turning a page needs no connection.
import { z } from 'zod';
import type { StoredQuiz } from '../../store/quizzes.js';
import { NOTHING, questionsFor, type Answered, type AttemptQuestion } from './questions.js';

const STATES = {
  answered: 'answered',
  begun: 'partly answered',
  blank: 'not answered',
} as const;

type PagedQuestion = AttemptQuestion & {
  number: number;
  state: keyof typeof STATES;
  onShow: boolean;
};

interface Page {
  number: number;
  questions: PagedQuestion[];
  onShow: boolean;
  /** The first questions of the pages before and after. */
  previous: number | null;
  next: number | null;
}

/** The inputs of the `pages-to-answer` and `navigator` partials. */
export interface Pages {
  instructions: string;
  questions: PagedQuestion[];
  pages: Page[];
  /** The number of the first question on show. */
  place: number;
  /** The summary is on show, in the place of any page. */
  finishing: boolean;
  answered: number;
  anyFlagged: boolean;
  marks: number;
  states: typeof STATES;
}

/** A question's number in an address or a form. */
export const numberField = z.coerce.number().int().positive().optional().catch(undefined);

const placeQuery = z.object({ question: numberField, finish: z.unknown().optional() });

/** Where a student who comes back had got to. */
function lastAnswered({ shown, answers }: Answered): number {
  const times = shown.map(({ itemId }) => answers[itemId]?.answeredAt ?? 0);
  return times.indexOf(Math.max(...times)) + 1;
}

export async function pagesOf(quiz: StoredQuiz, attempt: Answered, query: unknown): Promise<Pages> {
  const { shown } = attempt;
  const { question = lastAnswered(attempt), finish } = placeQuery.parse(query);
  const size = quiz.settings.questionsPerPage ?? Math.max(shown.length, 1);
  const asked = await questionsFor(quiz, attempt, NOTHING, (at) => at % size === 0);
  return {
    instructions: quiz.settings.instructions,
    ...inPages(asked, { size, question, finishing: finish !== undefined }),
  };
}

export function inPages(
  asked: AttemptQuestion[],
  { size, question, finishing }: { size: number; question: number; finishing: boolean },
): Omit<Pages, 'instructions'> {
  const pageOf = (at: number): number => Math.floor(at / size);
  const current = pageOf(Math.min(question, asked.length) - 1);
  const questions = asked.map((one, at): PagedQuestion => {
    const begun = one.unfinished ? 'begun' : 'answered';
    return {
      ...one,
      number: at + 1,
      state: one.answered ? begun : 'blank',
      onShow: !finishing && pageOf(at) === current,
    };
  });
  const count = Math.ceil(asked.length / size);
  return {
    questions,
    pages: Array.from({ length: count }, (_, at) => ({
      number: at + 1,
      questions: questions.slice(at * size, (at + 1) * size),
      onShow: !finishing && at === current,
      previous: at > 0 ? (at - 1) * size + 1 : null,
      next: at + 1 < count ? (at + 1) * size + 1 : null,
    })),
    place: current * size + 1,
    finishing,
    answered: questions.filter(({ state }) => state === 'answered').length,
    anyFlagged: questions.some((one) => one.flagged),
    marks: asked.reduce((sum, { points }) => sum + points, 0),
    states: STATES,
  };
}
