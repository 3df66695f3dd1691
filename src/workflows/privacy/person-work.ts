import { formThatCounts, originalIdOf } from '../../domain/forms.js';
import { groupBy } from '../../domain/grouping.js';
import { limitsFor } from '../../domain/limits.js';
import type { Released } from '../../domain/release.js';
import { attemptsWithHistory, type StoredAttempt } from '../../store/attempts.js';
import { loadCourse } from '../../store/courses.js';
import { Grades, type Grade } from '../../store/grades.js';
import { loadLink } from '../../store/links.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { releasedTo } from '../taking/release.js';
import type { Scope } from './selections.js';

/** What one person did on one assignment, and how much of the result they may see. */
export interface AssignmentWork {
  course: string;
  assignment: string;
  quiz: StoredQuiz;
  attempts: StoredAttempt[];
  grade: Grade | undefined;
  released: Released;
}

export async function* workOf(scope: Scope, personId: string): AsyncGenerator<AssignmentWork> {
  const theirs = { ...scope, personId };
  const [attempts, grades] = await Promise.all([
    attemptsWithHistory(theirs),
    Grades.find(theirs).lean(),
  ]);
  for (const [linkId, [first]] of groupBy([...attempts, ...grades], (one) => one.linkId)) {
    const [course, link] = await Promise.all([loadCourse(first), loadLink(first, linkId)]);
    const onLink = attempts.filter((attempt) => attempt.linkId === linkId);
    const grade = grades.find((one) => one.linkId === linkId);
    // An assignment can have been pointed at another quiz since.
    const quizIds = new Set([
      ...onLink.map(({ quizId }) => quizId),
      ...(link.quizId ? [link.quizId] : []),
    ]);
    const quizzes = await Promise.all([...quizIds].map((id) => loadQuiz(first, id)));
    const formIds = quizzes.filter((one) => originalIdOf(one) === link.quizId).map(({ id }) => id);
    const sat = onLink.filter(({ quizId }) => formIds.includes(quizId));
    const gradedOn = link.quizId && formThatCounts({ id: link.quizId }, sat);
    for (const quiz of quizzes) {
      const quizId = quiz.id;
      // Without a launch the LMS's limit on attempts is unknown, which can only hold a key back.
      const lms = { opensAt: null, dueAt: null, closesAt: null, attempts: null };
      const student = { ...first, link: { id: linkId, limits: lms }, masquerading: false };
      const progress = {
        quiz,
        limits: limitsFor(quiz, { personId, timeMultiplier: 1 }, lms),
        attempts: onLink.filter((attempt) => attempt.quizId === quizId),
      };
      yield {
        course: course.title,
        assignment: link.title,
        quiz,
        attempts: progress.attempts,
        grade: quizId === gradedOn ? grade : undefined,
        released: await releasedTo(student, progress),
      };
    }
  }
}
