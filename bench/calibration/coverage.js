import { mean, range } from '#itemwise/psychometrics/arithmetic';
import { fitModel } from '#itemwise/psychometrics/sampler/fit-model';
import { simulateMarks } from '../../tests/support/simulate.js';
import { folderOf, readSet } from './sets.js';

/** Items of one set err together, through the scale, so it takes several sets to judge. */
const SETS = { study: 3, lecture: 15, marks: 40 };

export async function measureCoverage(figure, seed) {
  const sets = ['study', 'lecture'].flatMap((preset) =>
    range(SETS[preset]).map((more) => readSet(folderOf(`${preset}-${seed + more}`))),
  );
  await cover(figure, 'Right or wrong', sets, ['a', 'b'], seed);
}

export async function measureMarksCoverage(figure, seed) {
  const sets = range(SETS.marks).map((more) =>
    simulateMarks(seed + more, { students: 120, items: 24 }),
  );
  await cover(figure, 'Part marks', sets, ['a', 'b', 'steps'], seed);
}

async function cover(figure, name, sets, keys, seed) {
  const held = Object.fromEntries(keys.map((key) => [key, []]));
  for (const { responses, truth } of sets) {
    const { items } = await fitModel(responses, { seed });
    for (const [at, item] of items.entries()) {
      // Where nobody reached a level, the fitted item has fewer, and so other parameters.
      if (truth.steps && item.steps?.length !== truth.steps[at].length) continue;
      for (const key of keys) {
        const values = [truth[key][at]].flat();
        [item[key]].flat().forEach(({ low, high }, step) => {
          held[key].push(Number(low <= values[step] && values[step] <= high));
        });
      }
    }
  }
  for (const key of keys) {
    const label = `${name}: 95% intervals that hold the true ${key}, of ${held[key].length}`;
    figure(label, 100 * mean(held[key]), { atLeast: 93, atMost: 97, unit: '%' });
  }
}
