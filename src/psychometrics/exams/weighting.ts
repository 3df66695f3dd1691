import { mean } from '../arithmetic.js';
import { cohortMovement } from '../cohorts.js';
import { keepRows, totalsOf, type Column, type Sheet } from '../sheet.js';
import type { BuiltExam } from './matrix.js';

const FEWEST_ANSWERS = 3;

type Weighted = Column & { weight: number };

/** Row by row, the weights of the items answered rightly and of all those attempted. */
interface WeightSums {
  earned: Float64Array;
  attempted: Float64Array;
}

/**
 * The weighting method: line the items up by the share who got them right, then drop one at a time
 * from whichever end moves fewer students out of their group.
 */
export function buildByWeighting(whole: Sheet, length: number): BuiltExam {
  const { shown } = totalsOf(whole);
  const { students, columns } = keepRows(whole, (row) => shown[row]! >= FEWEST_ANSWERS);
  const spectrum = columns
    .filter(({ rows }) => rows.length >= FEWEST_ANSWERS)
    .map((column) => ({ ...column, weight: mean(column.correct) }))
    .sort((left, right) => left.weight - right.weight);
  const nothing = new Float64Array(students.length);
  let sums = spectrum.reduce((sofar, column) => withItem(sofar, column, 1), {
    earned: nothing,
    attempted: nothing,
  } as WeightSums);
  const before = scoresOf(sums);

  while (spectrum.length > length) {
    const [hardest, easiest] = [spectrum[0]!, spectrum.at(-1)!].map((column) => {
      const without = withItem(sums, column, -1);
      return { without, moved: cohortMovement(before, scoresOf(without)).moved };
    });
    const dropHardest = hardest!.moved < easiest!.moved;
    sums = (dropHardest ? hardest : easiest)!.without;
    spectrum.splice(dropHardest ? 0 : -1, 1);
  }
  return {
    items: spectrum.map(({ item }) => item),
    movement: cohortMovement(before, scoresOf(sums)),
  };
}

function withItem(sums: WeightSums, { rows, correct, weight }: Weighted, sign: 1 | -1): WeightSums {
  const earned = sums.earned.slice();
  const attempted = sums.attempted.slice();
  rows.forEach((row, at) => {
    earned[row]! += sign * weight * correct[at]!;
    attempted[row]! += sign * weight;
  });
  return { earned, attempted };
}

function scoresOf({ earned, attempted }: WeightSums): Float64Array {
  return earned.map((total, row) => (attempted[row]! > 1e-9 ? total / attempted[row]! : NaN));
}
