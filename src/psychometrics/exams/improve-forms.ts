// Swaps questions, keeping every cell's count, to make forms reliable and equal. Simulated annealing.
import { range, sum } from '../arithmetic.js';
import { expectedAt, mediansOf } from '../curve.js';
import type { ItemEstimate } from '../fit.js';
import { createGenerator, uniform } from '../random.js';
import type { Audience } from './by-information.js';
import type { Rules } from './fill-cells.js';
import { doubtAt } from './forecast.js';

export interface Choice {
  cells: number[];
  /** It stays in its form. */
  isKept: boolean;
  estimate: ItemEstimate | null;
  /** From 1 to 10. It stands in for an estimate. */
  rating: number | null;
  points: number;
  /** A form spreads over as many as its cells allow. */
  topic: string;
  /** What using it costs, where 1 is as bad as forms that differ by a percentage point. */
  cost: number;
}

export interface Search extends Rules {
  items: Choice[];
  /** The first so many can be chosen. */
  available: number;
  audience: Audience;
  /** What it costs to have two items in the same place of two forms. */
  unlikeness(one: number, other: number): number;
  /** With these, the first form stays as it is, and each place has this weight in both. */
  weights?: number[];
  /** The second form may never be used, so the first has first call on the items that cost least. */
  isShadow: boolean;
}

/** Items place by place. */
export type Form = number[];
export const EMPTY = -1;

const THETAS = range(11).map((node) => node / 2 - 2.5);
const NODES = THETAS.length;
const MOVES = 60_000;
const HEAT = { first: 0.1, last: 0.002 };
/** The cost of a whole unit of reliability, and of two questions on one topic. */
const COSTS = { reliability: 20, crowding: 0.2 };
/** A rating says little: the variance of the expected score that it gives. */
const RATING_DOUBT = 0.15 ** 2;

interface Curves {
  expected: number[];
  error: number[];
  doubt: number;
}

function curvesOf({ estimate, rating }: Choice): Curves {
  const curve = estimate ? mediansOf(estimate) : { a: 1, b: ((rating ?? 5.5) - 6.5) / 2.5 };
  const scores = THETAS.map((theta) => expectedAt(curve, theta));
  return {
    expected: scores.map(({ mean }) => mean),
    error: scores.map(({ variance }) => variance),
    doubt: estimate ? sum([-2, 0, 2].map((theta) => doubtAt(estimate, theta))) / 3 : RATING_DOUBT,
  };
}

/** The forms, with running totals from which their cost follows at once. */
class Draft {
  readonly forms: Form[];
  private readonly totals;
  private readonly profiles: Curves[] = [];
  private readonly density: number[];
  private itemCosts = 0;

  constructor(
    private readonly search: Search,
    start: Form[],
  ) {
    const { mean, sd } = search.audience;
    const heights = THETAS.map((theta) => Math.exp(-(((theta - mean) / sd) ** 2) / 2));
    this.density = heights.map((height) => height / sum(heights));
    this.forms = start.map((form) => form.map(() => EMPTY));
    this.totals = start.map(() => ({
      weight: 0,
      doubt: 0,
      expected: new Float64Array(NODES),
      error: new Float64Array(NODES),
      topics: new Map<string, number>(),
    }));
    start.forEach((form, at) => form.forEach((item, place) => this.put(at, place, item)));
  }

  /** Gives the item that was there. */
  put(form: number, place: number, item: number): number {
    const was = this.forms[form]![place]!;
    this.count(form, place, was, -1);
    this.forms[form]![place] = item;
    this.count(form, place, item, 1);
    return was;
  }

  private count(form: number, place: number, item: number, sign: 1 | -1): void {
    if (item === EMPTY) return;
    const { search } = this;
    const choice = search.items[item]!;
    const { expected, error, doubt } = (this.profiles[item] ??= curvesOf(choice));
    const weight = search.weights?.[place] ?? choice.points;
    const total = this.totals[form]!;
    total.weight += sign * weight;
    total.doubt += sign * weight * weight * doubt;
    for (let node = 0; node < NODES; node++) {
      total.expected[node]! += sign * weight * expected[node]!;
      total.error[node]! += sign * weight * weight * error[node]!;
    }
    const before = total.topics.get(choice.topic) ?? 0;
    total.topics.set(choice.topic, before + sign);
    const twin = this.forms[1 - form]?.[place] ?? EMPTY;
    const unlike = twin === EMPTY ? 0 : search.unlikeness(item, twin);
    const own = search.isShadow && form === 1 ? choice.cost / 4 : choice.cost;
    this.itemCosts += sign * (own + unlike + COSTS.crowding * Math.min(before, before + sign));
  }

  cost(): number {
    let cost = this.itemCosts;
    for (const { expected, error } of this.totals) {
      let [first, second, noise] = [0, 0, 1e-9];
      for (let node = 0; node < NODES; node++) {
        const share = this.density[node]!;
        first += share * expected[node]!;
        second += share * expected[node]! ** 2;
        noise += share * error[node]!;
      }
      cost += (COSTS.reliability * noise) / (second - first * first + noise);
    }
    const [one, other] = this.totals;
    if (!one || !other || Math.min(one.weight, other.weight) < 1e-9) return cost;
    // The mean square of the true difference: what the estimates show, and what they may hide.
    let square = one.doubt / one.weight ** 2 + other.doubt / other.weight ** 2;
    for (let node = 0; node < NODES; node++)
      square +=
        (one.expected[node]! / one.weight - other.expected[node]! / other.weight) ** 2 / NODES;
    return cost + 100 ** 2 * square;
  }
}

type Move = [form: number, place: number, item: number][];

/** One form, or two. They must meet their cells and rules already, and still do afterwards. */
export function improveForms(start: Form[], search: Search): Form[] {
  const { items, available, weights } = search;
  const draft = new Draft(search, start);
  const { forms } = draft;
  const generator = createGenerator(1);
  const below = (count: number): number => Math.floor(uniform(generator) * count);
  const isFree = (item: number): boolean => item !== EMPTY && !items[item]!.isKept;

  // Sums of these are equal exactly if the items fill the same cells.
  const codes = range(available).map((item) =>
    items[item]!.cells.reduce((code, cell) => code + (1n << BigInt(2 * cell)), 0n),
  );
  const byCode = new Map<bigint, number[]>(codes.map((code) => [code, []]));
  for (const item of range(available).filter(isFree)) byCode.get(codes[item]!)!.push(item);
  const anyWith = (code: bigint): number => {
    const alike = byCode.get(code) ?? [];
    return alike[below(alike.length)] ?? EMPTY;
  };
  const isSpare = (item: number): boolean =>
    isFree(item) && !forms.some((one) => one.includes(item));

  function propose(): Move | null {
    const form = weights ? 1 : below(forms.length);
    const own = forms[form]!;
    const [place, second] = [below(own.length), below(own.length)];
    const [item, other] = [own[place]!, own[second]!];
    const kind = below(5);
    if (kind === 0 && form === 1 && place !== second) {
      return [
        [form, place, other],
        [form, second, item],
      ];
    }
    if (!isFree(item)) return null;
    if (kind === 1) {
      // Two for two, as a calculation on one objective for a calculation on another.
      const next = below(available);
      if (place === second || !isFree(other) || !isSpare(next)) return null;
      const rest = anyWith(codes[item]! + codes[other]! - codes[next]!);
      if (rest === next || !isSpare(rest)) return null;
      return [
        [form, place, next],
        [form, second, rest],
      ];
    }
    const next = anyWith(codes[item]!);
    if (isSpare(next)) return [[form, place, next]];
    const across = weights ? -1 : (forms[1 - form]?.indexOf(next) ?? -1);
    if (across === -1) return null;
    return [
      [form, place, next],
      [1 - form, across, item],
    ];
  }

  const breaksRules = ([form, , item]: Move[number]): boolean =>
    isFree(item) &&
    (search.isBarred(item) ||
      forms.some((one, its) =>
        one.some(
          (other) => other !== EMPTY && other !== item && search.clash(item, other, its === form),
        ),
      ));

  let cost = draft.cost();
  for (let step = 0; step < MOVES; step++) {
    const move = propose();
    if (move === null) continue;
    const heat = HEAT.first * (HEAT.last / HEAT.first) ** (step / MOVES);
    const undo: Move = move.map(([form, place, item]) => [
      form,
      place,
      draft.put(form, place, item),
    ]);
    const rise = draft.cost() - cost;
    // A swap that changes nothing is not worth looking for relatives.
    const isBetter = Math.abs(rise) > 1e-9 && rise < -heat * Math.log(uniform(generator));
    if (isBetter && !move.some(breaksRules)) cost += rise;
    else for (const [form, place, item] of undo.reverse()) draft.put(form, place, item);
  }
  return forms;
}
