import type { ItemVersion } from '../../domain/item.js';
import type { Regrade } from '../../domain/quiz.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { Institutions } from '../../store/institutions.js';
import { faultsFound } from '../../store/item-reviews.js';
import { newestOfWordings, type StoredItemVersion, type VersionHead } from '../../store/items.js';
import { Quizzes } from '../../store/quizzes.js';
import { Rejections } from '../../store/rejections.js';

/** What some courses' history says about using their questions again. */
export interface ReuseRules {
  /** Confirmed faulty and not mended, or so flawed that it had to be credited or dropped. */
  retiredWordingIds: string[];
  /** Oldest first. */
  regrades: Regrade[];
  /** With the key that a regrade gave it, so that reuse does not bring a mistake back. */
  corrected: <Item extends ItemVersion>(item: Item) => Item;
  /** Barred from reuse, since another quiz could release their keys. */
  pretestItemIds: string[];
  /** False if it is barred or retired, or if its own course or the one that asks rejected it. */
  isUsable: (item: VersionHead) => boolean;
  /** The items that are neither barred nor retired, corrected. */
  usable: <Item extends StoredItemVersion>(items: Item[]) => Item[];
}

/** The first course is the one that asks. */
export async function reuseRules(institutionId: string, courseIds: string[]): Promise<ReuseRules> {
  const scope = { institutionId, courseId: { $in: courseIds } };
  const [rejected, shared, faults, quizzes] = await Promise.all([
    Rejections.find(scope, 'courseId itemId').lean(),
    Institutions.distinct('pretestItemIds', { id: institutionId }),
    faultsFound(institutionId),
    Quizzes.find({ ...scope, 'regrades.0': { $exists: true } }, 'regrades').lean(),
  ]);
  const regrades = quizzes
    .flatMap((quiz) => quiz.regrades)
    .sort((one, other) => +one.at - +other.at);
  const unscored = regrades
    .flatMap(({ wordingIds }) => wordingIds)
    .filter((id) => (regradeInForce(id, regrades)?.rule.kind ?? 'rekey') !== 'rekey');
  const rejectedHere = rejected.filter(({ courseId }) => courseId === courseIds[0]);
  const withKey: ReuseRules['corrected'] = (item) => corrected(item, regrades);
  const judged =
    faults.wordingIds.length > 0
      ? await newestOfWordings(institutionId, courseIds, faults.wordingIds)
      : [];
  const mended = judged
    .filter((item) => !faults.include(withKey(item)))
    .map(({ wordingId }) => wordingId);
  const retiredWordingIds = [
    ...faults.wordingIds.filter((id) => !mended.includes(id)),
    ...unscored,
  ];
  const unusable = new Set([
    ...shared,
    ...rejectedHere.map(({ itemId }) => itemId),
    ...retiredWordingIds,
    ...rejected.map(({ courseId, itemId }) => courseId + itemId),
  ]);
  const isUsable: ReuseRules['isUsable'] = ({ courseId, itemId, wordingId }) =>
    ![itemId, wordingId, courseId + itemId].some((id) => unusable.has(id));
  return {
    retiredWordingIds,
    regrades,
    corrected: withKey,
    pretestItemIds: shared,
    isUsable,
    usable: (items) => items.filter(isUsable).map(withKey),
  };
}
