// Free text that a person marks. The response is the text as typed.
import { z } from 'zod';
import { textSchema, valueOf, type Kind } from './kind.js';

export interface EssayKey {
  /** What a good answer holds. It is for markers, and never shown to students. */
  guide: string;
}

export const essay: Kind<object, EssayKey, string> = {
  label: 'Essay',
  isMarkedByHand: true,
  body: z.object({}),
  key: z.object({ guide: textSchema }),
  fault: () => null,
  parts: () => [],
  deal: () => ({ order: [] }),
  present: (_question, { response }) => ({ typed: response ?? '' }),

  parse: (fields) => valueOf(fields),
  partsIn: () => [],
  credit: () => null,
  rightAnswer: () => null,

  describe: (typed) => typed,
  describeKey: () => 'marked by hand',
  guide: ({ guide }) => guide,

  category: () => '',
  keyIdentity: () => '',
};
