// Replaces one wrong option, and makes sure that the key is still the only right one.
import { z } from 'zod';
import type { ChoiceDraft } from '../../domain/choice-question.js';
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { optionLetter } from '../../domain/wording.js';
import { AllowanceSpent } from './allowance.js';
import { createExcerptFinder } from './excerpts.js';
import { inspectOption } from './inspection.js';
import { disputeOf, solve } from './judges.js';
import type { Model } from './model.js';
import {
  bulleted,
  excerptText,
  lettered,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
  type Task,
} from './prompt.js';
import { KEY_CONFIRMED } from './write-with-model.js';
import { OPTION_RULES } from './writer.js';

const MOST_TRIES = 3;

const DISTRACTOR: Task<{ option: string; whyWrong: string }> = {
  name: 'distractor',
  instructions: `You replace one wrong option of the multiple-choice question in <question> with a better one, in the same language. It must differ in meaning from every present option. <notes>, if given, says why earlier replacements failed.

${OPTION_RULES}

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"option": the new wrong option, "whyWrong": a sentence or two for a student who chose it}`,
  reply: z.object({ option: z.string().trim(), whyWrong: z.string().trim() }),
};

export async function replaceDistractor(
  item: ChoiceDraft,
  position: number,
  documents: CourseDocument[],
  model: Model,
): Promise<ChoiceDraft> {
  const excerpt = createExcerptFinder(documents)(item);
  const notes: string[] = [];
  try {
    for (let tries = 1; tries <= MOST_TRIES; tries += 1) {
      const ask = model.askerFor(tries);
      const { option, whyWrong } = await ask(
        DISTRACTOR,
        promptOf(
          excerpt ? section('excerpt', excerptText(excerpt)) : '',
          section('question', lettered(item)),
          `The key is ${optionLetter(item.answer)}. Replace ${optionLetter(position)}.`,
          section('notes', bulleted(notes)),
        ),
      );
      const changed = withOption(item, position, option, whyWrong);
      const objection =
        inspectOption(item, changed, position) ??
        disputeOf(await solve(ask, excerpt, changed), changed);
      if (!objection) return { ...changed, verdicts: [KEY_CONFIRMED] };
      notes.push(`“${option}”: ${objection.note}`);
    }
  } catch (error) {
    if (!(error instanceof AllowanceSpent)) throw error;
    throw new Problem('conflict', 'The token budget ran out. Have it raised, or edit the option.');
  }
  throw new Problem(
    'upstream',
    `In ${MOST_TRIES} tries the model found no new wrong option that left the key as the only right answer. Check the key, or edit the option yourself.`,
  );
}

/** The item with one option replaced. What was said of the old wording no longer holds. */
export function withOption(
  item: ChoiceDraft,
  position: number,
  text: string,
  rationale: string,
): ChoiceDraft {
  return {
    ...item,
    options: item.options.with(position, text),
    rationales: item.options.map((_, at) =>
      at === position ? rationale : (item.rationales[at] ?? ''),
    ),
    verdicts: [],
  };
}
