// The editor's forms for numbers, short texts and essays.
import {
  creditIn,
  creditText,
  filledRows,
  isTicked,
  numberIn,
  one,
  tick,
  ticksWhere,
  toleranceIn,
  toleranceText,
  type KindForm,
} from './form.js';

export const numericForm: KindForm<'numeric'> = {
  rows: { answers: { fields: ['value', 'tolerance', 'credit'], least: 1 } },
  toForm: ({ body, key: { answers } }) => ({
    unit: [body.unit],
    value: answers.map(({ value }) => String(value)),
    tolerance: answers.map(({ tolerance }) => toleranceText(tolerance)),
    credit: answers.map(({ credit }) => creditText(credit)),
  }),
  fromForm: (form) => ({
    body: { unit: one(form, 'unit') },
    key: {
      answers: filledRows(form, 'value').map(({ get }) => ({
        value: numberIn(get('value'), 'The answer'),
        tolerance: toleranceIn(get('tolerance')),
        credit: creditIn(get('credit')),
      })),
    },
  }),
};

export const textForm: KindForm<'text'> = {
  rows: { answers: { fields: ['accepted', 'credit'], ticks: ['wildcard'], least: 2 } },
  toForm: ({ key: { answers, exact } }) => ({
    accepted: answers.map(({ text }) => text),
    credit: answers.map(({ credit }) => creditText(credit)),
    wildcard: ticksWhere(answers, ({ wildcard }) => wildcard),
    exact: tick(exact),
  }),
  fromForm: (form) => ({
    body: {},
    key: {
      answers: filledRows(form, 'accepted').map(({ at, get }) => ({
        text: get('accepted'),
        credit: creditIn(get('credit')),
        ...(isTicked(form, 'wildcard', at) && { wildcard: true }),
      })),
      exact: isTicked(form, 'exact'),
    },
  }),
};

export const essayForm: KindForm<'essay'> = {
  rows: {},
  toForm: ({ key }, texts) => ({ guide: [texts.shown(key.guide)] }),
  fromForm: (form, texts) => ({ body: {}, key: { guide: texts.stored(one(form, 'guide')) } }),
};
