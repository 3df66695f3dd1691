// Each prompt is matched with one of a list of options, some of which may match none.
// The response is the option chosen for each prompt, by their ids.
import { z } from 'zod';
import { shuffled } from '../random.js';
import { optionLetter } from '../wording.js';
import {
  idSchema,
  idsOf,
  inOrder,
  partsSchema,
  valuesByPart,
  type Kind,
  type Layout,
  type Part,
} from './kind.js';
import { optionsFault } from './options.js';

export interface MatchingBody {
  prompts: Part[];
  options: Part[];
}

export interface MatchingKey {
  /** The options that each prompt accepts. */
  pairs: Record<string, string[]>;
}

/** A drop-down shows only plain, short text. Other options are listed above, and chosen by letter. */
const fitsDropDown = ({ text }: Part): boolean => text.length <= 60 && !/[\\*_`!&~\n]/.test(text);

function describePairs(pairs: MatchingKey['pairs'], body: MatchingBody, layout: Layout): string {
  const options = idsOf(inOrder(body.options, layout));
  const letters = (ids: string[] = []): string =>
    ids.map((id) => optionLetter(options.indexOf(id))).join(' or ') || '–';
  return inOrder(body.prompts, layout)
    .map(({ id }, at) => `${at + 1}: ${letters(pairs[id])}`)
    .join('; ');
}

export const matching: Kind<MatchingBody, MatchingKey, Record<string, string>> = {
  label: 'Matching',
  body: z.object({ prompts: partsSchema, options: partsSchema }),
  key: z.object({ pairs: z.record(idSchema, z.array(idSchema)) }),
  fault({ body: { prompts, options }, key: { pairs } }) {
    if (prompts.length === 0) return 'Give at least one prompt to match.';
    if (
      Object.keys(pairs).length !== prompts.length ||
      prompts.some(({ id }) => !pairs[id]?.length)
    )
      return 'Give each prompt its match.';
    return optionsFault(options, Object.values(pairs).flat());
  },
  parts: ({ prompts, options }) => [...prompts, ...options],
  // The options are always shuffled, since they are written in the order of their prompts.
  deal: ({ body: { prompts, options } }, random, shuffle) => ({
    order: idsOf([
      ...(shuffle ? shuffled(prompts, random) : prompts),
      ...shuffled(options, random),
    ]),
  }),
  present({ body }, { layout, response, key }) {
    const options = inOrder(body.options, layout);
    const listed = !options.every(fitsDropDown);
    const among = (ids: (string | undefined)[]): Part[] =>
      options.filter(({ id }) => ids.includes(id));
    return {
      listed,
      options,
      prompts: inOrder(body.prompts, layout).map((prompt) => {
        const [given, accepted] = [response?.[prompt.id], key?.pairs[prompt.id]];
        return {
          ...prompt,
          choices: options.map(({ id, text }, at) => ({
            id,
            text: listed ? optionLetter(at) : text,
            chosen: id === given,
          })),
          chosen: among([given])[0] ?? null,
          ...(accepted && { matches: among(accepted), right: accepted.includes(given ?? '') }),
        };
      }),
    };
  },

  parse: valuesByPart,
  partsIn: (response) => Object.entries(response).flat(),
  isUnfinished: (response, { prompts }) => prompts.some(({ id }) => !(id in response)),
  credit({ pairs }, response) {
    const all = Object.entries(pairs);
    return (
      all.filter(([id, accepted]) => accepted.includes(response[id] ?? '')).length / all.length
    );
  },
  rightAnswer: ({ pairs }) =>
    Object.fromEntries(Object.entries(pairs).map(([id, [first = '']]) => [id, first])),

  describe: (response, body, layout) =>
    describePairs(
      Object.fromEntries(Object.entries(response).map(([id, given]) => [id, [given]])),
      body,
      layout,
    ),
  describeKey: ({ pairs }, body, layout) => describePairs(pairs, body, layout),

  category: () => '',
};
