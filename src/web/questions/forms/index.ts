import { KIND_NAMES, KINDS, type KindName } from '../../../domain/kinds/index.js';
import { blanksForm } from './blanks.js';
import { calculatedForm } from './calculated.js';
import { multipleForm, singleForm } from './choices.js';
import type { Form, KindForm } from './form.js';
import { matchingForm } from './matching.js';
import { essayForm, numericForm, textForm } from './typed.js';

const FORMS: { [K in KindName]: KindForm<K> } = {
  single: singleForm,
  multiple: multipleForm,
  numeric: numericForm,
  calculated: calculatedForm,
  text: textForm,
  blanks: blanksForm,
  matching: matchingForm,
  essay: essayForm,
};

export const formOf = (kind: KindName): KindForm<KindName> => FORMS[kind];

/** What "Write my own" offers. True/false is a single choice whose options are given. */
export const STARTERS: Record<string, { kind: KindName; label: string; form?: Form }> = {
  ...Object.fromEntries(KIND_NAMES.map((kind) => [kind, { kind, label: KINDS[kind].label }])),
  'true-false': { kind: 'single', label: 'True or false', form: { option: ['True', 'False'] } },
};
