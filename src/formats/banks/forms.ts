// Each kind's answers as files give them: by position, with no ids. Readers fill these in, and
// `build.ts` makes questions of them. `formOf` goes the other way, for writers.
import type { BankItem, FileTags } from '../../domain/bank.js';
import type { CalculatedKey } from '../../domain/kinds/calculated.js';
import { kindOf, type KindName } from '../../domain/kinds/index.js';
import { idsOf, type Part } from '../../domain/kinds/kind.js';
import type { NumericKey } from '../../domain/kinds/numeric.js';
import { single, type SingleKey } from '../../domain/kinds/single.js';
import type { TextKey } from '../../domain/kinds/text.js';
import { sampleLayout, type Question } from '../../domain/question.js';

export interface Option<Text> {
  text: Text;
  /** The share of the mark that choosing it earns. */
  credit: number;
  feedback: Text;
}

export type GapForm<Text> = Form<Text, 'text' | 'numeric' | 'single'> & { weight: number };

interface Forms<Text> {
  single: { options: Option<Text>[] };
  /** An option is right if it earns anything. */
  multiple: { options: Option<Text>[]; partCredit: boolean };
  numeric: NumericKey & { unit: string };
  text: TextKey;
  /** `options` are formulas, and the right one is `formula` itself. */
  calculated: Omit<CalculatedKey, 'optionFormulas'> & { unit: string; options: string[] };
  /** The stem marks them as [[1]], [[2]] and so on. */
  blanks: { gaps: GapForm<Text>[] };
  matching: { prompts: { text: Text; matches: number[] }[]; options: Text[] };
  essay: { guide: Text };
}

export type Form<Text, K extends KindName = KindName> = {
  [Kind in K]: { kind: Kind } & Forms<Text>[Kind];
}[K];

/** A question as writers take it. */
export type Outgoing<K extends KindName = KindName> = Form<string, K> &
  Pick<
    BankItem,
    'id' | 'stem' | 'points' | 'keepOrder' | 'concept' | 'section' | keyof FileTags
  > & {
    stimulus: string;
    explanation: string;
  };

type Rationales = Question['feedback']['rationales'];

const choices = (options: Part[], key: SingleKey, rationales: Rationales = {}): Option<string>[] =>
  options.map(({ id, text }) => ({
    text,
    credit: single.credit(key, id, { order: [] }) ?? 0,
    feedback: rationales[id] ?? '',
  }));

const FORMS: { [K in KindName]: (question: Question<K>) => Form<string, K> } = {
  single: ({ kind, body, key, feedback }) => ({
    kind,
    options: choices(body.options, key, feedback.rationales),
  }),
  multiple: ({ kind, body, key, feedback }) => ({
    kind,
    options: choices(body.options, { accepted: key.right }, feedback.rationales),
    partCredit: key.partCredit,
  }),
  numeric: ({ kind, body, key }) => ({ kind, unit: body.unit, answers: key.answers }),
  text: ({ kind, key }) => ({ kind, answers: key.answers, exact: key.exact }),
  calculated(question) {
    const { optionFormulas, ...key } = question.key;
    const options = idsOf(question.body.options);
    // The right option may be the same sum in other words.
    const right =
      options.length > 0 && kindOf(question).rightAnswer(question.key, sampleLayout(question));
    return {
      ...key,
      kind: question.kind,
      unit: question.body.unit,
      options: options.map((id) => (id === right ? key.formula : optionFormulas[id]!)),
    };
  },
  blanks: ({ kind, body, key }) => ({
    kind,
    gaps: body.gaps.map(({ id, options }): GapForm<string> => {
      const gap = key.gaps[id]!;
      const { weight } = gap;
      if (gap.kind === 'single')
        return { kind: gap.kind, weight, options: choices(options, gap.key) };
      return gap.kind === 'text'
        ? { kind: gap.kind, weight, ...gap.key }
        : { kind: gap.kind, weight, unit: '', ...gap.key };
    }),
  }),
  matching: ({ kind, body: { prompts, options }, key }) => ({
    kind,
    prompts: prompts.map(({ id, text }) => ({
      text,
      matches: key.pairs[id]!.map((match) => idsOf(options).indexOf(match)),
    })),
    options: options.map(({ text }) => text),
  }),
  essay: ({ kind, key }) => ({ kind, guide: key.guide }),
};

const formOf = <K extends KindName>(question: Question<K>): Form<string, K> =>
  FORMS[question.kind](question);

export function outgoing(item: BankItem): Outgoing {
  const { id, stem, points, keepOrder, concept, section, objective, level, use } = item;
  return {
    ...{ id, stem, points, keepOrder, concept, section, objective, level, use },
    stimulus: item.stimulus?.text ?? '',
    explanation: item.feedback.explanation,
    ...formOf(item),
  };
}

export const isRight = ({ credit }: { credit: number }): boolean => credit >= 1;

/** The positions of the options that earn the whole mark. */
export const rightPlaces = (options: { credit: number }[]): number[] =>
  options.flatMap((option, place) => (isRight(option) ? place : []));
