// A form that overwrites carries the values that it showed, so that it never erases a newer one.
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { typedValues } from '../fields.js';

export const SHOWN = 'wasShown';

/** A form's stored values, by the names of its fields. A checkbox's is a boolean. */
export type FormValues = Record<string, string | number | boolean | null | undefined | string[]>;

/** The same, for a form whose template names its fields. */
export type ValuesOf<Name extends string> = Partial<Record<Name, FormValues[string]>>;

type Sent = Record<string, string[]>;

const sentSchema = z.record(z.string(), z.array(z.string()));

/** What a browser sends for a field with this value, leaving out what is blank. */
function sentFor(value: FormValues[string]): string[] {
  if (typeof value === 'boolean') return value ? ['on'] : [];
  return [value ?? '']
    .flat()
    .map((one) => String(one).replace(/\r\n?/g, '\n'))
    .filter((one) => one !== '');
}

const same = (one: string[] = [], other: string[] = []): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

export function encodeShown(values: FormValues): string {
  const sent = Object.entries(values).map(([name, value]) => [name, sentFor(value)]);
  return Buffer.from(JSON.stringify(Object.fromEntries(sent))).toString('base64url');
}

/** What a posted form showed, or null for one that overwrites nothing. */
export function shownIn(body: unknown): Sent | null {
  const encoded = typedValues(body)[SHOWN];
  if (encoded === undefined) return null;
  try {
    return sentSchema.parse(JSON.parse(Buffer.from(String(encoded), 'base64url').toString()));
  } catch {
    throw new Problem('invalid', 'The form did not arrive whole. Open its page again.');
  }
}

/** The fields that were sent as they were shown. A page shown again gives them today's values. */
export function untouchedIn(body: unknown): string[] {
  const typed = typedValues(body);
  return Object.entries(shownIn(body) ?? {})
    .filter(([name, was]) => same(was, sentFor(typed[name])))
    .map(([name]) => name);
}

/**
 * Refuses a form if saving it would replace a value that its sender has not seen. `inWords` gives
 * a field's name and present value, such as "the time limit (now 30 minutes)".
 */
export function refuseIfStale<Values extends FormValues>(
  body: unknown,
  stored: Values,
  inWords: (name: keyof Values & string) => string,
): void {
  const shown = shownIn(body);
  if (shown === null) return;
  const typed = typedValues(body);
  const changed = Object.keys(stored).filter((name) => {
    const now = sentFor(stored[name]);
    return !same(now, shown[name]) && !same(now, sentFor(typed[name]));
  });
  if (changed.length === 0) return;
  throw new Problem(
    'conflict',
    `Nothing was saved. These values changed after you opened them: ${changed.map(inWords).join('; ')}. Check the form, and send it again if you still mean to.`,
  );
}
