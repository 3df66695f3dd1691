// The paper's two judges: one for the rules, and a final one for difficulty, fit and the key.
import { z } from 'zod';
import type { Question } from '../../domain/item.js';
import { optionLetter } from '../../domain/wording.js';
import type { Excerpt } from './excerpts.js';
import type { Fault, Finding } from './faults.js';
import type { Ask } from './model.js';
import {
  excerptText,
  lettered,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
  type Task,
} from './prompt.js';

const RULES = {
  logistics: 'it asks how the course is run, or what a syllabus or file contains',
  'not-in-materials':
    'it rests on an idea that the excerpt does not teach. Be strict; a new situation for a taught idea is fine',
  repeat:
    'it tests the same idea as a question in <kept> or <covered>, or rehashes one in <dropped> or <turned_down>',
  'outside-resource':
    'it needs a table, figure, calculator, software or link, or mentions the excerpt, which students do not see',
  'formula-plugging': 'it only puts numbers into a remembered formula',
  trivial: 'common sense, or a cue in the wording, gives the answer away',
  'weak-options': 'options refer to each other or mean the same, or a wrong one would tempt nobody',
  unclear: 'it is ambiguous, or cannot be worked in the head in a few minutes',
  'wrong-key': 'the key or an explanation is wrong, or a second option is defensible',
  'off-brief': 'it ignores the language, topics or wishes in <brief>',
} satisfies Partial<Record<Fault, string>>;

type Rule = keyof typeof RULES;

export const JUDGE: Task<{ assessment: string; verdict: 'keep' | Rule }> = {
  name: 'judge',
  instructions: `You decide whether the multiple-choice question in <question> belongs in a graded university quiz. It was written from <excerpt>. When given, <kept> and <dropped> show earlier decisions, <turned_down> what the instructor refused, and <covered> what other questions ask.

The verdict is the first of these that applies, or "keep" if none does:
${Object.entries(RULES)
  .map(([rule, meaning]) => `- ${rule}: ${meaning}`)
  .join('\n')}

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"assessment": one or two sentences, saying what to change if anything, "verdict": one word from above}`,
  reply: z.object({
    assessment: z.string(),
    verdict: z.enum(['keep', ...(Object.keys(RULES) as Rule[])]),
  }),
};

/** Null when the question may be kept. `background` is the brief and the feedback. */
export async function judge(
  ask: Ask,
  background: string,
  excerpt: Excerpt,
  question: Question & { explanation: string; rationales: string[] },
): Promise<Finding | null> {
  const reasons = question.rationales.map((rationale, at) =>
    at === question.answer
      ? `${optionLetter(at)} is the key: ${question.explanation}`
      : `${optionLetter(at)} is wrong: ${rationale}`,
  );
  const prompt = promptOf(
    background,
    section('excerpt', excerptText(excerpt)),
    section('question', `${lettered(question)}\n\n${reasons.join('\n')}`),
  );
  const { assessment, verdict } = await ask(JUDGE, prompt);
  return verdict === 'keep' ? null : { fault: verdict, note: `${RULES[verdict]}. ${assessment}` };
}

// Room for a typed or imported question, which may have more than four options.
const LETTERS = Array.from({ length: 10 }, (_, position) => optionLetter(position));

const solution = z.object({
  working: z.string(),
  answer: z.enum([...LETTERS, 'none']),
  onlyOneDefensible: z.boolean(),
  fitsCourse: z.boolean(),
  difficulty: z.literal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
});

/** `choice` is the position of the option chosen, or -1 for none. */
type Solution = z.infer<typeof solution> & { choice: number };

export const SOLVE: Task<z.infer<typeof solution>> = {
  name: 'solve',
  instructions: `You are the last examiner to see a multiple-choice question before students do. You are not told the key. Solve <question> yourself, from <excerpt> and your own knowledge, weighing every option.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only, with these fields:
- working: your reasoning, in at most three sentences
- answer: the letter of the right option, or "none" if no option is right
- onlyOneDefensible: false if a well-prepared student could defend a second option, otherwise true
- fitsCourse: true if it tests subject matter that the excerpt teaches and can be answered without seeing the excerpt, otherwise false
- difficulty: 1 to 10 for a student of this course, where 2 is recalling a term, 5 is applying one idea to a new case, and 8 is combining ideas against a tempting wrong option`,
  reply: solution,
};

/** The final judge. It is given neither the key nor anything the writer said about it. */
export async function solve(
  ask: Ask,
  excerpt: Excerpt | undefined,
  question: Omit<Question, 'answer'>,
): Promise<Solution> {
  const material = excerpt ? section('excerpt', excerptText(excerpt)) : '';
  const solved = await ask(SOLVE, promptOf(material, section('question', lettered(question))));
  return { ...solved, choice: LETTERS.indexOf(solved.answer) };
}

/** What a solution holds against the question's key; null when it confirms it. */
export function disputeOf(solved: Solution, { options, answer }: Question): Finding | null {
  const chosen = options[solved.choice];
  if (solved.choice === answer && solved.onlyOneDefensible) return null;
  const outcome =
    solved.choice === answer
      ? 'found a second option defensible'
      : `chose ${chosen === undefined ? 'no option' : `“${chosen}”`}`;
  return { fault: 'wrong-key', note: `An examiner without the key ${outcome}. ${solved.working}` };
}
