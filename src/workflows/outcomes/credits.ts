import { CreditsBuilder, type Credits } from '../../domain/credits.js';
import { eachGroup } from '../../domain/grouping.js';
import { eachInTurns } from '../../domain/turns.js';
import { derivedId } from '../../plumbing/ids.js';
import type { Course } from '../../store/courses.js';
import {
  eachSubmitted,
  storeCredits,
  storedCredits,
  type Unsettled,
} from '../../store/quiz-credits.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';

/** From the attempts: of the whole class, or of the students for whom a stored copy is out of date. */
async function readCredits(
  quiz: StoredQuiz,
  stored?: { credits: Credits; changedIds: string[] },
): Promise<Credits> {
  const builder = new CreditsBuilder(quiz);
  if (stored) builder.keep(stored.credits, new Set(stored.changedIds));
  const attempts = eachInTurns(eachSubmitted(ofQuiz(quiz), stored?.changedIds));
  for await (const own of eachGroup(attempts, ({ personId }) => personId)) builder.addStudent(own);
  return builder.finish();
}

/**
 * A quiz's credits as they stand. `unsettled` must have been read before the stored copy is.
 * Only a worker `stores`, since opening a page changes nothing.
 */
export async function creditsOf(
  course: Course,
  quiz: StoredQuiz,
  { unsettled, stores }: { unsettled: Unsettled[]; stores: boolean },
): Promise<Credits> {
  const rules = quiz.regrades.flatMap(({ id, undoneAt }) => (undoneAt ? [] : id));
  const basis = derivedId(JSON.stringify([quiz.settings.countedAttempt, rules, course.restoredAt]));
  const stored = await storedCredits(ofQuiz(quiz), basis);
  // An attempt that was reopened counts again when it is submitted.
  const changing = unsettled.filter(
    (one) => one.quizId === quiz.id && (one.submittedAt ?? one.firstSubmittedAt),
  );
  const changedIds = [...(stored?.changedIds ?? []), ...changing.map(({ personId }) => personId)];
  if (stored && changedIds.length === 0) return stored;
  if (stores) return storeCredits(ofQuiz(quiz), basis, () => readCredits(quiz));
  return readCredits(quiz, stored ? { credits: stored, changedIds } : undefined);
}
