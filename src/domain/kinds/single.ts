// Single choice, true/false among them. The response is an option's id.
import { z } from 'zod';
import { creditSchema, idSchema, partsSchema, valueOf, type Kind } from './kind.js';
import {
  dealOptions,
  lettersOf,
  optionsFault,
  presentOptions,
  type OptionsBody,
} from './options.js';

export interface SingleKey {
  /** Each earns full credit. A format that holds one key gets the first. */
  accepted: string[];
  /** The share that some other options earn, by id. */
  partial?: Record<string, number>;
}

export const single: Kind<OptionsBody, SingleKey, string> = {
  label: 'Single choice',
  body: z.object({ options: partsSchema }),
  key: z.object({
    accepted: z.array(idSchema),
    partial: z.record(idSchema, creditSchema).optional(),
  }),
  fault: ({ body, key }) => optionsFault(body.options, key.accepted),
  parts: ({ options }) => options,
  deal: dealOptions,
  present: (question, as) =>
    presentOptions(question, as, as.response ? [as.response] : [], as.key?.accepted ?? null),

  parse: (fields) => valueOf(fields),
  partsIn: (id) => [id],
  credit: ({ accepted, partial }, id) => (accepted.includes(id) ? 1 : (partial?.[id] ?? 0)),
  rightAnswer: ({ accepted }) => accepted[0] ?? null,

  describe: (id, _body, layout) => lettersOf([id], layout).join(),
  describeKey: ({ accepted }, _body, layout) => lettersOf(accepted, layout).join(' or '),

  category: (id) => id,
  choices: ({ options }, { accepted }) => ({ options, rightIds: accepted }),
  accepting: (key, id, alone) =>
    alone ? { accepted: [id] } : { ...key, accepted: [...new Set([...key.accepted, id])] },
  // Stored anchors are found by this.
  keyIdentity: ({ accepted, partial = {} }) =>
    [...accepted.toSorted(), ...Object.entries(partial).sort().flat()].join(' '),
};
