import type { Quiz } from '../../domain/quiz.js';

export const REVIEWED_TO_A_PAGE = 50;

/** The review page's address, at a question. One that `quiz` lacks has just joined its end. */
export function placeInReview(quiz: Pick<Quiz, 'id' | 'entries'>, itemId: string): string {
  const found = quiz.entries.findIndex((entry) => entry.itemId === itemId);
  const page = Math.floor((found < 0 ? quiz.entries.length : found) / REVIEWED_TO_A_PAGE) + 1;
  return `/quizzes/${quiz.id}${page > 1 ? `?page=${page}` : ''}#item-${itemId}`;
}
