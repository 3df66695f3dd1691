// A number, within a tolerance. The response is the text as typed.
import { z } from 'zod';
import { creditSchema, valueOf, type Kind, type Layout } from './kind.js';
import { readNumber, spellNumber, valuesIn } from './read-number.js';

/** A relative amount is a share of the right value: 0.02 is 2%. */
export const toleranceSchema = z.object({ amount: z.number().min(0), relative: z.boolean() });
export type Tolerance = z.infer<typeof toleranceSchema>;

export const unitSchema = z.string().max(40, 'A unit has at most 40 characters.');

export interface NumericKey {
  answers: { value: number; tolerance: Tolerance; credit: number }[];
}

/** So that 0.3 is within 0.1 of 0.2, as it is on paper. */
const ROUNDING = 1e-12;

export function isWithin(given: number, value: number, { amount, relative }: Tolerance): boolean {
  const allowed = relative ? amount * Math.abs(value) : amount;
  return Math.abs(given - value) <= allowed + ROUNDING * Math.max(allowed, Math.abs(value));
}

export function valuesTyped(typed: string, { unit }: Pick<Layout, 'unit'>): number[] {
  const number = readNumber(typed);
  return number ? valuesIn(number, unit) : [];
}

export const withUnit = (text: string, unit = ''): string => `${text} ${unit}`.trim();

export function spellTolerance({ amount, relative }: Tolerance): string {
  if (amount === 0) return '';
  return relative ? ` ± ${spellNumber(100 * amount)}%` : ` ± ${spellNumber(amount)}`;
}

export function remarkOnNumber(typed: string, { unit }: Pick<Layout, 'unit'>): string {
  const number = readNumber(typed);
  if (number === null) return 'This is not a number. Type one such as 1.5, 3/4 or 2e-3.';
  const values = valuesIn(number, unit).map(spellNumber);
  if (values.length === 1) return `Read as ${withUnit(values[0]!, unit)}`;
  if (values.length > 1) return `Do you mean ${values.join(' or ')}? Type the one that you mean.`;
  return unit ? `Give the number in ${unit}.` : `Give the number alone, without “${number.unit}”.`;
}

export const numeric: Kind<{ unit: string }, NumericKey, string> = {
  label: 'Number',
  body: z.object({ unit: unitSchema }),
  key: z.object({
    answers: z
      .array(z.object({ value: z.number(), tolerance: toleranceSchema, credit: creditSchema }))
      .max(100),
  }),
  fault: ({ key }) =>
    key.answers.some(({ credit }) => credit === 1) ? null : 'Give the right number.',
  parts: () => [],
  deal: ({ body }) => ({ order: [], unit: body.unit }),
  present: ({ body }, { response, key, layout }) => ({
    unit: body.unit,
    typed: response ?? '',
    ...(key && { rightAnswer: numeric.describeKey(key, body, layout) }),
  }),

  parse: (fields) => valueOf(fields),
  partsIn: () => [],
  remark: remarkOnNumber,
  /** A student who left "1,500" unsettled gets the better of its readings. */
  credit({ answers }, typed, layout) {
    const values = valuesTyped(typed, layout);
    const met = answers.filter(({ value, tolerance }) =>
      values.some((given) => isWithin(given, value, tolerance)),
    );
    return Math.max(0, ...met.map(({ credit }) => credit));
  },
  rightAnswer: ({ answers }) =>
    answers.find(({ credit }) => credit === 1)?.value.toString() ?? null,

  describe: (typed) => typed,
  describeKey: ({ answers }, { unit }) =>
    answers
      .filter(({ credit }) => credit === 1)
      .map(({ value, tolerance }) => withUnit(spellNumber(value), unit) + spellTolerance(tolerance))
      .join(' or '),

  category(typed, layout) {
    const [value] = valuesTyped(typed, layout);
    return value === undefined ? '' : spellNumber(value);
  },
  accepting({ answers }, category, alone) {
    const { tolerance } = answers.find(({ credit }) => credit === 1)!;
    return {
      answers: [...(alone ? [] : answers), { value: Number(category), tolerance, credit: 1 }],
    };
  },
};
