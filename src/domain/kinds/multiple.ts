// Select all that apply. The response is the ids of the ticked options.
import { z } from 'zod';
import { idSchema, partsSchema, type Kind } from './kind.js';
import {
  dealOptions,
  lettersOf,
  optionsFault,
  presentOptions,
  type OptionsBody,
} from './options.js';

export interface MultipleKey {
  right: string[];
  partCredit: boolean;
}

export const multiple: Kind<OptionsBody, MultipleKey, string[]> = {
  label: 'Select all',
  body: z.object({ options: partsSchema }),
  key: z.object({ right: z.array(idSchema), partCredit: z.boolean() }),
  fault: ({ body, key }) => optionsFault(body.options, key.right),
  parts: ({ options }) => options,
  deal: dealOptions,
  present: (question, as) => presentOptions(question, as, as.response ?? [], as.key?.right ?? null),

  parse(fields) {
    const ticked = [...new Set(fields[''])].filter((id) => id !== '').sort();
    return ticked.length === 0 ? null : ticked;
  },
  partsIn: (ticked) => ticked,
  /** The share of right options ticked, less the share of wrong ones, so ticking all earns nothing. */
  credit({ right, partCredit }, ticked, { order }) {
    const hits = ticked.filter((id) => right.includes(id)).length;
    const misses = ticked.length - hits;
    if (!partCredit) return Number(hits === right.length && misses === 0);
    const penalty = misses === 0 ? 0 : misses / (order.length - right.length);
    return Math.max(0, hits / right.length - penalty);
  },
  rightAnswer: ({ right }) => right,

  describe: (ticked, _body, layout) => lettersOf(ticked, layout).join(', '),
  describeKey: ({ right }, _body, layout) => lettersOf(right, layout).join(' with '),

  category: (ticked) => ticked.toSorted().join(' '),
  keyIdentity: ({ right, partCredit }) => [...right.toSorted(), partCredit].join(' '),
};
