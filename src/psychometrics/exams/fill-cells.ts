// Meets a blueprint exactly, as an integer program. So "the bank is short" is proved, not guessed.
import loader, { type Highs } from 'highs';
import { range } from '../arithmetic.js';

/** The package's types describe its CommonJS build, and Node imports the other. */
const loadHighs = loader as unknown as () => Promise<Highs>;
let highs: Promise<Highs> | undefined;

export interface Rules {
  /** Whether an item is out of the question. It may be slow, so it is asked only about likely ones. */
  isBarred(item: number): boolean;
  /** Whether two items cannot both be used. Those that clash in one form also do in two. Slow too. */
  clash(one: number, other: number, inOneForm: boolean): boolean;
}

export interface Order {
  forms: number;
  length: number;
  /** How many of a form's questions each cell must have. Cells can overlap. */
  counts: number[];
  /** Each with the cells that it counts towards, the most wanted first. */
  items: { cells: number[]; isKept: boolean }[];
  /** The sorts of question that could be written, each as its cells. */
  writable: number[][];
}

export interface Filled {
  items: number[];
  /** For each place that no item fills, the sort to write. */
  toWrite: number[];
}

/** An item in a form. */
type Use = [item: number, form: number];

/** At most one of these can be. */
type Clash = Use[];

/** Items that the program need not tell apart. */
interface Stock {
  cells: number[];
  isKept: boolean;
  items: number[];
}

function stocksOf({ items }: Order, barred: Set<number>, clashes: Clash[]): Stock[] {
  const apart = new Set(clashes.flat().map(([item]) => item));
  const stocks = new Map<string, Stock>();
  for (const [item, { cells, isKept }] of items.entries()) {
    if (barred.has(item)) continue;
    const key = apart.has(item) ? String(item) : `${cells.join()} ${isKept}`;
    if (!stocks.has(key)) stocks.set(key, { cells, isKept, items: [] });
    stocks.get(key)!.items.push(item);
  }
  // Those that are known to clash go first, since nothing can stand in for them.
  return [...stocks.values()].sort((one, other) => one.items.length - other.items.length);
}

const take = (stock: number, form: number): string => `take${stock}_${form}`;
const write = (sort: number, form: number): string => `write${sort}_${form}`;

/** The fewest to write for the first form, then for the second, then the most that are kept. */
function programOf(order: Order, stocks: Stock[], clashes: Clash[]): string {
  const { length, counts, writable } = order;
  const forms = range(order.forms);
  const variables = forms.map((form) => [
    ...stocks.map(({ cells, isKept }, at) => ({ name: take(at, form), cells, cost: +!isKept })),
    ...writable.map((cells, at) => ({
      name: write(at, form),
      cells,
      cost: (length + 1) ** (order.forms - form),
    })),
  ]);
  const stockOf = new Map(stocks.map(({ items }, at) => [items[0], at]));
  const sumOf = (some: { name: string }[]): string =>
    some.map(({ name }) => name).join(' + ') || `0 ${write(0, 0)}`;
  return [
    'Minimize',
    variables
      .flat()
      .map(({ name, cost }) => `${cost} ${name}`)
      .join(' + '),
    'Subject To',
    ...variables.flatMap((own) => [
      `${sumOf(own)} = ${length}`,
      ...counts.map(
        (count, cell) => `${sumOf(own.filter(({ cells }) => cells.includes(cell)))} = ${count}`,
      ),
    ]),
    ...stocks.map(
      ({ items }, at) => `${forms.map((form) => take(at, form)).join(' + ')} <= ${items.length}`,
    ),
    ...clashes
      .map((uses) => uses.filter(([item]) => stockOf.has(item)))
      .map((uses) => uses.map(([item, form]) => ({ name: take(stockOf.get(item)!, form) })))
      .map((uses) => `${sumOf(uses)} <= 1`),
    'General',
    ...variables.flat().map(({ name }) => name),
    'End',
  ].join('\n');
}

/** What keeps some items from joining `rival`. Those that all clash make one row, however many. */
function clashesWith(rival: number, blocked: number[], forms: number[], rules: Rules): Clash[] {
  const family = [rival];
  const pairs: Clash[] = [];
  for (const item of blocked) {
    if (family.every((other) => rules.clash(item, other, true))) family.push(item);
    else {
      for (const form of forms)
        for (const its of forms.filter((one) => rules.clash(item, rival, one === form)))
          pairs.push([
            [item, form],
            [rival, its],
          ]);
    }
  }
  return [family.flatMap((item) => forms.map((form): Use => [item, form])), ...pairs];
}

/** After so many, an item that a relative blocks is given up, which bounds the time. */
const EXACT_ROUNDS = 25;

/**
 * Null if the cells contradict each other. Relatives are too many to list beforehand: those that
 * keep a stock from giving its share are added to the program, which is solved again.
 */
export async function fillCells(order: Order, rules: Rules): Promise<Filled[] | null> {
  const solver = await (highs ??= loadHighs());
  const forms = range(order.forms);
  const barred = new Set<number>();
  const clashes: Clash[] = [];
  for (let round = 1; ; round++) {
    const stocks = stocksOf(order, barred, clashes);
    const solution = solver.solve(programOf(order, stocks, clashes), { mip_rel_gap: 0 });
    if (solution.Status === 'Infeasible') return null;
    if (solution.Status !== 'Optimal') throw new Error(`HiGHS ended with “${solution.Status}”.`);
    const times = (name: string): number[] => range(Math.round(solution.Columns[name]!.Primal));

    const used: Use[] = [];
    /** By the item that blocks them. */
    const blocked = new Map<number, number[]>();
    let isDone = true;
    for (const [at, { items }] of stocks.entries()) {
      const wanted = forms.flatMap((form) => times(take(at, form)).map(() => form));
      const met: [item: number, rival: number][] = [];
      for (const item of items) {
        if (wanted.length === 0) break;
        if (rules.isBarred(item)) barred.add(item);
        if (barred.has(item)) continue;
        const rival = used.find(([other, its]) => rules.clash(item, other, its === wanted[0]));
        if (rival) met.push([item, rival[0]]);
        else used.push([item, wanted.shift()!]);
      }
      if (wanted.length === 0) continue;
      isDone = false;
      for (const [item, rival] of met) blocked.set(rival, [...(blocked.get(rival) ?? []), item]);
    }
    if (isDone) {
      return forms.map((form) => ({
        items: used.flatMap(([item, its]) => (its === form ? item : [])),
        toWrite: order.writable.flatMap((_, at) => times(write(at, form)).map(() => at)),
      }));
    }
    for (const [rival, items] of blocked) {
      if (round < EXACT_ROUNDS) clashes.push(...clashesWith(rival, items, forms, rules));
      else for (const item of items) barred.add(item);
    }
  }
}
