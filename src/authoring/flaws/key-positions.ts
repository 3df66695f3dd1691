import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { optionLetter } from '../../domain/wording.js';

/** Evenly placed keys crowd one position this much in about one bank in fifty. */
const MIN_STANDARD_ERRORS = 2.8;
/** In a large bank a slight lean is certain, yet no use to a student who guesses. */
const MIN_EXCESS_RATIO = 1.4;

/** A message for just as many questions as must change to even out the positions of the keys. */
export function unbalancedKeys(questions: readonly ChoiceQuestion[]): Map<ChoiceQuestion, string> {
  const messages = new Map<ChoiceQuestion, string>();
  for (const position of new Set(questions.map(({ answer }) => answer))) {
    const chances = questions.map(({ options }) =>
      position < options.length ? 1 / options.length : 0,
    );
    const expected = chances.reduce((sum, chance) => sum + chance, 0);
    const spread = Math.sqrt(chances.reduce((sum, chance) => sum + chance * (1 - chance), 0));
    const keyed = questions.filter(({ answer }) => answer === position);
    if (keyed.length - 0.5 - expected < MIN_STANDARD_ERRORS * spread) continue;
    if (keyed.length < MIN_EXCESS_RATIO * expected) continue;
    for (const question of keyed.slice(Math.ceil(expected))) {
      messages.set(
        question,
        `The key is option ${optionLetter(position)} in ${keyed.length} of ${questions.length} questions, which rewards guessing it. Move this key to another position, or shuffle the options for students.`,
      );
    }
  }
  return messages;
}
