// The fields of a line that are its kind's own.
import { z } from 'zod';
import type { KindName } from '../../../domain/kinds/index.js';
import { MAX_OPTIONS, MAX_TEXT_LENGTH } from '../../../domain/sizes.js';
import type { Form, Option } from '../forms.js';
import type { SourceText } from '../text/read-text.js';

export const anyText = z
  .string('must be text in quotes')
  .max(MAX_TEXT_LENGTH, `must be at most ${MAX_TEXT_LENGTH.toLocaleString('en')} characters`);
export const text = anyText.regex(/\S/, 'must not be blank');
export const flag = z.boolean('must be true or false').nullish();
export const number = z.number('must be a number');

const POSITION = 'must be the position of the right option, counting from 0';
const position = z.int(POSITION).min(0, POSITION);
const share = number.min(0, 'must be from 0 to 1').max(1, 'must be from 0 to 1');
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item, 'must be a list');
const texts = list(z.union([text, z.number().transform(String)], 'must be text')).max(
  MAX_OPTIONS,
  `must hold at most ${MAX_OPTIONS} options`,
);
const options = texts.min(2, 'must hold at least 2 options');
const rationales = list(anyText.nullable()).nullish();
const unit = anyText.default('');
const within = { tolerance: number.min(0, 'must not be negative').default(0), relative: flag };

/** Checks a line or a gap against a schema. `path` leads to it, for messages. */
export interface LineReader {
  parse: <Output>(schema: z.ZodType<Output>, json: unknown, path: PropertyKey[]) => Output;
  own: (markdown?: string | null) => SourceText[];
}

const forEachOption = (field: 'rationales' | 'credits', what: string) =>
  [
    (line: { options: string[]; rationales?: unknown[] | null; credits?: unknown[] | null }) =>
      !line[field]?.length || line[field].length === line.options.length,
    { path: [field] as PropertyKey[], error: `must hold one ${what} for each option` },
  ] as const;

const SCHEMAS = {
  single: z
    .object({ options, answer: position, rationales, credits: list(share).nullish() })
    .refine((line) => line.answer < line.options.length, { path: ['answer'], error: POSITION })
    .refine(...forEachOption('rationales', 'text'))
    .refine(...forEachOption('credits', 'number')),
  multiple: z
    .object({ options, answers: list(position), rationales, partCredit: flag })
    .refine((line) => line.answers.every((at) => at < line.options.length), {
      path: ['answers'],
      error: POSITION,
    })
    .refine(...forEachOption('rationales', 'text')),
  numeric: z.object({
    unit,
    answers: list(
      z.preprocess(
        (answer) => (typeof answer === 'number' ? { value: answer } : answer),
        z.object(
          { value: number, ...within, credit: share.default(1) },
          'must be a number, or have a "value"',
        ),
      ),
    ),
  }),
  text: z.object({
    exact: flag,
    answers: list(
      z.preprocess(
        (answer) => (typeof answer === 'string' ? { text: answer } : answer),
        z.object(
          { text, credit: share.default(1), wildcard: z.boolean().optional() },
          'must be text, or have a "text"',
        ),
      ),
    ),
  }),
  calculated: z.object({
    variables: list(
      z.object({ name: text, min: number, max: number, decimals: number.default(0) }),
    ),
    constraints: list(text).default([]),
    formula: text,
    ...within,
    unit,
    options: texts.default([]),
  }),
  blanks: z.object({
    gaps: list(
      z.looseObject({
        kind: z.enum(['text', 'numeric', 'single'], 'must be "text", "numeric" or "single"'),
        weight: number.positive('must be above 0').default(1),
      }),
    ),
  }),
  matching: z
    .object({
      prompts: texts,
      options,
      answers: list(z.union([position, list(position)], POSITION)),
    })
    .refine(
      (line) =>
        line.answers.length === line.prompts.length &&
        line.answers.flat().every((at) => at < line.options.length),
      {
        path: ['answers'],
        error: "must hold the position of each prompt's option, counting from 0",
      },
    ),
  essay: z.object({ guide: anyText.nullish() }),
};

type Line<K extends KindName> = z.output<(typeof SCHEMAS)[K]>;

const choices = (
  line: Pick<Line<'single'>, 'options' | 'rationales'>,
  creditAt: (place: number) => number,
  { own }: LineReader,
): Option<SourceText[]>[] =>
  line.options.map((option, place) => ({
    text: own(option),
    credit: creditAt(place),
    feedback: own(line.rationales?.[place]),
  }));

const FORMS: { [K in KindName]: (line: Line<K>, reader: LineReader) => Form<SourceText[], K> } = {
  single: (line, reader) => ({
    kind: 'single',
    options: choices(
      line,
      (place) => (place === line.answer ? 1 : (line.credits?.[place] ?? 0)),
      reader,
    ),
  }),
  multiple: (line, reader) => ({
    kind: 'multiple',
    options: choices(line, (place) => Number(line.answers.includes(place)), reader),
    partCredit: line.partCredit ?? true,
  }),
  numeric: (line) => ({
    kind: 'numeric',
    unit: line.unit,
    answers: line.answers.map(({ value, tolerance, relative, credit }) => ({
      value,
      tolerance: { amount: tolerance, relative: relative ?? false },
      credit,
    })),
  }),
  text: ({ answers, exact }) => ({ kind: 'text', answers, exact: exact ?? false }),
  calculated: ({ tolerance, relative, ...line }) => ({
    kind: 'calculated',
    ...line,
    tolerance: { amount: tolerance, relative: relative ?? false },
  }),
  blanks: ({ gaps }, reader) => ({
    kind: 'blanks',
    gaps: gaps.map((gap, at) => ({
      ...formIn(gap.kind, gap, reader, ['gaps', at]),
      weight: gap.weight,
    })),
  }),
  matching: (line, { own }) => ({
    kind: 'matching',
    prompts: line.prompts.map((prompt, at) => ({
      text: own(prompt),
      matches: [line.answers[at]!].flat(),
    })),
    options: line.options.map(own),
  }),
  essay: ({ guide }, { own }) => ({ kind: 'essay', guide: own(guide) }),
};

export function formIn<K extends KindName>(
  kind: K,
  json: unknown,
  reader: LineReader,
  path: PropertyKey[] = [],
): Form<SourceText[], K> {
  return FORMS[kind](reader.parse(SCHEMAS[kind] as z.ZodType, json, path) as Line<K>, reader);
}
