// Questions for the exam solver, with made-up words so that only those meant to be are relatives.
import { ANY, CALCULATIONS, PLAIN_BLUEPRINT } from '#itemwise/domain/blueprint';
import { fromChoice } from '#itemwise/domain/choice-question';
import { NO_TAGS } from '#itemwise/domain/item';
import { seededRandom } from '#itemwise/domain/random';

const hex = (number) => number.toString(16).padStart(24, '0');

/** The same for the same seed. */
export function madeUpWords(seed, count) {
  const random = seededRandom(seed);
  const letter = (letters) => letters[Math.floor(random() * letters.length)];
  const syllable = () => letter('bdfgklmnprtvz') + letter('aiou');
  return Array.from({ length: count }, () => `${syllable()}${syllable()}${syllable()}k`).join(' ');
}

/** Question `n`. Those with the same `fact` are relatives. */
export function candidate(n, { fact = n, calculation = false, estimate = null, ...rest } = {}) {
  const { objectiveId = null, level = null, rating = null, ...own } = rest;
  const choice = fromChoice(
    {
      stem: `What does ${madeUpWords(fact, 12)} give?`,
      options: [1, 2, 3, 4].map((at) => madeUpWords(-4 * fact - at, 3)),
      answer: 0,
      explanation: '',
      rationales: [],
    },
    (at) => hex(4 * n + at),
  );
  return {
    ...choice,
    ...(calculation && {
      kind: 'numeric',
      body: { unit: '' },
      key: { answers: [{ value: fact, tolerance: { amount: 0, relative: false }, credit: 1 }] },
    }),
    itemId: hex(n),
    wordingId: `f${hex(n).slice(1)}`,
    source: null,
    tags: { ...NO_TAGS, objectiveId, level, judgedDifficulty: rating },
    ...{ estimate, isKept: false, isUsed: false, isBorrowed: false },
    ...own,
  };
}

export const share = (amount, cell) => ({ ...ANY, ...cell, amount, isShare: true });
export const HALF_CALCULATIONS = share(50, { kinds: CALCULATIONS });

export const taskOf = (blueprint, candidates, more = {}) => ({
  blueprint: { ...PLAIN_BLUEPRINT, marks: null, lines: [], ...blueprint },
  objectiveIds: [...new Set(candidates.flatMap(({ tags }) => tags.objectiveId ?? []))],
  candidates,
  audience: { mean: 0, sd: 1 },
  ...{ forms: 1, model: null, barred: [], reliability: null },
  ...more,
});

/** The questions of a solved form. */
export const chosenIn = ({ places }, candidates) =>
  places.flatMap((place) => (place ? candidates[place.candidate] : []));
