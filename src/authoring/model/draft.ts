// One question as a model writes it. Right and wrong answers have fields of their own, so that no
// model has to count positions or name letters. Models write the fields in this order.
import { z } from 'zod';
import { LEVELS } from '../../domain/item.js';
import { KIND_NAMES, type KindName } from '../../domain/kinds/index.js';

const text = z.string().trim();
const texts = z.array(text);
const wrong = z.array(z.object({ text, why: text.default('') }));
const arithmetic = {
  formula: text,
  decimals: z.int().min(0).max(10).nullable().default(null),
  unit: text.default(''),
  mistakes: z.array(z.object({ formula: text, why: text.default('') })).default([]),
};
const calculation = {
  variables: z.array(z.object({ name: text, value: z.number() })).default([]),
  ...arithmetic,
};

const ANSWERS = {
  single: z.object({ kind: z.enum(['single']), right: text, wrong }),
  'single-calculation': z.object({
    kind: z.enum(['single-calculation']),
    ...calculation,
    asFractions: z.boolean().default(false),
  }),
  multiple: z.object({ kind: z.enum(['multiple']), right: texts, wrong }),
  numeric: z.object({ kind: z.enum(['numeric']), ...calculation }),
  calculated: z.object({
    kind: z.enum(['calculated']),
    variables: z.array(
      z.object({ name: text, min: z.number(), max: z.number(), decimals: z.int().default(0) }),
    ),
    constraints: texts.default([]),
    ...arithmetic,
  }),
  text: z.object({ kind: z.enum(['text']), accepted: texts }),
  blanks: z.object({
    kind: z.enum(['blanks']),
    gaps: z.array(
      z.object({
        accepted: texts.default([]),
        wrong: texts.default([]),
        formula: text.default(''),
      }),
    ),
  }),
  matching: z.object({
    kind: z.enum(['matching']),
    pairs: z.array(z.object({ prompt: text, match: text })),
    unmatched: texts.default([]),
  }),
  essay: z.object({ kind: z.enum(['essay']), guide: text }),
} satisfies Record<KindName | 'single-calculation', z.ZodType>;

export type AnswerKind = keyof typeof ANSWERS;
export type Answer<K extends AnswerKind = AnswerKind> = z.infer<(typeof ANSWERS)[K]>;

const answerKinds = (kinds: KindName[]): AnswerKind[] =>
  KIND_NAMES.filter((kind) => kinds.includes(kind)).flatMap((kind) =>
    kind === 'single' ? [kind, 'single-calculation' as const] : kind,
  );

const asked = z.object({
  concept: text.default(''),
  level: z.enum(LEVELS).nullable().catch(null),
  objective: z.int().nullable().catch(null),
  quote: text,
  scenario: text.catch(''),
  question: text,
  explanation: text,
});

export type WrittenDraft = z.infer<typeof asked> & { answer: Answer };

export function draftSchema(kinds: KindName[] = KIND_NAMES): z.ZodType<WrittenDraft> {
  const [first, ...rest] = answerKinds(kinds).map((kind) => ANSWERS[kind]);
  return asked.extend({ answer: z.discriminatedUnion('kind', [first!, ...rest]) });
}

const FIXED = `"variables": [{"name", "value"}], "formula", "decimals", "unit", "mistakes": [{"formula", "why"}]`;

const SHAPES: Record<AnswerKind, string> = {
  single: `"right": the right option, "wrong": three of {"text", "why"}}. Multiple choice. "why" tells a student who chose it where their thinking went astray`,
  'single-calculation': `${FIXED}, "asFractions": true to show values as 3/16 and not 0.1875}. Multiple choice whose answer is a computed number, with three mistakes. Options are shown in order of size and students guess the middle ones, so about half the time choose mistakes that all fall on one side of the right value. The question must make sense without its options. Always use this, not "single", when the options would be results of arithmetic`,
  multiple: `"right": two or three options, "wrong": two or three of {"text", "why"}}. Select all that apply: say so, but not how many. Each option is plainly true or false by itself`,
  numeric: `${FIXED}}. The student types a number. Say in the question how to round it, and whether a share is wanted as a percentage`,
  calculated: `"variables": [{"name", "min", "max", "decimals"}], "constraints": comparisons such as "a > b", "formula", "decimals", "unit", "mistakes": [{"formula", "why"}]}. Each student gets fresh numbers: write every variable in the question itself as {{name}}, with ranges in which every draw makes sense. The explanation gives the method with {{name}} and no computed value. With no mistakes the student types the number; with three they choose it`,
  text: `"accepted": every right wording, with synonyms, spellings and abbreviations}. The student types one to three words, marked by exact match, so only one term may fit`,
  blanks: `"gaps": [{"accepted", "wrong", "formula"}]}. The question is a text or table with two to five gaps, marked [[1]], [[2]] and so on, never inside maths. A typed gap lists every right wording in "accepted". A drop-down has one "accepted" and two or three "wrong", in plain text. A number has only a "formula", of plain numbers. What a gap does not use is empty`,
  matching: `"pairs": four or five of {"prompt", "match"}, "unmatched": one or two more matches that fit no prompt}. The prompts are of one sort, best cases to classify; each fits exactly one match; the matches are short`,
  essay: `"guide": for the marker, the points that a full answer makes and the credit for each}. Say in the question what to address and at what length`,
};

const FORMULAS = `In a calculation a program computes the key from "formula", and a wrong answer from each mistake's formula. A mistake is a slip in method that students really make, and each must give a different, believable value. State every variable's value in the question or scenario. Formulas use the variables' names, numbers, + - * / ^ ( ), pi, e, sqrt, exp, log (natural), log10, log2, abs, min, max, round, floor, ceil, factorial, and sin, cos and tan in radians. "decimals" is the number of decimal places in the answer, or null for three significant figures. "unit" is plain text, such as "kg" or "$", or is "". With the unit "%", formulas give the percentage, not the share.`;

/** The shape in words, since not every server shows the model the schema. */
export function describeDraft(kinds: KindName[]): string {
  const shapes = answerKinds(kinds).map((kind) => `  - {"kind": "${kind}", ${SHAPES[kind]}.`);
  return `A question is a JSON object with these fields:
- concept: the idea that it tests, in two to five words
- level: "recall", "apply" or "analyse"
- objective: the number of the objective in <brief> that it tests, or null if there is none
- quote: one sentence or line of the material that teaches what the answer rests on, copied exactly and not translated
- scenario: a situation, table or code that several questions share, repeated word for word in each; otherwise ""
- question: what the student is asked, without the options
- explanation: two to four sentences that take a student who missed it through the reasoning or working, step by step
- answer: one of
${shapes.join('\n')}${shapes.some((shape) => shape.includes('"formula"')) ? `\n\n${FORMULAS}` : ''}`;
}
