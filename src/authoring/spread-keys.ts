import type { ChoiceDraft } from '../domain/choice-question.js';
import { seededRandom, shuffled } from '../domain/random.js';
import type { QuizRequest } from './request.js';

const POSITIONS = [0, 1, 2, 3];

/** Moves the keys of four-option items so that the whole quiz has them evenly, in no pattern. */
export function spreadKeys(items: ChoiceDraft[], { existing, seed }: QuizRequest): ChoiceDraft[] {
  const random = seededRandom(seed);
  const tallies = shuffled(POSITIONS, random).map((position) => ({
    position,
    keys: existing.filter(({ answer }) => answer === position).length,
  }));
  const dealt = items.map(() => {
    const fewest = tallies.reduce((best, tally) => (tally.keys < best.keys ? tally : best));
    fewest.keys += 1;
    return fewest.position;
  });
  const answers = shuffled(dealt, random);
  return items.map((item, at) => {
    const answer = answers[at] ?? item.answer;
    const moved = (texts: string[]): string[] =>
      texts.toSpliced(item.answer, 1).toSpliced(answer, 0, texts[item.answer] ?? '');
    return { ...item, answer, options: moved(item.options), rationales: moved(item.rationales) };
  });
}
