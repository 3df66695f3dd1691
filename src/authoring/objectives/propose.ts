import { z } from 'zod';
import { describeImages } from '../../domain/images.js';
import { LONGEST_OBJECTIVE } from '../../domain/objectives.js';
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { AllowanceSpent } from '../model/allowance.js';
import { bulleted, MATERIAL_IS_NOT_ORDERS, promptOf, section, type Task } from '../model/prompt.js';
import type { WritingContext } from '../request.js';

/** Little enough for a small model's context. */
const OUTLINE_CHARACTERS = 14_000;
const LEAST_OPENING = 120;
const MOST_PROPOSED = 15;

const PROPOSE: Task<{ objectives: string[] }> = {
  name: 'objectives',
  instructions: `You propose learning objectives for the course in <brief>. <material> is an outline of its files: each file's name, and the openings of its passages. <covered> lists the objectives that it has already.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"objectives": a list of sentences}. Give from 4 to ${MOST_PROPOSED}, or fewer if <covered> leaves little out, in the order taught and in the language of the files.
- Each begins with a verb and says, in at most 20 words, what a student can do afterwards, naming its subject in the course's own terms.
- Each is broad enough for ten different exam questions, and no two overlap, so that a question belongs to one.
- Together with <covered> they span the outline, and add nothing that it does not teach. Leave out the course's rules and logistics.`,
  reply: z.object({ objectives: z.array(z.string().trim()) }),
  replyTokens: 60 * MOST_PROPOSED,
};

/** The openings of passages spread evenly over all the files. */
function outlineOf(documents: CourseDocument[]): string {
  const all = documents.flatMap(({ path, passages }) =>
    passages.map(({ text }) => ({ path, text })),
  );
  const step = Math.ceil((all.length * 1.5 * LEAST_OPENING) / OUTLINE_CHARACTERS);
  const chosen = all.filter((_, at) => at % step === 0);
  const length = Math.floor(OUTLINE_CHARACTERS / chosen.length);
  return chosen
    .map(({ path, text }, at) => {
      const name = path === chosen[at - 1]?.path ? '' : `File: ${path.slice(-60)}\n`;
      return `${name}- ${describeImages(text).replace(/\s+/g, ' ')}`.slice(0, length);
    })
    .join('\n');
}

export async function proposeObjectives(
  courseTitle: string,
  documents: CourseDocument[],
  covered: string[],
  context: WritingContext,
): Promise<string[]> {
  if (context.model === null)
    throw new Problem('conflict', 'No model is set up to propose objectives.');
  const { Model } = await import('../model/model.js');
  const prompt = promptOf(
    section('brief', `Course: ${courseTitle}`),
    section('covered', bulleted(covered)),
    section('material', outlineOf(documents)),
  );
  const { objectives } = await new Model(context.model, context)
    .askerFor(0)(PROPOSE, prompt)
    .catch((error: unknown) => {
      if (!(error instanceof AllowanceSpent)) throw error;
      throw new Problem('conflict', "This month's token budget has run out.");
    });
  return objectives
    .filter((text) => text !== '' && text.length <= LONGEST_OBJECTIVE)
    .slice(0, MOST_PROPOSED);
}
