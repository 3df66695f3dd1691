import { CreditsBuilder, type Credits, type Submitted } from '../../domain/credits.js';
import { derivedId } from '../../plumbing/ids.js';
import type { Course } from '../../store/courses.js';
import {
  eachSubmitted,
  storeCredits,
  storedCredits,
  type Unsettled,
} from '../../store/quiz-credits.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';

async function readCredits(quiz: StoredQuiz): Promise<Credits> {
  const builder = new CreditsBuilder(quiz);
  let own: Submitted[] = [];
  for await (const attempt of eachSubmitted(ofQuiz(quiz))) {
    if (own[0]?.personId !== attempt.personId) {
      builder.addStudent(own);
      own = [];
    }
    own.push(attempt);
  }
  builder.addStudent(own);
  return builder.finish();
}

/**
 * A quiz's credits as they stand: the stored copy if it is up to date, or else from the attempts.
 * `unsettled` must have been read first. Only a worker `stores`, since a page changes nothing.
 */
export async function creditsOf(
  course: Course,
  quiz: StoredQuiz,
  { unsettled, stores }: { unsettled: Unsettled[]; stores: boolean },
): Promise<Credits> {
  const own = unsettled.filter(({ quizId }) => quizId === quiz.id);
  const reopened = own.flatMap(({ id, firstSubmittedAt }) => (firstSubmittedAt ? id : [])).sort();
  const rules = quiz.regrades.flatMap(({ id, undoneAt }) => (undoneAt ? [] : id));
  const basis = derivedId(
    'credits',
    JSON.stringify([quiz.settings.countedAttempt, rules, reopened, course.restoredAt]),
  );
  const hasChanged = own.some(({ submittedAt }) => submittedAt !== null);
  const stored = hasChanged ? null : await storedCredits(ofQuiz(quiz), basis);
  const read = (): Promise<Credits> => readCredits(quiz);
  return stored ?? (stores ? storeCredits(ofQuiz(quiz), basis, read) : read());
}
