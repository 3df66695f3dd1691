// What the editor needs from each kind, beside its `edit` partial.
import type { Body, Key, KindName } from '../../../domain/kinds/index.js';
import { idsOf, type Part } from '../../../domain/kinds/kind.js';
import { spellTolerance, type Tolerance } from '../../../domain/kinds/numeric.js';
import { readNumber, spellNumber, valuesIn } from '../../../domain/kinds/read-number.js';
import { Problem } from '../../../domain/problem.js';
import { newPartId, partsOf, type Question } from '../../../domain/question.js';
import type { TextMode } from '../typed-text.js';
import type { Field, ListName, RowField, RowTick } from './fields.js';

/** The text of a form's fields, by name. A field of a row has a value for each row. */
export type Form = Record<string, string[]>;

export interface RowFields {
  /** Sent once for each row. */
  fields: RowField[];
  /** Checkboxes, whose value is the number of their row. */
  ticks?: RowTick[];
  /** How many rows a new question starts with. */
  least: number;
}

export interface KindForm<K extends KindName> {
  /** Its lists of rows, by name. */
  rows: Partial<Record<ListName, RowFields>>;
  /** What a new question starts with. */
  blank?: Form;
  /** Rows that the stem calls for, by list. */
  wanted?: (stem: string) => Record<string, number>;
  toForm(question: Question<K>, texts: TextMode): Form;
  /** `before` gives ids, and whatever the form has no field for. */
  fromForm(
    form: Form,
    texts: TextMode,
    before: Question<K> | null,
  ): { body: Body<K>; key: Key<K>; rationales?: Record<string, string> };
}

export const one = (form: Form, name: Field): string => form[name]?.[0] ?? '';
export const isTicked = (form: Form, name: Field | RowTick, row?: number): boolean =>
  row === undefined
    ? name in form && form[name]!.length > 0
    : (form[name]?.includes(String(row)) ?? false);

export const tick = (on: boolean): string[] => (on ? ['on'] : []);
export const ticksWhere = <T>(rows: T[], test: (row: T) => unknown): string[] =>
  rows.flatMap((row, at) => (test(row) ? String(at) : []));

export interface Row {
  at: number;
  get: (name: string) => string;
}

/** The rows in which any of these fields is filled. */
export function filledRows(form: Form, ...names: string[]): Row[] {
  const count = Math.max(...names.map((name) => form[name]?.length ?? 0));
  return Array.from({ length: count }, (_, at) => ({
    at,
    get: (name: string) => form[name]?.[at] ?? '',
  })).filter(({ get }) => names.some((name) => get(name) !== ''));
}

export const linesOf = (text: string): string[] =>
  text.split('\n').flatMap((line) => line.trim() || []);

/** Hands out each of the question's earlier ids once, to the row that asks for it, and else a new one. */
export function idKeeper(before: Question | null): (asked: string | undefined) => string {
  const unused = new Set(before ? idsOf(partsOf(before)) : []);
  return (asked = '') => (unused.delete(asked) ? asked : newPartId());
}

export function numberIn(typed: string, label: string): number {
  const number = readNumber(typed);
  const values = number ? valuesIn(number) : [];
  if (values.length === 1) return values[0]!;
  const advice = values.length > 1 ? `could be ${values.join(' or ')}` : 'is not a number';
  throw new Problem('invalid', `${label}, “${typed}”, ${advice}.`);
}

export function toleranceIn(typed: string): Tolerance {
  const amount = typed === '' ? 0 : numberIn(typed.replace(/^(±|\+\/?-)/, ''), 'The tolerance');
  if (amount < 0) throw new Problem('invalid', 'A tolerance cannot be negative.');
  return { amount, relative: typed.endsWith('%') };
}

export const toleranceText = (tolerance: Tolerance): string =>
  spellTolerance(tolerance).replace(' ± ', '');

/** From a percentage. Empty is full credit. */
export function creditIn(typed: string): number {
  const percent = typed === '' ? 100 : numberIn(typed.replace('%', ''), 'The credit');
  if (percent >= 0 && percent <= 100) return percent / 100;
  throw new Problem('invalid', 'Credit is a percentage from 0 to 100.');
}

export const creditText = (credit: number): string =>
  credit === 1 ? '' : spellNumber(100 * credit);

/** Parts that the question had keep their order, so that a new key alone is no new wording. */
export function inEarlierOrder(parts: Part[], before: Question | null): Part[] {
  const order = [...(before ? idsOf(partsOf(before)) : []), ...idsOf(parts)];
  return parts.toSorted((first, second) => order.indexOf(first.id) - order.indexOf(second.id));
}
