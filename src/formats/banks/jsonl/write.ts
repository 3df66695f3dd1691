import type { BankItem } from '../../../domain/bank.js';
import { imagesOfQuestion } from '../../../domain/images.js';
import { KIND_NAMES, type KindName } from '../../../domain/kinds/index.js';
import type { Tolerance } from '../../../domain/kinds/numeric.js';
import { outgoing, rightPlaces, type Form, type Option } from '../forms.js';
import { tagEntries } from '../tags.js';
import { base64, textsOf, type Writer, type Writing } from '../writer.js';

const withFeedback = (options: Option<string>[]): object =>
  options.some(({ feedback }) => feedback)
    ? { rationales: options.map(({ feedback }) => feedback) }
    : {};

const withTolerance = ({ amount, relative }: Tolerance): object => ({
  ...(amount > 0 && { tolerance: amount }),
  ...(relative && { relative }),
});

const withCredit = (credit: number): object => (credit < 1 ? { credit } : {});

const FIELDS: { [K in KindName]: (form: Form<string, K>) => object } = {
  single({ options }) {
    const credits = options.map(({ credit }) => credit);
    return {
      options: textsOf(options),
      answer: rightPlaces(options)[0],
      ...(credits.filter(Boolean).length > 1 && { credits }),
      ...withFeedback(options),
    };
  },
  multiple: ({ options, partCredit }) => ({
    ...{ options: textsOf(options), answers: rightPlaces(options), partCredit },
    ...withFeedback(options),
  }),
  numeric: ({ answers, unit }) => ({
    answers: answers.map(({ value, tolerance, credit }) => ({
      value,
      ...withTolerance(tolerance),
      ...withCredit(credit),
    })),
    ...(unit && { unit }),
  }),
  text: ({ answers, exact }) => ({
    answers: answers.map(({ text, credit, wildcard }) =>
      credit === 1 && !wildcard
        ? text
        : { text, ...withCredit(credit), ...(wildcard && { wildcard }) },
    ),
    ...(exact && { exact }),
  }),
  calculated: ({ variables, constraints, formula, tolerance, unit, options }) => ({
    ...{ variables, formula, ...withTolerance(tolerance) },
    ...(constraints.length > 0 && { constraints }),
    ...(unit && { unit }),
    ...(options.length > 0 && { options }),
  }),
  blanks: ({ gaps }) => ({
    gaps: gaps.map((gap) => ({
      kind: gap.kind,
      ...fieldsOf(gap),
      ...(gap.weight !== 1 && { weight: gap.weight }),
    })),
  }),
  matching: ({ prompts, options }) => ({
    prompts: textsOf(prompts),
    options,
    answers: prompts.map(({ matches }) => (matches.length === 1 ? matches[0] : matches)),
  }),
  essay: ({ guide }) => (guide ? { guide } : {}),
};

const fieldsOf = <K extends KindName>(form: Form<string, K>): object => FIELDS[form.kind](form);

/** A question as a line of JSONL has it, but for its images' bytes. */
export function lineOf(item: BankItem): object {
  const question = outgoing(item);
  const { id, kind, points, stimulus, stem, keepOrder, explanation, concept, section } = question;
  return {
    ...{ id, kind, points, ...(stimulus && { stimulus }), stem },
    ...fieldsOf(question),
    ...(keepOrder && { keepOrder }),
    ...(explanation && { explanation }),
    ...(concept && { concept }),
    ...Object.fromEntries(tagEntries(question)),
    ...(section && { section }),
  };
}

/** Each line stands alone, with its own images, so that lines can be picked out or reordered. */
function line(_question: unknown, { item, images }: Writing): string {
  const files = imagesOfQuestion(item).map(
    ({ name }) => [name, base64(images.get(name)!)] as const,
  );
  return `${JSON.stringify({ ...lineOf(item), ...(files.length > 0 && { images: Object.fromEntries(files) }) })}\n`;
}

export const jsonlWriter: Writer<string> = {
  codecs: Object.fromEntries(KIND_NAMES.map((kind) => [kind, line])),
  file: (questions) => questions.map(({ piece }) => piece).join(''),
};
