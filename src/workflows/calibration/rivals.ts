import type { ItemVersion } from '../../domain/item.js';
import { kindOf, type Key } from '../../domain/kinds/index.js';
import { sampleLayout } from '../../domain/question.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { byName } from '../../reports/answer-log.js';

const MOST_RIVALS = 3;
/** An answer that fewer gave is no pattern, and the report would be quoting one student. */
const FEWEST_GIVERS = 3;
const MOST_COMPARED = 50;
const LONGEST = 100;

/**
 * The commonest of a typed question's wrong answers, given with their counts. Each comes with those
 * that it would make right as the key, such as the numbers within its tolerance.
 */
export function rivalsAmong(wrong: Map<string, number>, item: ItemVersion, key: Key): string[][] {
  const [kind, layout] = [kindOf(item), sampleLayout(item)];
  const commonest = [...wrong.keys()]
    .filter(({ length }) => length <= LONGEST)
    .sort((one, other) => wrong.get(other)! - wrong.get(one)! || byName(one, other))
    .slice(0, MOST_COMPARED);
  const left = new Set(commonest);
  const rivals: string[][] = [];
  for (const answer of commonest) {
    if (!left.delete(answer)) continue;
    const asKey = kind.accepting!(key, answer, true);
    const alike = [...left].filter(
      (other) => kind.credit(asKey, kind.parse({ '': [other] })!, layout) === 1,
    );
    for (const other of alike) left.delete(other);
    rivals.push([answer, ...alike]);
  }
  const givers = (alike: string[]): number => sum(alike.map((one) => wrong.get(one)!));
  return rivals
    .filter((alike) => givers(alike) >= FEWEST_GIVERS)
    .sort((one, other) => givers(other) - givers(one))
    .slice(0, MOST_RIVALS);
}
