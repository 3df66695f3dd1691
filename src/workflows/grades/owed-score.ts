import { formThatCounts } from '../../domain/forms.js';
import { PRACTICE } from '../../domain/practice/practice.js';
import { closesForAllAt, isScoreReleased } from '../../domain/release.js';
import { gradeAwaitsMarking, gradeOf } from '../../domain/scoring.js';
import type { Score } from '../../lms/gradebook/scores.js';
import { attemptsOf } from '../../store/attempts.js';
import { attemptsAtAnyForm } from '../../store/form-attempts.js';
import { gradeKey, type Grade } from '../../store/grades.js';
import { loadLink } from '../../store/links.js';
import { loadMember } from '../../store/members.js';
import { loadQuiz } from '../../store/quizzes.js';
import { creditOwed } from '../practice/credit.js';
import { rest, type Step } from './step.js';

export interface Owed extends Omit<Score, 'isNewSubmission' | 'yields'> {
  attemptId: string;
  /** Student View takes scores, but no result is ever reported for it. */
  isTestStudent: boolean;
}

/** The grade that the attempts give now, or the reason that none is to be sent. */
export async function whatIsOwed(grade: Grade): Promise<Step | Owed> {
  // Stamped before the attempts are read, so that an older score never has a newer time.
  const stampedAt = new Date();
  const link = await loadLink(grade, grade.linkId);
  if (link.namedQuizId === PRACTICE) return creditOwed(grade, link);
  const { quizId, lineItemUrl } = link;
  if (quizId === null) return rest('held');
  const [original, member, atOriginal] = await Promise.all([
    loadQuiz(grade, quizId),
    loadMember(grade, grade.personId),
    attemptsOf({ ...gradeKey(grade), quizId }),
  ]);
  const { personId, linkId } = grade;
  const all =
    original.forms.length === 0
      ? atOriginal
      : await attemptsAtAnyForm(original, { personId, linkId });
  const formId = formThatCounts(original, all);
  const quiz = formId === quizId ? original : await loadQuiz(grade, formId);
  const attempts = all.filter((attempt) => attempt.quizId === formId);
  const share = gradeOf(attempts, quiz);
  const last = attempts.findLast(({ submittedAt }) => submittedAt !== null);
  if (attempts.some(({ submittedAt, firstSubmittedAt }) => firstSubmittedAt && !submittedAt)) {
    return rest('held', 'An attempt is reopened, so the grade waits for it.');
  }
  if (share === null || !last?.submittedAt) return rest('held');
  if (!isScoreReleased(quiz, stampedAt)) {
    const releaseAt = quiz.settings.release.score === 'after-close' ? closesForAllAt(quiz) : null;
    return rest('held', 'Scores are not released yet.', releaseAt);
  }
  if (lineItemUrl === null) {
    return rest(
      'refused',
      'This assignment has no gradebook column. Give it a grade in its settings, then open it.',
    );
  }
  const isPending = gradeAwaitsMarking(attempts, quiz);
  return {
    lineItemUrl,
    quizId,
    lmsUserId: member.lmsId,
    share: isPending ? null : share,
    isPending,
    points: original.settings.points,
    stampedAt,
    attemptId: last.id,
    isTestStudent: member.role === 'test-student',
    submittedAt: last.submittedAt,
  };
}
