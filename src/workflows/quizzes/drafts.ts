import { Problem } from '../../domain/problem.js';
import { DEFAULT_SETTINGS, FIRST_SECTION } from '../../domain/quiz.js';
import { newId } from '../../plumbing/ids.js';
import type { Actor } from '../../store/audit.js';
import { Institutions } from '../../store/institutions.js';
import { inCourse, isDuplicateKey, type InCourse } from '../../store/model.js';
import { loadQuiz, ofQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { WritingJobs } from '../../store/writing-jobs.js';
import { keepApproval } from '../bank/approved.js';

/** Given the id of a quiz that the course has, it gives that quiz. */
export async function createQuiz(
  scope: InCourse,
  title: string,
  { id = newId(), ...given }: Partial<Omit<StoredQuiz, keyof InCourse | 'title'>> = {},
): Promise<StoredQuiz> {
  await Quizzes.create({
    ...inCourse(scope),
    id,
    title,
    settings: DEFAULT_SETTINGS,
    sections: [FIRST_SECTION],
    createdAt: new Date(),
    ...given,
  }).catch((error: unknown) => {
    if (!isDuplicateKey(error)) throw error;
  });
  return loadQuiz(scope, id);
}

/** Only a quiz that was never sent to the LMS can go. Its questions stay in the course's bank. */
export async function deleteDraft(actor: Actor, quizId: string): Promise<void> {
  const quiz = await loadQuiz(actor, quizId);
  if (await Institutions.exists({ id: quiz.institutionId, 'pretest.quizId': quiz.id })) {
    throw new Problem('conflict', "This is the institution's pre-test, so it cannot be deleted.");
  }
  if (quiz.forms.length > 0 && quiz.publishedAt === null)
    throw new Problem('conflict', 'Delete its make-ups and its version B first.');
  await keepApproval(quiz, quiz.entries);
  const unsent = { ...quizFilter(quiz), publishedAt: null, assignmentRequestedAt: null };
  if ((await Quizzes.deleteOne(unsent)).deletedCount === 0) {
    throw new Problem('conflict', 'A published quiz cannot be deleted, because grades rest on it.');
  }
  if (quiz.formOf) {
    await Quizzes.updateOne(quizFilter({ ...quiz, id: quiz.formOf.quizId }), {
      $pull: { forms: { quizId } },
      ...(quiz.formOf.role === 'version' && { $set: { dealsVersions: false } }),
    });
  }
  await WritingJobs.updateMany(
    { ...ofQuiz(quiz), state: 'running' },
    { $set: { state: 'cancelled' } },
  );
}
