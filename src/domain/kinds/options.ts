// What the kinds with a list of options share.
import { needsLetters, shuffledPositions } from '../option-order.js';
import type { Random } from '../random.js';
import { optionLetter } from '../wording.js';
import { idsOf, inOrder, type Layout, type Part, type Asked } from './kind.js';
import type { PresentedOptions } from './presented.js';

export interface OptionsBody {
  options: Part[];
}

const asTexts = ({ stem, body }: Asked<OptionsBody>): { stem: string; options: string[] } => ({
  stem,
  options: body.options.map(({ text }) => text),
});

export function optionsFault(options: Part[], rightIds: string[]): string | null {
  const texts = options.map(({ text }) => text);
  if (texts.length < 2) return 'Give at least two options.';
  if (new Set(texts).size < texts.length) return 'Two options are the same.';
  if (rightIds.length === 0) return 'Choose which option is right.';
  const offered = idsOf(options);
  return rightIds.every((id) => offered.includes(id))
    ? null
    : 'The option marked as right is empty.';
}

export function dealOptions(
  question: Asked<OptionsBody>,
  random: Random,
  shuffle: boolean,
): Layout {
  const ids = idsOf(question.body.options);
  const order = shuffle ? shuffledPositions(asTexts(question), random).map((at) => ids[at]!) : ids;
  return { order };
}

export function presentOptions(
  question: Asked<OptionsBody>,
  { layout, rationales }: { layout: Layout; rationales: Record<string, string> },
  chosenIds: string[],
  rightIds: string[] | null,
): PresentedOptions {
  return {
    lettered: needsLetters(asTexts(question)),
    options: inOrder(question.body.options, layout).map(({ id, text }) => {
      const isKey = rightIds?.includes(id);
      const rationale = isKey ? undefined : rationales[id];
      return {
        ...{ id, text, chosen: chosenIds.includes(id) },
        ...(rightIds && { isKey }),
        ...(rationale && { rationale }),
      };
    }),
  };
}

export const lettersOf = (ids: string[], { order }: Layout): string[] =>
  order.flatMap((id, at) => (ids.includes(id) ? optionLetter(at) : []));
