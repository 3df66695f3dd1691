// What a course has or has turned down, so that a question keeps one identity in it.
import { areTwins, likenessOf } from '../../authoring/flaws/relatives.js';
import type { ItemVersion } from '../../domain/item.js';
import { letOthersRun } from '../../domain/turns.js';
import { versionsIn, type StoredItemVersion } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { Rejections, storeRejections } from '../../store/rejections.js';

export interface KnownQuestions {
  /** The latest version of each item that is in the course, approved or not. */
  held: StoredItemVersion[];
  rejected: StoredItemVersion[];
}

/** With `before`, a job that is taken up again does not meet what it wrote itself. */
export async function knownQuestions(scope: InCourse, before?: Date): Promise<KnownQuestions> {
  const [versions, rejections] = await Promise.all([
    versionsIn(scope),
    Rejections.find(inCourse(scope), 'itemId judged').lean(),
  ]);
  const earlier = versions.filter(({ createdAt }) => !before || createdAt <= before);
  const latest = [...new Map(earlier.map((item) => [item.itemId, item])).values()];
  // An import that was undone is in neither list.
  const judged = new Map(rejections.map((one) => [one.itemId, one.judged]));
  return {
    held: latest.filter(({ itemId }) => !judged.has(itemId)),
    rejected: latest.filter(({ itemId }) => judged.get(itemId)),
  };
}

/**
 * Takes a question and its twins out of the bank. A twin in the same quiz stays:
 * to reject one of a pair is to choose the other.
 */
export async function rejectWithTwins(quiz: StoredQuiz, item: ItemVersion): Promise<void> {
  const kept = new Set([item.itemId, ...quiz.entries.map(({ itemId }) => itemId)]);
  const likeness = likenessOf(item);
  const twins = [];
  for (const [at, other] of (await knownQuestions(quiz)).held.entries()) {
    if (!kept.has(other.itemId) && areTwins(likeness, likenessOf(other))) twins.push(other);
    if (at % 50 === 49) await letOthersRun();
  }
  await storeRejections(quiz, [item, ...twins], { judged: true });
}
