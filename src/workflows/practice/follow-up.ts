import { partsOfQuestion, type Released } from '../../domain/release.js';
import { creditOf } from '../../domain/scoring.js';
import type { AttemptWithoutHistory } from '../../store/attempts.js';
import { findPractice } from '../../store/course-practice.js';
import type { StoredQuiz } from '../../store/quizzes.js';

/** Whether a result offers "Practise what I missed". Only a miss that they can see counts. */
export async function offersFollowUp(
  quiz: StoredQuiz,
  attempt: AttemptWithoutHistory,
  released: Released,
): Promise<boolean> {
  const hasMissed = attempt.shown.some((item) => {
    const credit = creditOf(attempt, item, quiz.regrades);
    return partsOfQuestion(released, item.itemId).key && typeof credit === 'number' && credit < 1;
  });
  return hasMissed && (await findPractice(quiz))?.isOpen === true;
}
