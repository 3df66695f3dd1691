// Records Stan's posteriors for two small simulated classes, which the tests compare with.
import { writeFileSync } from 'node:fs';
import { simulateClass, simulateMarks } from '../../tests/support/simulate.js';
import { runStan } from './stan.js';

const SIZE = { students: 150, items: 12 };

export function recordReference() {
  const sets = { 'right or wrong': simulateClass(31, SIZE), 'part marks': simulateMarks(32, SIZE) };
  const recorded = Object.entries(sets).map(([name, { responses }]) => {
    const { item, correct, credit = correct } = responses;
    const items = runStan(responses, {}).items.map(({ a, b, steps = [] }, number) => ({
      // Each student's level, as one digit.
      marks: [...credit.filter((_, at) => item[at] === number)]
        .map((share) => Math.round(share * (steps.length || 1)))
        .join(''),
      // For a, b and then each step: the median, the interval's ends and the sd.
      stan: [a, b, ...steps].map(({ median, low, high, sd }) =>
        [median, low, high, sd].map((value) => Number(value.toFixed(3))),
      ),
    }));
    return [name, items];
  });
  const file = new URL('../../tests/psychometrics/stan-reference.json', import.meta.url);
  writeFileSync(file, `${JSON.stringify(Object.fromEntries(recorded))}\n`);
}
