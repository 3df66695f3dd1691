// Which questions of one quiz give away those of another.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { areRelatives, likenessOf, type Likeness } from '../../authoring/flaws/relatives.js';
import { versionKey, type VersionRef } from '../../domain/item.js';
import { derivedId } from '../../plumbing/ids.js';
import { loadVersions } from '../../store/items.js';
import { Links } from '../../store/links.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { quizzesIn, type StoredQuiz } from '../../store/quizzes.js';

const BATCH = 25;

interface Compared {
  likenesses: Likeness[];
  /** Whether a version has a relative here, for those that have been asked about. */
  verdicts: Map<string, boolean>;
}

// Versions never change, and a whole class asks about the same ones.
const compared = new LRUCache<string, Compared, StoredQuiz>({
  maxSize: 50_000,
  sizeCalculation: ({ likenesses }) => likenesses.length + 1,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: quiz }) {
    const likenesses = [];
    for (let from = 0; from < quiz.entries.length; from += BATCH) {
      const versions = await loadVersions(quiz, quiz.entries.slice(from, from + BATCH));
      likenesses.push(...versions.map(likenessOf));
    }
    return { likenesses, verdicts: new Map() };
  },
});

export interface Sharing {
  quiz: StoredQuiz;
  /** Those of the given questions that it has, or has a relative of. */
  itemIds: string[];
}

export async function sharedWith(quiz: StoredQuiz, refs: VersionRef[]): Promise<Sharing> {
  const key = derivedId(quiz.id, ...quiz.entries.map(versionKey));
  const { likenesses, verdicts } = await compared.forceFetch(key, { context: quiz });
  const unknown = refs.filter((ref) => !verdicts.has(versionKey(ref)));
  for (const item of unknown.length > 0 ? await loadVersions(quiz, unknown) : []) {
    await letOthersRun();
    if (verdicts.has(versionKey(item))) continue;
    const likeness = likenessOf(item);
    verdicts.set(
      versionKey(item),
      likenesses.some((other) => areRelatives(likeness, other)),
    );
  }
  const shared = refs.filter((ref) => verdicts.get(versionKey(ref)));
  return { quiz, itemIds: shared.map(({ itemId }) => itemId) };
}

/** The course's assigned quizzes, but for one, that these questions would give something away in. */
export async function quizzesSharing(
  scope: InCourse,
  refs: VersionRef[],
  exceptQuizId: string | null,
): Promise<Sharing[]> {
  const [quizzes, linked] = await Promise.all([
    quizzesIn(scope),
    Links.distinct('quizId', inCourse(scope)),
  ]);
  const sharing = [];
  for (const quiz of quizzes) {
    if (quiz.id !== exceptQuizId && (quiz.publishedAt !== null || linked.includes(quiz.id)))
      sharing.push(await sharedWith(quiz, refs));
  }
  return sharing.filter(({ itemIds }) => itemIds.length > 0);
}
