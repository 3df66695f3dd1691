import type { Draft } from '../domain/item.js';
import { isKind } from '../domain/question.js';
import { seededRandom, shuffled } from '../domain/random.js';
import type { QuizRequest } from './request.js';

const POSITIONS = [0, 1, 2, 3];

/**
 * Moves the keys of four-option questions, a batch at a time, so that the whole quiz has them
 * evenly and in no pattern.
 */
export function keySpreader({ existing, seed }: QuizRequest): (batch: Draft[]) => Draft[] {
  const random = seededRandom(seed);
  const tallies = shuffled(POSITIONS, random).map((position) => ({
    position,
    keys: existing.filter(({ answer }) => answer === position).length,
  }));
  const leastUsed = (): number => {
    const fewest = tallies.reduce((best, tally) => (tally.keys < best.keys ? tally : best));
    fewest.keys += 1;
    return fewest.position;
  };
  return (batch) => {
    const movable = batch.filter(
      (draft) => isKind(draft, 'single') && !draft.keepOrder && draft.body.options.length === 4,
    );
    const places = shuffled(movable.map(leastUsed), random);
    return batch.map((draft) => {
      const place = places[movable.indexOf(draft)];
      if (place === undefined || !isKind(draft, 'single')) return draft;
      const { options } = draft.body;
      const at = options.findIndex(({ id }) => id === draft.key.accepted[0]);
      const moved = options.toSpliced(at, 1).toSpliced(place, 0, options[at]!);
      return { ...draft, body: { options: moved } };
    });
  };
}
