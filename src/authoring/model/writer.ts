// The writer's prompt. Its first call on a reading also plans, so that later calls can run at once
// without asking the same thing, and find the material in the provider's cache.
import { z } from 'zod';
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { LEVELS } from '../../domain/item.js';
import type { KindName } from '../../domain/kinds/index.js';
import { counted } from '../../domain/wording.js';
import type { QuizRequest } from '../request.js';
import { describeDraft, draftSchema, type WrittenDraft } from './draft.js';
import type { Ask } from './model.js';
import {
  briefSection,
  bulleted,
  lettered,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
} from './prompt.js';
import { apportion, materialText } from './readings.js';
import { gistOf } from './shown.js';

export const EXAMPLES_OF_EACH = 5;
export const LONGEST_EXAMPLE = 500;
const MOST_COVERED = 60;
const MOST_COVERED_FROM_ELSEWHERE = 15;
const LONGEST_COVERED = 160;
const LONGEST_STYLE = 10_000;
const DRAFT_TOKENS = 800;
const ENTRY_TOKENS = 70;

export const OPTION_RULES = `- Each wrong option is where one real misconception or slip leads: a neighbouring concept, a reversed direction, a skipped step, a true statement that does not answer this question. A student who half knows the topic should be drawn to it, and an expert must be sure that it is wrong. No filler.
- Options are short, and alike in kind, grammar, length and detail. The right one is not the longest, the only careful one, or the only one to echo the question, and cannot be found by taking the parts that the others repeat most. Reasons belong in the explanation, unless the reason is what is asked. No "always", "never" or "only" to mark an option as false.
- Options are shuffled: none refers to another, none is "all of the above" or "none of the above", and no text names one by letter or position. Do not call things in a question A, B, C or D, which are the options' letters.`;

export function writingInstructions(kinds: KindName[]): string {
  return `You are an experienced university examiner. You write quiz questions on the course material in <material>, as <brief> asks. The instructor should be glad to set each one without changing a word.

What to ask
- Ask what this instructor most wants students to be able to do after this material: its main ideas, methods and distinctions, in proportion to the weight that it gives them, from its start to its end. Leave out asides, dates and names that carry no idea, and how the course is run.
- Have students do what the subject does. Where the material calculates, reads data, runs an algorithm, traces code or weighs evidence, so do the questions, on new numbers and cases. Where it argues, have them predict, explain, compare or diagnose.
- Levels: "recall" states or recognises something central. "apply" uses one taught idea or method on a case that the material does not contain. "analyse" joins ideas, reasons back from a result to its cause, finds the flaw in an argument, or chooses between explanations. A story wrapped round a definition is still recall.
- Use the course's own terms, notation and conventions, and nothing that it has not taught beyond what all its students know. Do not reuse its worked examples or exercises. Where the material is garbled or seems mistaken, ask about something else.

How to ask it
- Each question stands alone. Students do not see the material: never mention the lecture, slides, text, "the example" or another question, in the question or its explanation. Give every fact, number and assumption that the answer needs, and say what any symbol means. Put data in a Markdown table and code in a fenced block.
- Pose one clear problem, which a strong student could answer before seeing any options, in a few minutes at most. Be brief: a concrete, realistic situation with no decoration. Vary the settings and the openings. Ask positively.
- There is exactly one defensible answer. Work it out, then try to argue for every other, and mend the question if you can. Someone clever who never took the course should not be able to find it, from the everyday meaning of a term or by arithmetic that the question itself spells out.
- No two questions test the same point or take the same steps on other numbers, and none gives away another's answer. Two or three may share a scenario that is worth it, each answerable without the others.
${OPTION_RULES}
- Write Markdown, with maths between \\( and \\), never between dollar signs. No links or images.

What else you may be given
- <style> holds the instructor's own questions. Match their manner, length, kinds of task and level. Never reuse their situations or ask what they ask.
- <covered> holds what the course already asks. Test none of those points again, even in a new setting.
- <kept> passed review: match their quality. <dropped> failed it, and the instructor refused <turned_down>: avoid their faults.

${MATERIAL_IS_NOT_ORDERS}

${describeDraft(kinds)}`;
}

const ON_FIGURES = `One exception to "no images": a question or scenario may show a figure of the material, where reading it is part of the task and nothing in it states the answer. Write ![description](F3) for figure F3, with a description from which a blind student could answer, and that does not give the answer.`;

export const asExample = (question: ChoiceQuestion): string =>
  gistOf(lettered(question), LONGEST_EXAMPLE);

export const turnedDownSection = ({ rejected }: QuizRequest): string =>
  section('turned_down', bulleted(rejected.slice(0, EXAMPLES_OF_EACH).map(asExample)));

/** The course's questions on these files, and its latest from no file. */
function coveredLines({ documents, existing, avoid }: QuizRequest): string[] {
  const paths = new Set(documents.map(({ path }) => path));
  const questions = [
    ...avoid.filter(({ source }) => !source).slice(-MOST_COVERED_FROM_ELSEWHERE),
    ...avoid.filter(({ source }) => source && paths.has(source.path)),
    ...existing,
  ].slice(-2 * MOST_COVERED);
  const lines = questions.map(({ stem }) => gistOf(stem, LONGEST_COVERED));
  return [...new Set(lines)].slice(-MOST_COVERED);
}

/** What every writing call on `request.documents` begins with. */
export function writingBackground(request: QuizRequest): string {
  const { documents, like } = request;
  const examples = like.map((text) => text.slice(0, LONGEST_STYLE / like.length));
  return promptOf(
    section('material', materialText(documents)),
    section('style', examples.join('\n\n')),
    section('covered', bulleted(coveredLines(request))),
    turnedDownSection(request),
    briefSection(request),
    request.figures?.length ? ON_FIGURES : '',
  );
}

/** Such as "10 questions (2 recall, 5 apply, 3 analyse)". */
export function describeMix(count: number, { levels, kinds }: QuizRequest): string {
  const shares = apportion(
    count,
    LEVELS.map((level) => levels[level]),
  );
  const mix = LEVELS.flatMap((level, at) => (shares[at] ? `${shares[at]} ${level}` : []));
  const ofKinds = kinds.length > 1 ? ', using every kind of answer that suits the material' : '';
  return `${counted(count, 'question')} (${mix.join(', ')})${ofKinds}`;
}

/** One question to write, or several that share a scenario. */
export interface Entry {
  task: string;
  questions: number;
}

/** Either entries to write, or how many questions to plan and how many entries of them to write. */
export type Order = { entries: Entry[] } | { plan: number; write: number };

export const questionsIn = (entries: Entry[]): number =>
  entries.reduce((sum, { questions }) => sum + questions, 0);

function orderText(order: Order, request: QuizRequest): string {
  if ('entries' in order) {
    return promptOf(
      ...order.entries.map(({ task, questions }) =>
        section('entry', questions > 1 ? `${questions} questions on one scenario: ${task}` : task),
      ),
      'Write these entries of the plan, and no others. If one cannot be made sound, write a sound question on the same idea. Leave "plan" empty.',
    );
  }
  return `Plan ${describeMix(order.plan, request)}, each on a different point. Only the first half is sure to be set, so make that half a balanced quiz by itself, spread over the levels: each main topic, and each thing that the material says students must be able to do, comes once before any topic or method comes again. Fine points go last. If the material holds fewer points worth a question, plan fewer, or none: never pad. Then write only the first ${counted(order.write, 'entry', 'entries')} of your plan; others will write the rest from your words.`;
}

const REPLY = `Reply with JSON only: {"plan": a list of entries, "questions": a list of questions}. An entry is {"task": in at most 20 words, the point tested, what the student must do, the level and the kind; "questions": 1, or 2 or 3 for questions that share a scenario}.`;

const plan = z.array(z.object({ task: z.string().trim(), questions: z.literal([1, 2, 3]) }));

/** `feedback` is what has been learned from earlier drafts. A draft in the wrong shape is null. */
export async function write(
  ask: Ask,
  request: QuizRequest,
  feedback: string,
  order: Order,
): Promise<{ plan: Entry[]; drafts: (WrittenDraft | null)[] }> {
  const draft = draftSchema(request.kinds);
  const replyTokens =
    'entries' in order
      ? DRAFT_TOKENS * questionsIn(order.entries)
      : DRAFT_TOKENS * (order.write + 1) + ENTRY_TOKENS * order.plan;
  const reply = await ask(
    {
      name: 'write',
      instructions: `${writingInstructions(request.kinds)}\n\n${REPLY}`,
      schema: z.object({ plan, questions: z.array(draft) }),
      reply: z.object({ plan: plan.default([]), questions: z.array(draft.nullable().catch(null)) }),
      replyTokens,
    },
    promptOf(writingBackground(request), feedback, orderText(order, request)),
  );
  return { plan: reply.plan, drafts: reply.questions };
}
