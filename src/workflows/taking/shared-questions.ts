// Which questions of one quiz give away those of another.
import type { VersionRef } from '../../domain/item.js';
import { Links } from '../../store/links.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import { relativesOf } from './relatives.js';

export interface Sharing {
  quiz: StoredQuiz;
  /** Those of the given questions that it has, or has a relative of. */
  itemIds: string[];
}

/** The course's assigned quizzes, but for one, that these questions would give something away in. */
export async function quizzesSharing(
  scope: InCourse,
  refs: VersionRef[],
  exceptQuizId: string | null,
): Promise<Sharing[]> {
  const [quizzes, linked, relativesIn] = await Promise.all([
    quizzesIn(scope),
    Links.distinct('quizId', inCourse(scope)),
    relativesOf(scope, refs),
  ]);
  const sharing = [];
  for (const quiz of quizzes) {
    if (quiz.id !== exceptQuizId && (quiz.publishedAt !== null || linked.includes(quiz.id)))
      sharing.push({ quiz, itemIds: [...(await relativesIn(quiz.entries)).keys()] });
  }
  return sharing.filter(({ itemIds }) => itemIds.length > 0);
}
