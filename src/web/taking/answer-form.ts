// Reads the fieldsets of an attempt's form. A question's fields are named `answer-<item>` or
// `answer-<item>-<part>`, beside `kind-<item>` and either `was-<item>` or the script's `at-<item>`.
import { z } from 'zod';
import { KIND_NAMES, kindOf, type Response } from '../../domain/kinds/index.js';
import type { Fields } from '../../domain/kinds/kind.js';
import { derivedId } from '../../plumbing/ids.js';
import type { SentAnswer } from '../../workflows/taking/answer.js';
import { typedValues } from '../fields.js';
import { parseForm } from '../route.js';

const FIELD = /^(answer|kind|was|at)-([0-9a-f]{24})(?:-([0-9a-f]{24}))?$/;
const fieldsetSchema = z.object({
  kind: z.enum(KIND_NAMES),
  was: z.string().optional(),
  at: z.coerce.number().nonnegative().optional(),
});

export interface Fieldset extends Omit<SentAnswer, 'answeredAt'> {
  /** The fingerprint of the answer that the page last knew to be saved. */
  was?: string;
  /** When it was answered. */
  at?: number;
}

export function fieldsetsIn(body: unknown): Fieldset[] {
  const sent = new Map<string, { fields: Fields; about: Record<string, unknown> }>();
  for (const [name, value] of Object.entries(typedValues(body))) {
    const [, role, itemId, partId = ''] = FIELD.exec(name) ?? [];
    if (role === undefined || itemId === undefined) continue;
    const fieldset = sent.get(itemId) ?? { fields: {}, about: {} };
    sent.set(itemId, fieldset);
    if (role === 'answer')
      fieldset.fields[partId] = [value].flat().map((text) => text.replaceAll('\r\n', '\n'));
    else fieldset.about[role] = value;
  }
  return [...sent].map(([itemId, { fields, about }]) => ({
    itemId,
    fields,
    ...parseForm(fieldsetSchema, about),
  }));
}

/** Short, whatever the length of the answer. Empty for none. */
export const fingerprintOf = (response: Response | null): string =>
  response === null ? '' : derivedId(JSON.stringify(response));

export const fingerprintOfSent = (fieldset: Fieldset): string =>
  fingerprintOf(kindOf(fieldset).parse(fieldset.fields));
