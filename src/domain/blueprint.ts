// What an exam is to hold, and how a list of questions measures up to that.
import type { Tags } from './item.js';
import { KIND_NAMES, KINDS, type KindName } from './kinds/index.js';
import type { Objective } from './objectives.js';

/** Some of an exam's questions. What is null or empty does not narrow it. */
export interface Cell {
  objectiveId: string | null;
  kinds: KindName[];
  level: Tags['level'];
}

export const ANY: Cell = { objectiveId: null, kinds: [], level: null };

export interface Line extends Cell {
  amount: number;
  /** `amount` is a percentage of the questions, not a number of them. */
  isShare: boolean;
}

/** A cell with exactly so many questions. */
export interface Quota extends Cell {
  count: number;
}

export interface Blueprint {
  questions: number;
  /** Null leaves each question the marks that it has. */
  marks: number | null;
  /** They may overlap: a calculation on probability counts towards both of those lines. */
  lines: Line[];
  /** Only questions with all of these words are taken. */
  words: string;
  /** Also take those of the instructor's other courses that fit this one's files. */
  borrows: boolean;
  hardestFirst: boolean;
  /** The cells that the bank could not fill when it was last tried. */
  short: Quota[];
}

export const PLAIN_BLUEPRINT = { words: '', borrows: false, hardestFirst: false, short: [] };

export const MOST_LINES = 100;

export const CALCULATIONS: KindName[] = ['numeric', 'calculated'];
export const ESSAYS: KindName[] = ['essay'];

/** What a line can ask for. */
export const KIND_GROUPS: { label: string; kinds: KindName[] }[] = [
  { label: 'Calculations', kinds: CALCULATIONS },
  ...KIND_NAMES.map((name) => ({ label: KINDS[name].label, kinds: [name] })),
];

export interface Sorted {
  kind: KindName;
  tags: Pick<Tags, 'objectiveId' | 'level'>;
}

export const isIn = (cell: Cell, { kind, tags }: Sorted): boolean =>
  (cell.objectiveId === null || cell.objectiveId === tags.objectiveId) &&
  (cell.kinds.length === 0 || cell.kinds.includes(kind)) &&
  (cell.level === null || cell.level === tags.level);

export const countIn = (cell: Cell, questions: Sorted[]): number =>
  questions.filter((question) => isIn(cell, question)).length;

export const cellKey = ({ objectiveId, kinds, level }: Cell): string =>
  [objectiveId, kinds.join('+'), level].join();

export const isWholeObjective = ({ objectiveId, kinds, level }: Cell): boolean =>
  objectiveId !== null && kinds.length === 0 && level === null;

const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Whole numbers with the same total, rounded. Of equal remainders, the earlier rounds up. */
export function roundedTogether(values: number[]): number[] {
  const floors = values.map((value) => Math.floor(value + 1e-9));
  const roundedUp = values
    .map((value, at) => ({ at, remainder: value - floors[at]! }))
    .sort((one, other) => other.remainder - one.remainder)
    .slice(0, Math.round(total(values)) - total(floors))
    .map(({ at }) => at);
  return floors.map((floor, at) => floor + Number(roundedUp.includes(at)));
}

/** Lines that divide the exam in the same way are rounded together, so that thirds add up. */
export function quotasOf({ questions, lines }: Pick<Blueprint, 'questions' | 'lines'>): Quota[] {
  const wayOf = ({ objectiveId, kinds, level }: Cell): string =>
    [objectiveId !== null, kinds.length > 0, level !== null].join();
  return lines.map((line) => {
    const alike = lines.filter((other) => wayOf(other) === wayOf(line));
    const counts = roundedTogether(
      alike.map(({ amount, isShare }) => (isShare ? (amount * questions) / 100 : amount)),
    );
    const { objectiveId, kinds, level } = line;
    return { objectiveId, kinds, level, count: counts[alike.indexOf(line)]! };
  });
}

/** Whether the questions are as many as it asks, in all and on every line. */
export const meets = (blueprint: Blueprint, questions: Sorted[]): boolean =>
  questions.length === blueprint.questions &&
  quotasOf(blueprint).every((quota) => countIn(quota, questions) === quota.count);

/**
 * What an exam holds now, for another form to match: on its blueprint's lines if it has any, else
 * by objective, calculations and essays.
 */
export function blueprintMetBy(questions: Sorted[], own: Blueprint | null): Blueprint {
  if (own && own.lines.length > 0 && meets(own, questions)) return { ...own, short: [] };
  const objectiveIds = new Set(questions.flatMap(({ tags }) => tags.objectiveId ?? []));
  const cells: Cell[] = own?.lines.length
    ? own.lines
    : [
        ...[...objectiveIds].map((objectiveId) => ({ ...ANY, objectiveId })),
        ...[CALCULATIONS, ESSAYS]
          .map((kinds) => ({ ...ANY, kinds }))
          .filter((cell) => countIn(cell, questions) > 0),
      ];
  return {
    ...(own ?? { ...PLAIN_BLUEPRINT, marks: null }),
    questions: questions.length,
    lines: cells.map((cell) => ({ ...cell, amount: countIn(cell, questions), isShare: false })),
    short: [],
  };
}

/**
 * Shares out an exam's marks in proportion to `weights`, in whole marks if each question then gets
 * one, else in halves, quarters or hundredths. Of equal weights, the earlier get any marks left over.
 */
export function shareMarks(marks: number, weights: number[]): number[] {
  const even = total(weights) === 0 ? weights.map(() => 1) : weights;
  const exact = even.map((weight) => (marks * weight) / total(even));
  const least = Math.min(...exact.filter((value) => value > 0));
  const parts = [1, 2, 4].find((one) => least * one >= 1 && Number.isInteger(marks * one)) ?? 100;
  return roundedTogether(exact.map((value) => value * parts)).map((count) => count / parts);
}

/** Such as "Probability: calculations, to apply". */
export function cellInWords({ objectiveId, kinds, level }: Cell, objectives: Objective[]): string {
  const objective =
    objectiveId && (objectives.find(({ id }) => id === objectiveId)?.text ?? 'A deleted objective');
  const kind =
    KIND_GROUPS.find((group) => group.kinds.join() === kinds.join())?.label ??
    new Intl.ListFormat('en', { type: 'disjunction' }).format(kinds.map((one) => KINDS[one].label));
  const sort = [kind, level && `Level “${level}”`].filter(Boolean).join(', ');
  return [objective, sort].filter(Boolean).join(' · ') || 'Any question';
}
