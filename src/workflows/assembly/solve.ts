// From a blueprint and candidates to forms. It touches no database, and runs in a child process.
import {
  CALCULATIONS,
  cellKey,
  countIn,
  isIn,
  quotasOf,
  shareMarks,
  type Blueprint,
  type Cell,
  type Quota,
  type Sorted,
} from '../../domain/blueprint.js';
import { groupBy } from '../../domain/grouping.js';
import { LEVELS, type Item } from '../../domain/item.js';
import { KIND_NAMES } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import type { Question } from '../../domain/question.js';
import { mean, range } from '../../psychometrics/arithmetic.js';
import {
  cautious,
  predictedReliability,
  shortestReaching,
  type Audience,
} from '../../psychometrics/exams/by-information.js';
import { fillCells, type Rules } from '../../psychometrics/exams/fill-cells.js';
import { selectHardest } from '../../psychometrics/exams/hardest-first.js';
import { EMPTY, improveForms, type Form } from '../../psychometrics/exams/improve-forms.js';
import type { ItemEstimate } from '../../psychometrics/fit.js';
import { conceptOf, rulesFor } from './relatives.js';

export interface Candidate
  extends Question, Pick<Item, 'itemId' | 'wordingId' | 'source' | 'tags'> {
  estimate: ItemEstimate | null;
  /** It is in the form already, and leaves only if the blueprint has no room for it. */
  isKept: boolean;
  /** Another quiz of the course has it, so students may know it. */
  isUsed: boolean;
  /** It is from another course. */
  isBorrowed: boolean;
}

export interface Task {
  blueprint: Blueprint;
  objectiveIds: string[];
  candidates: Candidate[];
  audience: Audience;
  /** Two are made equal to each other. */
  forms: 1 | 2;
  /** The form to equal, place by place. Its questions are among the `barred`. */
  model: { question: Candidate; marks: number; exposure: number }[] | null;
  /** The questions of the exam's other forms. */
  barred: Candidate[];
  /** Use fewer questions than the blueprint's if they reach this reliability. */
  reliability: number | null;
}

export interface Solved {
  /** Place by place, the index of a candidate and its marks. Null where the bank has none. */
  places: ({ candidate: number; marks: number } | null)[];
  /** The cells that are short, each with the count that it should have. */
  short: Quota[];
}

/** Beside these, 1 is a difference of a percentage point between two forms. */
const COSTS = {
  used: 1,
  borrowed: 1.5,
  easiest: 3,
  objective: 1,
  kind: 0.3,
  level: 0.2,
  points: 3,
};
const MOST_RANKED = 500;

const topicOf = (question: Candidate): string => question.tags.objectiveId ?? conceptOf(question);

const cellsOf = (quotas: Quota[], question: Sorted): number[] =>
  range(quotas.length).filter((at) => isIn(quotas[at]!, question));

/** A question of each sort that the quotas tell apart, as a cell that is narrowed only where they are. */
function writableFor(quotas: Quota[], task: Task): { cell: Cell; cells: number[] }[] {
  const named = new Set(quotas.flatMap(({ objectiveId }) => objectiveId ?? []));
  const stock = groupBy(task.candidates, ({ tags }) => tags.objectiveId);
  const [thinnest = null] = task.objectiveIds
    .filter((id) => named.size > 0 && !named.has(id))
    .sort((one, other) => (stock.get(one)?.length ?? 0) - (stock.get(other)?.length ?? 0));
  const byKind = quotas.some(({ kinds }) => kinds.length > 0);
  const levels = quotas.some(({ level }) => level) ? [...LEVELS, null] : [null];
  const sorts = [...named, thinnest].flatMap((objectiveId) =>
    levels.flatMap((level) => {
      const cellsWith = (kind: Sorted['kind']): number[] =>
        cellsOf(quotas, { kind, tags: { objectiveId, level } });
      const anyCalculation = new Set(CALCULATIONS.map((kind) => cellsWith(kind).join())).size === 1;
      return KIND_NAMES.map((kind) => {
        const kinds = anyCalculation && CALCULATIONS.includes(kind) ? CALCULATIONS : [kind];
        return { cell: { objectiveId, kinds: byKind ? kinds : [], level }, cells: cellsWith(kind) };
      });
    }),
  );
  return [...groupBy(sorts, ({ cells }) => cells.join()).values()].map(([first]) => first);
}

function costsOf({ candidates, blueprint }: Task): number[] {
  const costs = candidates.map(
    ({ isUsed, isBorrowed }) => COSTS.used * +isUsed + COSTS.borrowed * +isBorrowed,
  );
  if (!blueprint.hardestFirst) return costs;
  const rated = candidates.map((question, at) => ({
    at,
    concept: conceptOf(question),
    difficulty: question.tags.judgedDifficulty ?? 5,
  }));
  // By rank, and so steeply that it outweighs the rest.
  selectHardest(rated, rated.length).forEach(
    ({ at }, rank) => (costs[at]! += COSTS.easiest * rank),
  );
  return costs;
}

function unlikeness(one: Candidate, other: Candidate): number {
  const [own, its] = [one.tags.judgedDifficulty ?? 5.5, other.tags.judgedDifficulty ?? 5.5];
  return (
    COSTS.objective * +(one.tags.objectiveId !== other.tags.objectiveId) +
    COSTS.kind * +(one.kind !== other.kind) +
    COSTS.level * +(one.tags.level !== other.tags.level) +
    COSTS.points * +(one.points !== other.points) +
    (one.estimate && other.estimate ? 0 : Math.abs(own - its) / 4)
  );
}

/** In proportion to the questions' own marks. Calculations and higher levels get any left over. */
function marksOf(questions: (Candidate | undefined)[], total: number | null): number[] {
  const own = questions.flatMap((question) => question?.points ?? []);
  const weights = questions.map((question) => question?.points ?? (own.length ? mean(own) : 1));
  if (total === null) return weights;
  const demands = questions.map((question) =>
    question
      ? +CALCULATIONS.includes(question.kind) + LEVELS.indexOf(question.tags.level ?? 'recall')
      : 0,
  );
  const order = range(questions.length).sort((one, other) => demands[other]! - demands[one]!);
  const shared = shareMarks(
    total,
    order.map((at) => weights[at]!),
  );
  return questions.map((_, at) => shared[order.indexOf(at)]!);
}

/**
 * A new exam is chosen beside a shadow form, which is thrown away (van der Linden and Adema, 1998).
 * Alone it would take all the best questions, and no make-up could equal it.
 */
const leavesRoom = ({ model, barred, reliability, blueprint, candidates }: Task): boolean =>
  model === null &&
  reliability === null &&
  barred.length === 0 &&
  !blueprint.hardestFirst &&
  !candidates.some(({ isKept }) => isKept);

const CONTRADICTION =
  'No exam can meet this blueprint, whatever the bank holds: its lines ask for more questions than there are, or contradict each other.';

/** Null if the blueprint contradicts itself at this length. */
async function solveAt(length: number, task: Task, rules: Rules): Promise<Solved[] | null> {
  const { blueprint, candidates, model, objectiveIds, audience } = task;
  const quotas = quotasOf({ ...blueprint, questions: length });
  const writable = writableFor(quotas, task);
  const questions = [...candidates, ...(model ?? []).map(({ question }) => question)];
  const costs = costsOf(task);
  const items = questions.map((question, at) => ({
    cells: cellsOf(quotas, question),
    isKept: question.isKept,
    estimate: question.estimate,
    rating: question.tags.judgedDifficulty,
    points: question.points,
    topic: topicOf(question),
    cost: costs[at] ?? 0,
  }));
  const order = {
    length,
    counts: quotas.map(({ count }) => count),
    items: items.slice(0, candidates.length),
    writable: writable.map(({ cells }) => cells),
  };
  let filled = await fillCells({ ...order, forms: leavesRoom(task) ? 2 : task.forms }, rules);
  if (filled === null) return null;
  if (filled[1]?.toWrite.length) filled = filled.slice(0, task.forms);

  const places = Math.max(length, model?.length ?? 0);
  const padded = (form: Form): Form => range(places).map((place) => form[place] ?? EMPTY);
  const isModel = (item: number): boolean => item >= candidates.length;
  const search = {
    items,
    available: candidates.length,
    audience,
    isShadow: filled.length > task.forms,
    isBarred: (item: number) => rules.isBarred(item),
    clash: (one: number, other: number, inOneForm: boolean) =>
      !isModel(other) && rules.clash(one, other, inOneForm),
    unlikeness: (one: number, other: number) => unlikeness(questions[one]!, questions[other]!),
  };
  let forms = filled.map((form) => padded(form.items));
  let marks: number[];
  if (model) {
    const usual = mean(model.map((place) => place.marks));
    marks = range(places).map((place) => model[place]?.marks ?? usual);
    const weights = marks.map((own, place) => own * (model[place]?.exposure ?? 1));
    const first = padded(model.map((_, place) => candidates.length + place));
    forms = improveForms([first, forms[0]!], { ...search, weights }).slice(1);
  } else {
    forms = improveForms(forms, search).slice(0, task.forms);
    // Kept questions keep their order, and new ones follow by objective.
    const rankOf = (item: number): number => {
      if (item === EMPTY) return Number.MAX_SAFE_INTEGER;
      const { isKept, tags } = questions[item]!;
      const at = objectiveIds.indexOf(tags.objectiveId ?? '');
      return isKept ? item : candidates.length + (at === -1 ? objectiveIds.length : at);
    };
    const [first] = forms as [Form];
    const ranked = range(places).sort((one, other) => rankOf(first[one]!) - rankOf(first[other]!));
    forms = forms.map((form) => ranked.map((place) => form[place]!));
    marks = marksOf(
      forms[0]!.map((item) => questions[item]),
      blueprint.marks,
    );
    if (forms.length === 2) forms = improveForms(forms, { ...search, weights: marks });
  }

  return forms.map((form, at) => {
    const held = form.flatMap((item) => candidates[item] ?? []);
    const gaps = filled[at]!.toWrite.map((sort) => writable[sort]!.cell);
    return {
      places: form.map((candidate, place) =>
        candidate === EMPTY ? null : { candidate, marks: marks[place]! },
      ),
      short: [...groupBy(gaps, cellKey).values()].map((same) => ({
        ...same[0],
        count: countIn(same[0], held) + same.length,
      })),
    };
  });
}

/** No form that meets the lines can reach the aim with fewer questions than the best of the bank. */
function fewestReaching(aim: number, { candidates, audience, blueprint }: Task): number {
  const calibrated = candidates
    .flatMap(({ estimate }, item) => (estimate ? { item, concept: '', ...cautious(estimate) } : []))
    .sort((one, other) => other.a - one.a)
    .slice(0, MOST_RANKED);
  if (calibrated.length === 0) return blueprint.questions;
  return shortestReaching(calibrated, audience, aim, Math.min(50, blueprint.questions)).length;
}

function reaches(aim: number, { places }: Solved, { candidates, audience }: Task): boolean {
  const estimates = places.flatMap(
    (place) => (place && candidates[place.candidate]!.estimate) ?? [],
  );
  return predictedReliability(estimates.map(cautious), audience) >= aim;
}

export async function solve(task: Task): Promise<Solved[]> {
  const { blueprint, reliability: aim } = task;
  const rules = rulesFor(task.candidates, task.barred);
  if (aim !== null) {
    for (let length = fewestReaching(aim, task); length < blueprint.questions;) {
      const solved = await solveAt(length, task, rules);
      if (solved?.every((form) => form.short.length === 0 && reaches(aim, form, task)))
        return solved;
      length = Math.ceil(length * 1.1);
    }
  }
  const solved = await solveAt(blueprint.questions, task, rules);
  if (solved === null) throw new Problem('invalid', CONTRADICTION);
  return solved;
}

/** The candidates come as batches of JSON, since sending thousands of objects at once blocks the sender. */
export const solveSent = (task: Omit<Task, 'candidates'>, batches: string[]): Promise<Solved[]> =>
  solve({ ...task, candidates: batches.flatMap((batch) => JSON.parse(batch) as Candidate[]) });
