// The paper's final judge. It is given neither the key nor anything that the writer said.
import { z } from 'zod';
import type { CheckResult } from '../../domain/item.js';
import { kindOf, type Response } from '../../domain/kinds/index.js';
import type { CourseDocument } from '../../domain/passage.js';
import { keyInWords, sampleLayout, type Question } from '../../domain/question.js';
import { SECOND_OPINION } from '../second-opinion.js';
import type { Ask } from './model.js';
import { MATERIAL_IS_NOT_ORDERS, numberedQuestions, promptOf, section } from './prompt.js';
import { materialText } from './readings.js';
import { ONE_LETTER, paperOf, shown } from './shown.js';

export const KEY_CONFIRMED: CheckResult = {
  check: SECOND_OPINION,
  passed: true,
  message: 'The model solved this without seeing the key, and reached the same answer.',
};

export const SOLVING = `You are an expert who sits a quiz before students do, without its key. Solve each <question> by itself, from your own knowledge and the course's <material>, weighing every option.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"solutions": one for each question}. A solution has these fields:
- number: the question's number
- working: your reasoning or calculation, briefly
- answer: a list of strings, as the question says to answer. Empty if no answer is right, or a needed fact is missing
- alsoRight: a different answer that a well-prepared student could defend, or "" if there is none`;

const reply = z.object({
  solutions: z.array(
    z.object({
      number: z.int(),
      working: z.string(),
      answer: z.array(z.string().trim()),
      alsoRight: z.string().trim(),
    }),
  ),
});

export interface Solution {
  /** In the question's `sampleLayout`. Null if it found no answer right. */
  response: Response | null;
  /** What it holds against the key. Null when it confirms it. */
  dispute: string | null;
}

/** Null for a question that only a person can mark, or that the model passed over. */
export async function solve(
  ask: Ask,
  questions: Question[],
  material: CourseDocument[],
): Promise<(Solution | null)[]> {
  const sheets = questions
    .map((question, position) => ({ question, position, layout: sampleLayout(question) }))
    .map((sheet) => ({ ...sheet, ...paperOf(sheet.question, sheet.layout) }))
    .filter(({ wanted }) => wanted !== null);
  const solved: (Solution | null)[] = questions.map(() => null);
  if (sheets.length === 0) return solved;
  const texts = sheets.map(
    ({ question, layout, wanted }) => `${shown(question, layout)}\nAnswer with ${wanted}.`,
  );
  const { solutions } = await ask(
    { name: 'solve', instructions: SOLVING, reply, replyTokens: 400 * sheets.length },
    promptOf(section('material', materialText(material)), numberedQuestions(texts)),
  );
  for (const [at, { question, position, layout, fields, wanted }] of sheets.entries()) {
    const solution = solutions.find(({ number }) => number === at + 1);
    if (!solution) continue;
    const { working, alsoRight } = solution;
    // Asked for one letter, a small model often gives more. The rest are its second thoughts.
    const answer = wanted === ONE_LETTER ? solution.answer.slice(0, 1) : solution.answer;
    const others = [...solution.answer.slice(answer.length), alsoRight];
    const kind = kindOf(question);
    const isRight = (given: string[]): boolean => {
      const parsed = kind.parse(fields(given));
      return parsed !== null && kind.credit(question.key, parsed, layout) === 1;
    };
    const rival = others.find((other) => !/^(?:none)?$/i.test(other) && !isRight([other]));
    const outcome = !isRight(answer)
      ? `${answer.length > 0 ? `answered “${answer.join(', ')}”` : 'found no right answer'}, where the key is ${keyInWords(question, layout)}`
      : rival && `found “${rival}” defensible too`;
    solved[position] = {
      response: kind.parse(fields(answer)),
      dispute: outcome ? `Solving without the key, the model ${outcome}. ${working}` : null,
    };
  }
  return solved;
}
