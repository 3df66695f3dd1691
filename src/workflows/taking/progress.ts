import { formToSit, mayHaveOtherForm } from '../../domain/forms.js';
import type { LmsLimits } from '../../domain/launch.js';
import { limitsFor, type StudentLimits } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';

import { attemptsOnLink, type AttemptWithoutHistory } from '../../store/attempts.js';
import type { Actor } from '../../store/audit.js';
import { attemptsAtAnyForm } from '../../store/form-attempts.js';
import { loadLink } from '../../store/links.js';
import { loadMember } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { followLmsExtension } from './accommodate.js';
import { closeIfOverdue } from './submit.js';

export interface Student extends Actor {
  link: { id: string; limits: LmsLimits };
  masquerading: boolean;
}

/** Where one student stands on the assignment they launched. */
export interface Progress {
  /** The form that they sit. */
  quiz: StoredQuiz;
  limits: StudentLimits;
  /** On this link, in order. */
  attempts: AttemptWithoutHistory[];
  /** Those at other forms, as when a make-up follows the original. */
  otherAttempts: AttemptWithoutHistory[];
}

export const NOT_READY = 'This quiz is not ready yet. Your instructor needs to open it first.';

/** Only a student who may have another form pays for looking. */
async function formFor(
  { personId, link }: Student,
  original: StoredQuiz,
  attempts: AttemptWithoutHistory[],
  attemptId?: string,
): Promise<Omit<Progress, 'limits'>> {
  if (!mayHaveOtherForm(original, personId)) return { quiz: original, attempts, otherAttempts: [] };
  const all = await attemptsAtAnyForm(original, { personId, linkId: link.id });
  const id = all.find((one) => one.id === attemptId)?.quizId ?? formToSit(original, personId, all);
  return {
    quiz: id === original.id ? original : await loadQuiz(original, id),
    attempts: all.filter(({ quizId }) => quizId === id),
    otherAttempts: all.filter(({ quizId }) => quizId !== id),
  };
}

/** Given one of their attempts, it is on the form of that attempt. */
export async function progressOf(student: Student, attemptId?: string): Promise<Progress> {
  const { personId, link } = student;
  const { quizId } = await loadLink(student, link.id);
  if (quizId === null) throw new Problem('conflict', NOT_READY);
  const [original, atOriginal] = await Promise.all([
    loadQuiz(student, quizId),
    attemptsOnLink({ ...inCourse(student), quizId, personId, linkId: link.id }),
  ]);
  const { quiz, attempts, otherAttempts } = await formFor(student, original, atOriginal, attemptId);
  if (quiz.awaitsDates) throw new Problem('conflict', NOT_READY);
  const member = quiz.settings.minutes
    ? await loadMember(student, personId)
    : { personId, timeMultiplier: 1 };
  return {
    quiz,
    otherAttempts,
    limits: limitsFor(quiz, member, link.limits),
    attempts: await Promise.all(
      attempts.map(async (attempt) =>
        closeIfOverdue(await followLmsExtension(quiz, attempt, link.limits.closesAt)),
      ),
    ),
  };
}
