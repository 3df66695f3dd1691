import { clamp, range, sum } from './arithmetic.js';
import { creditsOf, OMITTED, type Column } from './sheet.js';

const END_SHARE = 0.27;

/**
 * The 27/46/27 split: how far each row belongs to the lowest and the highest group, from 0 to 1.
 * Students who tie across a boundary share its places, so their names decide nothing.
 */
export interface Cohorts {
  low: Float64Array;
  high: Float64Array;
}

export function cohortsOf(scores: Float64Array): Cohorts {
  const size = Math.round(END_SHARE * scores.length);
  // Weighted scores that are equal can differ in their last bits.
  const rounded = scores.map((score) => Math.round(score * 1e9));
  const bottom = (values: Float64Array): Float64Array => {
    if (size === 0) return values.map(() => 0);
    const sorted = values.toSorted();
    const cut = sorted[size - 1]!;
    const below = sorted.indexOf(cut);
    const tiedShare = (size - below) / (sorted.lastIndexOf(cut) + 1 - below);
    return values.map((value) => (value < cut ? 1 : value === cut ? tiedShare : 0));
  };
  return { low: bottom(rounded), high: bottom(rounded.map((score) => -score)) };
}

/** How many students did something, in all and in the two end groups. */
export interface Tally {
  count: number;
  low: number;
  high: number;
}

function tally(
  { rows }: Column,
  cohorts: Cohorts,
  counts: (at: number) => boolean | number,
): Tally {
  const found = { count: 0, low: 0, high: 0 };
  for (let at = 0; at < rows.length; at++) {
    const share = Number(counts(at));
    if (share === 0) continue;
    found.count += share;
    found.low += share * cohorts.low[rows[at]!]!;
    found.high += share * cohorts.high[rows[at]!]!;
  }
  return found;
}

/** The share of the high group less the share of the low group, among those shown the item. */
function gap(part: Tally, shown: Tally): number | null {
  return shown.low > 0 && shown.high > 0 ? part.high / shown.high - part.low / shown.low : null;
}

export function discriminatingPower(column: Column, cohorts: Cohorts): number | null {
  const right = tally(column, cohorts, (at) => creditsOf(column)[at]!);
  const shown = tally(column, cohorts, () => true);
  return gap(right, shown);
}

/** Mitkov's distractor classes. A useful one draws more of the low group than of the high. */
export type OptionClass = 'key' | 'useful' | 'poor' | 'non-discriminating' | 'not-useful';

export interface ChoiceTable {
  shown: Tally;
  omitted: Tally;
  options: (Tally & { class: OptionClass })[];
}

/** `accepted` says of each option whether it is right. */
export function choiceTable(column: Column, cohorts: Cohorts, accepted: boolean[]): ChoiceTable {
  const chose = (option: number): Tally =>
    tally(column, cohorts, (at) => column.choice[at] === option);
  const shown = tally(column, cohorts, () => true);
  const classOf = (chosen: Tally): OptionClass => {
    const lead = gap(chosen, shown) ?? 0;
    if (chosen.count === 0) return 'not-useful';
    return Math.abs(lead) < 1e-9 ? 'non-discriminating' : lead < 0 ? 'useful' : 'poor';
  };
  const options = accepted.map((isKey, option) => {
    const chosen = chose(option);
    return { ...chosen, class: isKey ? ('key' as const) : classOf(chosen) };
  });
  return { shown, omitted: chose(OMITTED), options };
}

export interface Movement {
  students: number;
  /** The share of them who change group. */
  moved: number;
  /** Students by group before, then by group after, each in the order low, middle, high. */
  table: number[][];
}

/** Cohort movement between two scorings of the same rows. A row with a NaN score is left out. */
export function cohortMovement(before: Float64Array, after: Float64Array): Movement {
  const scored = (_: number, row: number): boolean => !Number.isNaN(before[row]! + after[row]!);
  const from = cohortsOf(before.filter(scored));
  const to = cohortsOf(after.filter(scored));
  const students = from.low.length;
  // A student who straddles groups is a unit interval cut in three. Overlaps give the flows.
  const edge = ({ low, high }: Cohorts, row: number, at: number): number =>
    at === 0 ? 0 : at === 1 ? low[row]! : at === 2 ? 1 - high[row]! : 1;
  const flow = (left: number, joined: number): number =>
    sum(
      from.low.map((_, row) => {
        const start = Math.max(edge(from, row, left), edge(to, row, joined));
        const end = Math.min(edge(from, row, left + 1), edge(to, row, joined + 1));
        return Math.max(0, end - start);
      }),
    );
  const table = range(3).map((left) => range(3).map((joined) => flow(left, joined)));
  const stayed = sum(table.map((flows, group) => flows[group]!));
  return { students, moved: students === 0 ? 0 : clamp(1 - stayed / students, 0, 1), table };
}
