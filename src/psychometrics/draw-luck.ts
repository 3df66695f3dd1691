import { clamp, mean, sum, variance } from './arithmetic.js';
import { creditsOf, totalsOf, type Sheet } from './sheet.js';

const FEWEST_STUDENTS = 15;
/** Students who each met more of the questions than this sat one form, give or take an edit. */
const MOST_DRAWN = 0.85;
/** A narrower range of grades is not worth a warning. */
const NOTABLE_RANGE = 0.1;
const STANDARD_ERRORS = 4;

/** The grades that an average student could expect on the central 95% of draws. */
export interface DrawLuck {
  low: number;
  high: number;
}

/** Null unless some students clearly drew easier questions than others. */
export function drawLuck(sheet: Sheet): DrawLuck | null {
  const { score, possible, shown } = totalsOf(sheet);
  const [students, pool] = [score.length, sheet.columns.length];
  if (students < FEWEST_STUDENTS || mean(shown) > MOST_DRAWN * pool) return null;
  const ease = new Float64Array(students);
  let noise = 0;
  for (const column of sheet.columns) {
    const [{ rows, points }, credits] = [column, creditsOf(column)];
    if (rows.length < 2) continue;
    // A question's ease is how far the other students who drew it beat their own scores on it.
    const surplus = Float64Array.from(rows, (row, at) => credits[at]! - score[row]!);
    const [total, others] = [sum(surplus), rows.length - 1];
    const error = (variance(surplus) / others) * (1 - others / students);
    rows.forEach((row, at) => {
      const share = (points?.[at] ?? 1) / possible[row]!;
      ease[row]! += (share * (total - surplus[at]!)) / others;
      noise += (share * share * error) / students;
    });
  }
  const excess = variance(ease) - noise;
  if (excess <= STANDARD_ERRORS * noise * Math.sqrt(2 / students + 2 / pool)) return null;
  const reach = 1.96 * Math.sqrt(excess);
  if (2 * reach < NOTABLE_RANGE) return null;
  return { low: clamp(mean(score) - reach, 0, 1), high: clamp(mean(score) + reach, 0, 1) };
}
