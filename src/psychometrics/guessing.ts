import { sum } from './arithmetic.js';
import { OMITTED, type Column, type Sheet } from './sheet.js';

const FEWEST_STUDENTS = 8;
/** On a scale from 0 for chance to 1 for all: the most that a guessing class shows, and could hide. */
const NEAR_CHANCE = 0.12;
const AT_BEST = 0.25;

export interface Guessing {
  /** The share of answers that were right, and the share that guessing gives. */
  right: number;
  chance: number;
}

/**
 * Null unless the class did no better than chance and agreed no more than chance. A class marked
 * by the wrong list of keys also scores at chance, but it agrees.
 */
export function guessingIn(
  { students, columns }: Sheet,
  acceptedIn: (column: Column) => boolean[],
): Guessing | null {
  const items = columns.flatMap((column) => {
    const accepted = acceptedIn(column);
    if (accepted.length < 2) return [];
    const counts = accepted.map(() => 0);
    for (const option of column.choice) if (option !== OMITTED) counts[option]!++;
    const n = sum(counts);
    if (n < 2) return [];
    const chance = accepted.filter(Boolean).length / accepted.length;
    const alike = sum(counts.map((count) => count * (count - 1))) / (n * (n - 1));
    const agreement = (alike * accepted.length - 1) / (accepted.length - 1);
    return { n, chance, agreement, right: sum(counts.filter((_, at) => accepted[at])) / n };
  });
  if (students.length < FEWEST_STUDENTS || items.length <= columns.length / 2) return null;
  const answers = sum(items.map(({ n }) => n));
  const average = (of: (item: (typeof items)[number]) => number): number =>
    sum(items.map((item) => item.n * of(item))) / answers;
  const [right, chance] = [average((item) => item.right), average((item) => item.chance)];
  const known = (right - chance) / (1 - chance);
  const se = Math.sqrt(chance / (1 - chance) / answers);
  const isGuessing =
    known < NEAR_CHANCE &&
    known + 2 * se < AT_BEST &&
    average((item) => item.agreement) < NEAR_CHANCE;
  return isGuessing ? { right, chance } : null;
}
