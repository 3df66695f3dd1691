// Whether the integer program earns its place: it and a simple search on banks with little to spare.
import { isIn, quotasOf } from '#itemwise/domain/blueprint';
import { LEVELS } from '#itemwise/domain/item';
import { seededRandom } from '#itemwise/domain/random';
import { range, sum } from '#itemwise/psychometrics/arithmetic';
import { fillCells } from '#itemwise/psychometrics/exams/fill-cells';
import { share } from '../../tests/support/candidates.js';
import { BLUEPRINT, OBJECTIVES } from './banks.js';

const BANKS = 100;
const MOVES = 60_000;
const LENGTH = BLUEPRINT.questions;

const QUOTAS = quotasOf({
  questions: LENGTH,
  lines: [
    ...BLUEPRINT.lines,
    share(30, { level: 'recall' }),
    share(30, { level: 'analyse' }),
    share(15, { objectiveId: OBJECTIVES[1], kinds: ['numeric'] }),
  ],
});
const COUNTS = QUOTAS.map(({ count }) => count);

const cellsOf = (kind, objectiveId, level) =>
  range(QUOTAS.length).filter((at) => isIn(QUOTAS[at], { kind, tags: { objectiveId, level } }));

const SORTS = ['single', 'numeric'].flatMap((kind) =>
  OBJECTIVES.flatMap((id) => LEVELS.map((level) => cellsOf(kind, id, level))),
);

/** From 50 to 80 questions, of which about one in five is a relative of the one before. */
function thinBank(random) {
  let fact = 0;
  return range(50 + Math.floor(31 * random())).map(() => ({
    cells: SORTS[Math.floor(random() * SORTS.length)],
    fact: random() < 0.2 ? fact : ++fact,
    isKept: false,
  }));
}

/** How far two forms, one after the other, are from their counts and from sharing no fact. */
function faultsIn(chosen) {
  const missing = [0, 1].map(() => [...COUNTS]);
  chosen.forEach(({ cells }, place) =>
    cells.forEach((cell) => missing[+(place >= LENGTH)][cell]--),
  );
  const repeats = chosen.length - new Set(chosen.map(({ fact }) => fact)).size;
  return missing.reduce((total, own) => total + sum(own.map(Math.abs)), repeats);
}

const gap = (cells) => ({ cells, fact: Symbol(), isGap: true });
const gapsIn = (chosen) => chosen.filter(({ isGap }) => isGap).length;

/** Simulated annealing. Gives the fewest questions to write of any sound pair of forms that it met. */
function anneal(bank, random, gapChance) {
  const any = (values) => values[Math.floor(random() * values.length)];
  const places = range(2 * LENGTH);
  let [chosen, cost, fewest] = [bank.slice(0, 2 * LENGTH), Infinity, Infinity];
  for (let move = 0; move < MOVES && fewest > 0; move++) {
    const [place, next] = [any(places), random() < gapChance ? gap(any(SORTS)) : any(bank)];
    const tried = chosen.map((one, at) =>
      at === place ? next : one === next ? chosen[place] : one,
    );
    const [faults, gaps] = [faultsIn(tried), gapsIn(tried)];
    if (faults === 0) fewest = Math.min(fewest, gaps);
    const heat = 0.6 - (0.5 * move) / MOVES;
    if (faults + 0.9 * gaps - cost <= -heat * Math.log(random()))
      [chosen, cost] = [tried, faults + 0.9 * gaps];
  }
  return fewest;
}

/** It finds whole forms more often if it first tries without gaps. */
const search = (bank, random) => (anneal(bank, random, 0) === 0 ? 0 : anneal(bank, random, 0.2));

async function program(items) {
  const forms = await fillCells(
    { forms: 2, length: LENGTH, counts: COUNTS, items, writable: SORTS },
    { isBarred: () => false, clash: (one, other) => items[one].fact === items[other].fact },
  );
  const chosen = forms.flatMap((form) => [
    ...form.items.map((item) => items[item]),
    ...form.toWrite.map((sort) => gap(SORTS[sort])),
  ]);
  return faultsIn(chosen) === 0 ? gapsIn(chosen) : Infinity;
}

export async function run(figure) {
  const trials = [];
  for (const seed of range(BANKS)) {
    const random = seededRandom(4000 + seed);
    const bank = thinBank(random);
    trials.push({ program: await program(bank), search: search(bank, random) });
  }
  const count = (holds) => trials.filter(holds).length;
  figure(
    `thin banks of ${BANKS} that the integer program fills whole`,
    count((one) => !one.program),
  );
  figure(
    '  that a simple search does',
    count((one) => !one.search),
  );
  const worse = count((one) => one.search > one.program);
  figure('banks where the search leaves more to write than the program', worse);
  figure(
    '  where the program leaves more',
    count((one) => one.program > one.search),
    { atMost: worse },
  );
}
