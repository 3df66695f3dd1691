// What a student has been told of their quizzes. Practice may go by nothing else: its words, and
// even its choice of question, would give a hidden result away.
import type { VersionRef } from '../../domain/item.js';
import { isScoreReleased, type Hold } from '../../domain/release.js';
import { awaitsMarking, creditOf, scoreAttempt } from '../../domain/scoring.js';
import { attemptsOf } from '../../store/attempts.js';
import type { Actor } from '../../store/audit.js';
import { inCourse } from '../../store/model.js';
import { quizzesIn } from '../../store/quizzes.js';
import { heldFrom } from '../taking/release.js';

export interface ReleasedResult {
  attemptId: string;
  at: number;
  /** The answers whose keys they may see. */
  answers: { itemId: string; credit: number }[];
  /** For an attempt of which they know the score and no more. */
  total: { itemIds: string[]; share: number } | null;
}

/** Also gives what is held from them of `others`, since one asking costs as much as two. */
export async function releasedResults(
  student: Actor,
  others: VersionRef[],
): Promise<{ results: ReleasedResult[]; held: Map<string, Hold> }> {
  const [attempts, quizzes] = await Promise.all([
    attemptsOf({ ...inCourse(student), personId: student.personId }),
    quizzesIn(student),
  ]);
  const now = new Date();
  const scored = attempts.flatMap(({ submittedAt, ...attempt }) => {
    const quiz = quizzes.find(({ id }) => id === attempt.quizId);
    return submittedAt && quiz && isScoreReleased(quiz, now)
      ? { quiz, attempt: { ...attempt, submittedAt } }
      : [];
  });
  // An attempt's own quiz is among those that can hold its questions.
  const held = await heldFrom(student, [...others, ...scored.flatMap((one) => one.attempt.shown)]);

  const results = scored.map(({ quiz, attempt }): ReleasedResult => {
    const inQuiz = new Set(quiz.entries.map(({ itemId }) => itemId));
    const answers = attempt.shown.flatMap((item) => {
      const { itemId } = item;
      const credit = creditOf(attempt, item, quiz.regrades);
      const isShown = quiz.publishedAt !== null && inQuiz.has(itemId) && !held.has(itemId);
      return isShown && typeof credit === 'number' ? { itemId, credit } : [];
    });
    const total =
      answers.length > 0 || awaitsMarking(attempt, quiz.regrades)
        ? null
        : {
            itemIds: attempt.shown.map(({ itemId }) => itemId),
            share: scoreAttempt(attempt, quiz.regrades),
          };
    return { attemptId: attempt.id, at: attempt.submittedAt.getTime(), answers, total };
  });
  return { results, held };
}
