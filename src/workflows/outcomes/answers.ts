import { countedAttempts, earnedCredit } from '../../domain/credits.js';
import { attemptsOf, type AttemptWithoutHistory } from '../../store/attempts.js';
import { ItemTags } from '../../store/item-details.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { practiceCounts, type PracticeCount } from '../../store/practice-counts.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';

export interface AnswersInAttempt {
  quiz: StoredQuiz;
  attempt: AttemptWithoutHistory;
  /** The places of the objective's questions among those shown. */
  questions: { at: number; counts: boolean }[];
}

/** The answers behind one student's figure on one objective, in the forms that count for them. */
export async function answersBehind(
  scope: InCourse,
  forms: StoredQuiz[],
  { personId, objectiveId }: { personId: string; objectiveId: string },
): Promise<{ attempts: AnswersInAttempt[]; practice: PracticeCount | undefined }> {
  const itemIds = await ItemTags.distinct('itemId', { ...inCourse(scope), objectiveId });
  const tagged = new Set(itemIds);
  const attempts: AnswersInAttempt[] = [];
  for (const quiz of forms) {
    const submitted = (await attemptsOf({ ...ofQuiz(quiz), personId })).flatMap(
      ({ submittedAt, ...attempt }) => (submittedAt ? { ...attempt, submittedAt } : []),
    );
    for (const attempt of countedAttempts(submitted, quiz)) {
      const questions = attempt.shown.flatMap((item, at) =>
        tagged.has(item.itemId)
          ? { at, counts: earnedCredit(attempt, item, quiz.regrades) !== null }
          : [],
      );
      if (questions.length > 0) attempts.push({ quiz, attempt, questions });
    }
  }
  return { attempts, practice: (await practiceCounts(scope, [personId], itemIds)).get(personId) };
}
