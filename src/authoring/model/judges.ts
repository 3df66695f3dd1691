// The paper's two judges: one for the rules, and a final one for difficulty, fit and the key.
import { z } from 'zod';
import type { ChoiceQuestion } from '../../domain/choice-question.js';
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
import type { Explained } from './writer.js';

const RULES = {
  logistics: 'it asks how the course is run, or what a syllabus or file contains',
  'not-in-materials':
    'it rests on an idea that the excerpt does not teach, or the cited sentence has no bearing on it. Be strict; a new situation for a taught idea is fine',
  repeat: 'it tests the same idea as a question in <covered>, or rehashes one in <turned_down>',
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

// With their examples these instructions pass 1,024 tokens, below which no provider caches them.
export const JUDGE: Task<{ assessment: string; verdict: 'keep' | Rule }> = {
  name: 'judge',
  instructions: `You decide whether the multiple-choice question in <question> belongs in a graded university quiz. It was written from <excerpt>. When given, <turned_down> shows what the instructor refused, and <covered> what other questions ask.

The verdict is the first of these that applies, or "keep" if none does:
${Object.entries(RULES)
  .map(([rule, meaning]) => `- ${rule}: ${meaning}`)
  .join('\n')}

Judge the question, not its writer's account of it: check the key against the excerpt, and try to argue for each wrong option. Do not fault a question for being hard, for using an invented situation, or for sharing a topic with another while testing a different idea. Do not ask for changes of taste.

Decisions from other courses, to set the standard:
- "A drug halves the time an enzyme holds its product. The cell is short of substrate. Why does output barely rise?", from an excerpt on rate-limiting steps: keep. It applies a taught idea to a new case.
- "A poll of 400 people is repeated with 1,600. What happens to its margin of error?", with options that halve, quarter, double and keep it: keep. The arithmetic is light, and each wrong option is a common mistake.
- "A function appends to a list given as its default argument. What does the third call return, and why?", from an excerpt on when defaults are evaluated: keep. The code is in the stem, and can be traced in the head.
- "A court strikes down a law that the legislature then passes again unchanged. Which principle is under strain?", when <covered> has a question on who appoints judges: keep. The topic is shared, but not the idea.
- "Why do days lengthen in spring?", with the key "The hemisphere tilts towards the Sun, which brings the Earth nearer to it": wrong-key. Half of the key is false.
- "Which statement about contracts is true?", with four options on unrelated points of law: unclear. The stem poses no problem until the options are read.
- "What is the probability that a standard normal value exceeds 1.37?": outside-resource. It needs a printed table.
- "Why does salt melt ice?", with the key "It lowers the freezing point" and the option "For both of the reasons above": weak-options.
- "Which word did the author use for a sudden change of government?": not-in-materials if the excerpt does not say, and outside-resource if it does. It tests memory of a page, not the subject.
- "In which week is the field report handed in?": logistics.
- "Why does a B-tree suit disks better than a binary tree?", from an excerpt that only lists B-trees as further reading: not-in-materials.
- "Why do queues form under a fuel price cap?", when <covered> has "why a price ceiling causes a shortage": repeat. The setting differs, but the idea is the same.
- "What does the second curve in the figure show?": outside-resource.
- "A circle has radius 3. What is its area?": formula-plugging.
- "Which process do photosynthetic cells carry out?", with the key "photosynthesis": trivial.
- "Why did the harvest fail?", with one careful answer beside "bad luck", "magic" and "no reason": weak-options.
- "Which is the best sorting algorithm?": unclear. It does not say best for what.
- "Which of these is a greenhouse gas?", with the key "methane" and a wrong option "water vapour": wrong-key. Both are right.
- A sound question in English, when <brief> asks for French: off-brief.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"assessment": one or two sentences, saying what to change if anything, "verdict": one word from above}`,
  reply: z.object({
    assessment: z.string(),
    verdict: z.enum(['keep', ...(Object.keys(RULES) as Rule[])]),
  }),
};

/** Null when the question may be kept. `background` is the brief and what to avoid. */
export async function judge(
  ask: Ask,
  background: string,
  excerpt: Excerpt,
  question: Explained,
  quote: string,
): Promise<Finding | null> {
  const reasons = question.rationales.map((rationale, at) =>
    at === question.answer
      ? `${optionLetter(at)} is the key: ${question.explanation}`
      : `${optionLetter(at)} is wrong: ${rationale}`,
  );
  const prompt = promptOf(
    background,
    section('excerpt', excerptText(excerpt)),
    section('question', `${lettered(question)}\n\n${reasons.join('\n')}\nCited: ${quote}`),
  );
  const { assessment, verdict } = await ask(JUDGE, prompt);
  return verdict === 'keep' ? null : { fault: verdict, note: `${RULES[verdict]}. ${assessment}` };
}

// Room for a typed or imported question, which may have more than four options.
const LETTERS = Array.from({ length: 10 }, (_, position) => optionLetter(position));

export const difficulty = z.literal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
export const DIFFICULTY_SCALE =
  '1 to 10 for a student of this course, where 2 is recalling a term, 5 is applying one idea to a new case, and 8 is combining ideas against a tempting wrong option';

const solution = z.object({
  working: z.string(),
  answer: z.enum([...LETTERS, 'none']),
  alsoRight: z.enum([...LETTERS, 'none']),
  fitsCourse: z.boolean(),
  difficulty,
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
- alsoRight: the letter of a second option that a well-prepared student could defend, or "none" if the others are all wrong
- fitsCourse: true if it tests subject matter that the excerpt teaches and can be answered without seeing the excerpt, otherwise false
- difficulty: ${DIFFICULTY_SCALE}`,
  reply: solution,
};

/** The final judge. It is given neither the key nor anything the writer said about it. */
export async function solve(
  ask: Ask,
  excerpt: Excerpt | undefined,
  question: Omit<ChoiceQuestion, 'answer'>,
): Promise<Solution> {
  const material = excerpt ? section('excerpt', excerptText(excerpt)) : '';
  const solved = await ask(SOLVE, promptOf(material, section('question', lettered(question))));
  return { ...solved, choice: LETTERS.indexOf(solved.answer) };
}

/** What a solution holds against the question's key; null when it confirms it. */
export function disputeOf(solved: Solution, { options, answer }: ChoiceQuestion): Finding | null {
  const chosen = options[solved.choice];
  const rival =
    solved.alsoRight === solved.answer ? undefined : options[LETTERS.indexOf(solved.alsoRight)];
  if (solved.choice === answer && rival === undefined) return null;
  const outcome =
    solved.choice === answer
      ? `found “${rival}” defensible too`
      : `chose ${chosen === undefined ? 'no option' : `“${chosen}”`}`;
  return { fault: 'wrong-key', note: `An examiner without the key ${outcome}. ${solved.working}` };
}
