import type { LmsLimits } from '../../domain/launch.js';
import { limitsFor, type StudentLimits } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';

import { attemptsOf, type AttemptWithoutHistory } from '../../store/attempts.js';
import type { Actor } from '../../store/audit.js';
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
  quiz: StoredQuiz;
  limits: StudentLimits;
  /** On this link, in order. */
  attempts: AttemptWithoutHistory[];
}

export const NOT_READY = 'This quiz is not ready yet. Your instructor needs to open it first.';

export async function progressOf(student: Student): Promise<Progress> {
  const { personId, link } = student;
  const { quizId } = await loadLink(student, link.id);
  if (quizId === null) throw new Problem('conflict', NOT_READY);
  const [quiz, attempts] = await Promise.all([
    loadQuiz(student, quizId),

    attemptsOf({ ...inCourse(student), quizId, personId, linkId: link.id }),
  ]);
  if (quiz.awaitsDates) throw new Problem('conflict', NOT_READY);
  const member = quiz.settings.minutes
    ? await loadMember(student, personId)
    : { personId, timeMultiplier: 1 };
  return {
    quiz,
    limits: limitsFor(quiz, member, link.limits),
    attempts: await Promise.all(
      attempts.map(async (attempt) =>
        closeIfOverdue(await followLmsExtension(quiz, attempt, link.limits.closesAt)),
      ),
    ),
  };
}
