// The editor's form for calculated questions. Typical mistakes make it a choice.
import { idsOf } from '../../../domain/kinds/kind.js';
import {
  filledRows,
  idKeeper,
  inEarlierOrder,
  linesOf,
  numberIn,
  one,
  toleranceIn,
  toleranceText,
  type KindForm,
} from './form.js';

export const calculatedForm: KindForm<'calculated'> = {
  rows: {
    variables: { fields: ['variable', 'min', 'max', 'decimals'], least: 2 },
    mistakes: { fields: ['mistakeId', 'mistake'], least: 1 },
  },
  blank: { tolerance: ['1%'] },
  toForm({ body, key }) {
    const { variables, formula, optionFormulas } = key;
    const ids = idsOf(body.options);
    const rightId = ids.find((id) => optionFormulas[id] === formula) ?? '';
    const mistakeId = ids.filter((id) => id !== rightId);
    return {
      variable: variables.map(({ name }) => name),
      min: variables.map(({ min }) => String(min)),
      max: variables.map(({ max }) => String(max)),
      decimals: variables.map(({ decimals }) => String(decimals)),
      constraints: [key.constraints.join('\n')],
      formula: [formula],
      tolerance: [toleranceText(key.tolerance)],
      unit: [body.unit],
      rightId: [rightId],
      mistakeId,
      mistake: mistakeId.map((id) => optionFormulas[id]!),
    };
  },
  fromForm(form, _texts, before) {
    const keep = idKeeper(before);
    const formula = one(form, 'formula');
    const mistakes = filledRows(form, 'mistake').map(
      ({ get }) => [keep(get('mistakeId')), get('mistake')] as const,
    );
    const options =
      mistakes.length > 0 ? [[keep(one(form, 'rightId')), formula] as const, ...mistakes] : [];
    const variables = filledRows(form, 'variable').map(({ get }) => ({
      name: get('variable'),
      min: numberIn(get('min'), `The least value of ${get('variable')}`),
      max: numberIn(get('max'), `The greatest value of ${get('variable')}`),
      decimals: Number(get('decimals')),
    }));
    return {
      body: {
        unit: one(form, 'unit'),
        options: inEarlierOrder(
          options.map(([id]) => ({ id, text: '' })),
          before,
        ),
      },
      rationales: before?.feedback.rationales,
      key: {
        variables,
        constraints: linesOf(one(form, 'constraints')),
        formula,
        tolerance: toleranceIn(one(form, 'tolerance')),
        optionFormulas: Object.fromEntries(options),
      },
    };
  },
};
