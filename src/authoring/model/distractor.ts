// Replaces one wrong option, and makes sure that the key is still the only right one.
import { z } from 'zod';
import { fromChoice, type ChoiceDraft } from '../../domain/choice-question.js';
import { describeImages } from '../../domain/images.js';
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { optionLetter } from '../../domain/wording.js';
import { createSearch } from '../../materials/search.js';
import { flawsOf } from '../flaws/find-flaws.js';
import { AllowanceSpent } from './allowance.js';
import { textFindings } from './inspection.js';
import type { Model } from './model.js';
import {
  bulleted,
  lettered,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
  type Task,
} from './prompt.js';
import { around, materialText } from './readings.js';
import { KEY_CONFIRMED, solve } from './solver.js';
import { OPTION_RULES } from './writer.js';

const MOST_TRIES = 3;

const DISTRACTOR: Task<{ option: string; whyWrong: string }> = {
  name: 'distractor',
  instructions: `You replace one wrong option of the multiple-choice question in <question> with a better one, in the same language, as Markdown with maths between \\( and \\). It must differ in meaning from every present option. <notes>, if given, says why earlier replacements failed.

${OPTION_RULES}

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"option": the new wrong option, "whyWrong": a sentence or two for a student who chose it}`,
  reply: z.object({ option: z.string().trim(), whyWrong: z.string().trim() }),
  replyTokens: 400,
};

/** The passage that a question cites or, failing that, the one that best matches it. */
function materialFor(item: ChoiceDraft, documents: CourseDocument[]): CourseDocument[] {
  const cited = around(documents, item.source ? [item.source] : []);
  if (cited.length > 0) return cited;
  const hits = createSearch(documents)(describeImages(lettered(item)), 1);
  return hits.map(({ path, locator, text }) => ({ path, passages: [{ locator, text }] }));
}

/** What is wrong with a new option. Flaws that the question had before are not held against it. */
function objectionTo(
  before: ChoiceDraft,
  after: ChoiceDraft,
  position: number,
): string | undefined {
  const option = after.options[position] ?? '';
  if (before.options.some((old) => old.toLowerCase() === option.toLowerCase()))
    return 'The question has this option already.';
  const explanation = after.rationales[position] ?? '';
  const alone = { stem: '', options: [option], answer: 0, explanation, rationales: [] };
  const had = flawsOf(before).map(({ rule }) => rule);
  return (
    textFindings(fromChoice(alone))[0]?.note ??
    flawsOf(after).find(({ rule }) => !had.includes(rule))?.message
  );
}

export async function replaceDistractor(
  item: ChoiceDraft,
  position: number,
  documents: CourseDocument[],
  model: Model,
): Promise<ChoiceDraft> {
  const material = materialFor(item, documents);
  const notes: string[] = [];
  try {
    for (let tries = 1; tries <= MOST_TRIES; tries += 1) {
      const ask = model.askerFor(tries);
      const { option, whyWrong } = await ask(
        DISTRACTOR,
        promptOf(
          section('material', materialText(material)),
          section('question', lettered(item)),
          `The key is ${optionLetter(item.answer)}. Replace ${optionLetter(position)}.`,
          section('notes', bulleted(notes)),
        ),
      );
      const changed = withOption(item, position, option, whyWrong);
      const objection =
        objectionTo(item, changed, position) ??
        (await solve(ask, [fromChoice(changed)], material))[0]?.dispute;
      if (objection === null) return { ...changed, verdicts: [KEY_CONFIRMED] };
      notes.push(`“${option}”: ${objection ?? 'It could not be checked.'}`);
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
