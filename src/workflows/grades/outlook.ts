import { originalIdOf } from '../../domain/forms.js';
import { isScoreReleased } from '../../domain/release.js';
import type { InCourse } from '../../store/model.js';
import { loadQuiz } from '../../store/quizzes.js';
import { sheetOutlines, type RowOutline } from './sheet.js';

/** Why a changed grade would stay out of the gradebook, or null. */
function hindrance({ delivery, isReopened, awaitsMarking }: RowOutline): string | null {
  if (delivery?.state === 'edited' || delivery?.state === 'cleared')
    return 'an instructor has changed it there';
  if (delivery?.state === 'refused') return 'the LMS has refused it';
  if (isReopened) return 'an attempt is reopened';
  return awaitsMarking ? 'marking is pending' : null;
}

/** For a notice, once a change is stored: what becomes of the quiz's grades, or of one student's. */
export async function gradesOutlook(
  scope: InCourse,
  quizId: string,
  personId?: string,
): Promise<string> {
  const quiz = await loadQuiz(scope, quizId);
  const rows = (await sheetOutlines(quiz, personId === undefined ? undefined : [personId]))
    .flatMap(({ link, rows }) => (link.quizId === originalIdOf(quiz) ? rows : []))
    .filter(({ gradedOn }) => gradedOn === quiz.id)
    .filter(({ attemptsSubmitted, isReopened }) => attemptsSubmitted > 0 || isReopened);
  if (rows.length === 0) return 'There is no grade to send yet.';
  if (!isScoreReleased(quiz, new Date())) {
    return quiz.settings.release.score === 'after-close'
      ? 'Nothing goes to the gradebook until the quiz has closed for everyone.'
      : 'Nothing goes to the gradebook until you release the scores.';
  }
  const reasons = rows.flatMap((row) => hindrance(row) ?? []);
  const why = new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(reasons));
  if (rows.length === 1) {
    return reasons.length === 0
      ? 'The grade, if it changed, is on its way to the gradebook.'
      : `The grade does not go to the gradebook now, because ${why}.`;
  }
  if (reasons.length === rows.length) return `No grade goes to the gradebook now, because ${why}.`;
  const exception = reasons.length === 0 ? '' : `, except for ${reasons.length} where ${why}`;
  return `Grades that changed are on their way to the gradebook${exception}.`;
}
