import { writeAll } from '../../store/bulk.js';
import { noteResponsesChanged } from '../../store/courses.js';
import { gradeKey, Grades, type GradeKey } from '../../store/grades.js';
import { ACROSS_INSTITUTIONS, AWAITS_RESCORE } from '../../store/model.js';
import { noteCreditsChanged } from '../../store/quiz-credits.js';
import { ofQuiz, quizFilter, Quizzes } from '../../store/quizzes.js';
import {
  attemptsToRescore,
  clearRescoreMarks,
  gradeKeysOf,
} from '../../store/unqueued-attempts.js';

const BATCH = 500;

/** Has each of these grades worked out again and, if it differs from the gradebook's, sent. */
export async function queueGrades(keys: GradeKey[], dueAt = new Date()): Promise<void> {
  const due = {
    state: 'sending',
    dueAt,
    reason: null,
    failures: 0,
    fruitlessPosts: 0,
  } as const;
  await writeAll(
    Grades,
    keys.map((key) => ({
      updateOne: {
        filter: gradeKey(key),
        update: { $set: due, $inc: { revision: 1 } },
        upsert: true,
      },
    })),
  );
}

async function queueMarkedAttempts(): Promise<void> {
  const attempts = await attemptsToRescore(BATCH);
  if (attempts.length === 0) return;
  await queueGrades(attempts);
  const courses = new Map(attempts.map((attempt) => [attempt.courseId, attempt]));
  await Promise.all([...courses.values()].map(noteResponsesChanged));
  await noteCreditsChanged(attempts);
  await clearRescoreMarks(attempts);
}

async function queueMarkedQuizzes(): Promise<void> {
  for (const quiz of await Quizzes.find(AWAITS_RESCORE, null, ACROSS_INSTITUTIONS)
    .limit(BATCH)
    .lean()) {
    await queueGrades(await gradeKeysOf(ofQuiz(quiz)));
    await noteResponsesChanged(quiz);
    await noteCreditsChanged([ofQuiz(quiz)]);
    await Quizzes.updateOne(
      { ...quizFilter(quiz), rescoreId: quiz.rescoreId },
      { $set: { rescoreId: null } },
    );
  }
}

/**
 * Turns the marks that submissions and regrades leave into queued grades. A mark is cleared last,
 * and only if unchanged, so a crash or a second change in between queues the grade again.
 */
export async function queueOwedGrades(): Promise<void> {
  await queueMarkedAttempts();
  await queueMarkedQuizzes();
}
