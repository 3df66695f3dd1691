import { fitModel } from '#itemwise/psychometrics/sampler/fit-model';
import { folderOf, readSet } from './sets.js';

/** Items of one set err together, through the scale, so it takes several sets to judge. */
const SETS = { study: 3, lecture: 15 };

export async function measureCoverage(figure, seed) {
  const covered = { a: 0, b: 0 };
  let count = 0;
  for (const [preset, sets] of Object.entries(SETS)) {
    for (let number = 0; number < sets; number++) {
      const { responses, truth } = readSet(folderOf(`${preset}-${seed + number}`));
      const { items } = await fitModel(responses, { seed });
      count += items.length;
      for (const key of ['a', 'b']) {
        const holds = ({ [key]: { low, high } }, at) =>
          low <= truth[key][at] && truth[key][at] <= high;
        covered[key] += items.filter(holds).length;
      }
    }
  }
  for (const key of ['a', 'b']) {
    const target = { atLeast: 93, atMost: 97, unit: '%' };
    figure(
      `95% intervals that hold the true ${key}, of ${count}`,
      (100 * covered[key]) / count,
      target,
    );
  }
}
