import { isScoreReleased } from '../../domain/release.js';
import type { StoredQuiz } from '../../store/quizzes.js';

/** What becomes of scores that have just changed. */
export const gradebookNotice = (quiz: StoredQuiz): string =>
  isScoreReleased(quiz, new Date())
    ? 'Grades shows what has reached the gradebook.'
    : 'The gradebook gets the scores when they are released.';
