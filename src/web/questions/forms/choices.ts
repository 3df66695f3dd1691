// The editor's forms for single choice and select all.
import { idsOf } from '../../../domain/kinds/kind.js';
import type { OptionsBody } from '../../../domain/kinds/options.js';
import { Problem } from '../../../domain/problem.js';
import type { Question } from '../../../domain/question.js';
import type { TextMode } from '../typed-text.js';
import {
  creditIn,
  creditText,
  filledRows,
  idKeeper,
  isTicked,
  one,
  ticksWhere,
  type Form,
  type KindForm,
} from './form.js';

const rows: KindForm<'single'>['rows'] = {
  options: { fields: ['optionId', 'option', 'rationale', 'partial'], ticks: ['answer'], least: 4 },
};

function optionsToForm(
  { body, feedback }: Question<'single' | 'multiple'>,
  rightIds: string[],
  texts: TextMode,
): Form {
  const { options } = body;
  return {
    optionId: idsOf(options),
    option: options.map(({ text }) => texts.shown(text)),
    rationale: options.map(({ id }) => texts.shown(feedback.rationales[id] ?? '')),
    answer: ticksWhere(options, ({ id }) => rightIds.includes(id)),
  };
}

function optionsFromForm(
  form: Form,
  texts: TextMode,
  before: Question | null,
): {
  body: OptionsBody;
  rightIds: string[];
  rationales: Record<string, string>;
  partial: Record<string, number>;
} {
  const keep = idKeeper(before);
  const filled = filledRows(form, 'option').map((row) => ({
    ...row,
    id: keep(row.get('optionId')),
    right: isTicked(form, 'answer', row.at),
  }));
  const rightIds = idsOf(filled.filter(({ right }) => right));
  if (rightIds.length < (form.answer?.length ?? 0))
    throw new Problem('invalid', 'The option marked as right is empty.');
  const ofWrong = <T>(name: string, read: (typed: string) => T): Record<string, T> =>
    Object.fromEntries(
      filled.flatMap(({ id, right, get }) => (right || !get(name) ? [] : [[id, read(get(name))]])),
    );
  return {
    body: { options: filled.map(({ id, get }) => ({ id, text: texts.stored(get('option')) })) },
    rightIds,
    rationales: ofWrong('rationale', texts.stored),
    partial: ofWrong('partial', creditIn),
  };
}

export const singleForm: KindForm<'single'> = {
  rows,
  toForm: (question, texts) => ({
    ...optionsToForm(question, question.key.accepted, texts),
    partial: question.body.options.map(({ id }) => creditText(question.key.partial?.[id] ?? 1)),
  }),
  fromForm(form, texts, before) {
    const { rightIds, partial, ...read } = optionsFromForm(form, texts, before);
    const accepted = [...new Set([...(before?.key.accepted ?? []), ...rightIds])].filter((id) =>
      rightIds.includes(id),
    );
    return { ...read, key: { accepted, ...(Object.keys(partial).length > 0 && { partial }) } };
  },
};

export const multipleForm: KindForm<'multiple'> = {
  rows,
  blank: { scoring: ['part'] },
  toForm: (question, texts) => ({
    ...optionsToForm(question, question.key.right, texts),
    scoring: [question.key.partCredit ? 'part' : 'all'],
  }),
  fromForm(form, texts, before) {
    const { body, rightIds, rationales } = optionsFromForm(form, texts, before);
    return {
      body,
      rationales,
      key: { right: rightIds, partCredit: one(form, 'scoring') !== 'all' },
    };
  },
};
