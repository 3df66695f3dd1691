import type { Unkeyed } from '../../domain/choice-question.js';
import { isAllOfTheAbove, isNoneOfTheAbove, listsOtherOptions } from '../../domain/option-order.js';

/** The options that one such as "all of the above" or "A and C" affirms; null for a plain one. */
export function standsFor(question: Unkeyed, position: number): number[] | null {
  const text = (question.options[position] ?? '').toLowerCase();
  if (isAllOfTheAbove(text)) return [...question.options.keys()];
  if (isNoneOfTheAbove(text)) return [];
  if (!listsOtherOptions(question, position)) return null;
  const letters = text.split(/\b(?:neither|but not)\b/)[0]?.match(/\b[a-e]\b/g) ?? [];
  return letters.map((letter) => 'abcde'.indexOf(letter));
}
