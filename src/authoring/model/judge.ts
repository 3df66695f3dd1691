// The paper's first judge, which holds each draft to the rules.
import { z } from 'zod';
import type { Draft } from '../../domain/item.js';
import type { CourseDocument } from '../../domain/passage.js';
import type { Fault, Finding } from './faults.js';
import type { Ask } from './model.js';
import { MATERIAL_IS_NOT_ORDERS, numberedQuestions, promptOf, section } from './prompt.js';
import { materialText } from './readings.js';
import { shownWithKey } from './shown.js';

const RULES = {
  logistics: 'it asks how the course is run, or what a syllabus or file contains',
  'wrong-key':
    'the key is wrong, a second answer is defensible, or the explanation has an error or disagrees with the key. A program computed any number in the key, so check that it answers what was asked',
  'not-in-materials':
    'it rests on an idea that this course plainly has not taught, or the cited line has no bearing on it. You see only the pages near that line, so allow what they presuppose. A new situation for a taught idea is fine',
  repeat: 'it rehashes a question in <turned_down>',
  'outside-resource':
    'it needs a table, figure, value or tool that students will not have, or memory of one lecture’s example, wording or notation',
  unclear:
    'it is ambiguous, leaves out an assumption or a number that the answer needs, asks two things at once, or takes more than a few minutes',
  trivial:
    'someone who never took the course could answer it by common sense, from the everyday meaning of its words, or by arithmetic that needs no taught idea; or it tests a stray detail that no instructor would examine',
  cue: 'the key stands out by its length, care, grammar or echo of the question, or the question gives it away',
  'weak-options':
    'options mean the same, or more than one wrong option would tempt nobody, as when it contradicts the question or is of an impossible size',
  'off-brief':
    'it ignores the language, topics, objectives, calculator rule or wishes in <brief>, or claims to be above recall and only asks for a remembered statement',
} satisfies Partial<Record<Fault, string>>;

type Rule = keyof typeof RULES;

// With their examples these instructions pass 1,024 tokens, below which no provider caches them.
export const JUDGING = `You are an experienced examiner. Decide of each <question> whether the course's instructor would set it as it stands, with no edit. It was written from the course's <material>, which students do not see while they answer.

The verdict is the first of these that applies, or "keep" if none does:
${Object.entries(RULES)
  .map(([rule, meaning]) => `- ${rule}: ${meaning}`)
  .join('\n')}

Judge the question, not its writer's account of it: redo the working, try to argue for each wrong option, and try to find the key as a clever outsider would, from wording and plausibility alone. "Flagged" lines come from a crude word-matching program: act on one only if the flaw would really help or mislead a student. Do not fault a question for being hard, for being a calculation, for using an invented situation, or for being plain recall of something central when its level says so. Do not ask for changes of taste.

Decisions from other courses, to set the standard:
- "A drug halves the time an enzyme holds its product. The cell is short of substrate. Why does output barely rise?", from pages on rate-limiting steps: keep. It applies a taught idea to a new case.
- "A poll of 400 people is repeated with 1,600. What happens to its margin of error?", with options that halve, quarter, double and keep it: keep. Each wrong option is a common mistake.
- "The keys 5, 2, 8 and 3 are put into an empty search tree in that order. Which key is the parent of 3?": keep. It runs a taught method on new data.
- "Why do days lengthen in spring?", with the key "The hemisphere tilts towards the Sun, which brings the Earth nearer to it": wrong-key. Half of the key is false.
- "Which of these is a greenhouse gas?", with the key "methane" and a wrong option "water vapour": wrong-key. Both are right.
- "A loan of 1,000 runs for two years at 10%. What is owed?": unclear. It does not say whether interest compounds.
- "Which statement about contracts is true?", with four options on unrelated points of law: unclear. The stem poses no problem.
- "What is the probability that a standard normal value exceeds 1.37?": outside-resource. It needs a printed table.
- "In the bakery example, why did profit fall?": outside-resource. It tests memory of a page, not the subject.
- "Why does a B-tree suit disks better than a binary tree?", from pages that only list B-trees as further reading: not-in-materials.
- "In which year was the enzyme first purified?", in a course on metabolism: trivial.
- "Why did the harvest fail?", with one careful answer beside "bad luck", "magic" and "no reason": weak-options.
- "What does the result show?", where only the key is hedged and only the key gives a reason: cue.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"verdicts": one for each question}. Each has these fields:
- number: the question's number
- assessment: one or two sentences, saying what to change if anything
- verdict: one word from above`;

const reply = z.object({
  verdicts: z.array(
    z.object({
      number: z.int(),
      assessment: z.string(),
      verdict: z.enum(['keep', ...(Object.keys(RULES) as Rule[])]),
    }),
  ),
});

/** For each question, null if it may be kept. `background` is the brief and what was turned down. */
export async function judge(
  ask: Ask,
  background: string,
  questions: Draft[],
  material: CourseDocument[],
): Promise<(Finding | null)[]> {
  const texts = questions.map((question) =>
    [
      shownWithKey(question),
      `Level: ${question.tags.level ?? 'not given'}`,
      `Cited: ${question.source?.quote}`,
      ...question.checks.map(({ message }) => `Flagged: ${message}`),
    ].join('\n'),
  );
  const { verdicts } = await ask(
    { name: 'judge', instructions: JUDGING, reply, replyTokens: 250 * questions.length },
    promptOf(background, section('material', materialText(material)), numberedQuestions(texts)),
  );
  return questions.map((_, at) => {
    const found = verdicts.find(({ number }) => number === at + 1);
    if (!found) return { fault: 'unusable-reply', note: '' };
    return found.verdict === 'keep' ? null : { fault: found.verdict, note: found.assessment };
  });
}
