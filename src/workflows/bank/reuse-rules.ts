import type { ItemVersion } from '../../domain/item.js';
import type { Regrade } from '../../domain/quiz.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { Institutions } from '../../store/institutions.js';
import { wordingsFoundFaulty } from '../../store/item-reviews.js';
import { Quizzes } from '../../store/quizzes.js';
import { Rejections } from '../../store/rejections.js';

/** What some courses' history says about using their questions again. */
export interface ReuseRules {
  /** Rejected, or a pre-test's, whose key another quiz could release. */
  barredItemIds: string[];
  /** Confirmed faulty, or so flawed that it had to be credited or dropped. */
  retiredWordingIds: string[];
  /** Oldest first. */
  regrades: Regrade[];
  /** With the key that a regrade gave it, so that reuse does not bring a mistake back. */
  corrected: <Item extends ItemVersion>(item: Item) => Item;
  /** The items that are neither barred nor retired, corrected. */
  usable: <Item extends ItemVersion>(items: Item[]) => Item[];
}

export async function reuseRules(institutionId: string, courseIds: string[]): Promise<ReuseRules> {
  const scope = { institutionId, courseId: { $in: courseIds } };
  const [rejected, shared, faulty, quizzes] = await Promise.all([
    Rejections.distinct('itemId', scope),
    Institutions.distinct('pretestItemIds', { id: institutionId }),
    wordingsFoundFaulty(institutionId),
    Quizzes.find({ ...scope, 'regrades.0': { $exists: true } }, 'regrades').lean(),
  ]);
  const regrades = quizzes
    .flatMap((quiz) => quiz.regrades)
    .sort((one, other) => +one.at - +other.at);
  const unscored = regrades
    .flatMap(({ wordingIds }) => wordingIds)
    .filter((id) => (regradeInForce(id, regrades)?.rule.kind ?? 'rekey') !== 'rekey');
  const barredItemIds = [...rejected, ...shared];
  const retiredWordingIds = [...faulty, ...unscored];
  const unusable = new Set([...barredItemIds, ...retiredWordingIds]);
  const withKey: ReuseRules['corrected'] = (item) => corrected(item, regrades);
  return {
    barredItemIds,
    retiredWordingIds,
    regrades,
    corrected: withKey,
    usable: (items) =>
      items
        .filter(({ itemId, wordingId }) => !unusable.has(itemId) && !unusable.has(wordingId))
        .map(withKey),
  };
}
