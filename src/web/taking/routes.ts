import { z } from 'zod';
import { questionsPerAttempt } from '../../domain/quiz.js';
import { isScoreReleased } from '../../domain/release.js';
import { gradeOf, scoreAttempt } from '../../domain/scoring.js';
import { barrierTo } from '../../domain/limits.js';
import type { StoredAttempt } from '../../store/attempts.js';
import { QuestionReports } from '../../store/question-reports.js';
import { loadQuiz, ofQuiz } from '../../store/quizzes.js';
import { noSuchAttempt, saveChoice } from '../../workflows/taking/answer.js';
import { releasedTo, progressOf, type Progress } from '../../workflows/taking/progress.js';
import { BARRIERS, drawItems, startAttempt } from '../../workflows/taking/start.js';
import { submitAttempt } from '../../workflows/taking/submit.js';
import { staff, students, type StudentSession } from '../access.js';
import { typedValues } from '../fields.js';
import { get, parseForm, post, type View } from '../route.js';
import { NOTHING, questionsFor } from './questions.js';

const id = z.string().regex(/^[0-9a-f]{24}$/);
const choiceForm = z.object({
  itemId: id,
  optionId: id,
  chosenAt: z.coerce.number().nonnegative(),
});

/** Saves the choices that differ from what the page was showing, so a stale tab undoes nothing. */
async function saveChanged(
  student: StudentSession,
  attemptId: string,
  body: unknown,
): Promise<void> {
  const form = typedValues(body);
  for (const [name, optionId] of Object.entries(form)) {
    const itemId = /^choice-(.*)/.exec(name)?.[1];
    if (itemId === undefined || optionId === form[`was-${itemId}`]) continue;
    await saveChoice(
      student,
      attemptId,
      parseForm(choiceForm, { itemId, optionId, chosenAt: Date.now() }),
    );
  }
}

async function resultPage(
  student: StudentSession,
  progress: Progress,
  attempt: StoredAttempt,
): Promise<View> {
  const { quiz } = progress;
  const [released, reports] = await Promise.all([
    releasedTo(student, progress),
    QuestionReports.find({ ...ofQuiz(quiz), personId: student.personId }).lean(),
  ]);
  const data = {
    title: quiz.title,
    scripts: ['attempt'],
    attempt,
    now: Date.now(),
    answered: Object.keys(attempt.choices).length,
    points: quiz.settings.points,
    released,
    score: released.score ? scoreAttempt(attempt, quiz.regrades) * quiz.settings.points : null,
    reports: Object.fromEntries(reports.map((report) => [report.itemId, report])),
    keyRelease: quiz.isPretest ? 'withheld' : quiz.settings.release.key,
    questions: await questionsFor(quiz, attempt, released),
  };
  return { view: 'taking/result', data };
}

export const takeRoutes = [
  get('/take', students, async ({ session }) => {
    const { quiz, limits, attempts } = await progressOf(session);
    const now = new Date();
    const { points } = quiz.settings;
    const scored = isScoreReleased(quiz, now);
    const barrier = barrierTo(limits, attempts.length, now);
    const grade = scored ? gradeOf(attempts, quiz) : null;
    const data = {
      title: quiz.title,
      limits,
      points,
      dueAt: session.link.limits.dueAt,
      questions: questionsPerAttempt(quiz),
      countedAttempt: quiz.settings.countedAttempt,
      openId: attempts.find(({ submittedAt }) => submittedAt === null)?.id,
      barrier: barrier && BARRIERS[barrier],
      masquerading: session.masquerading,
      scored,
      grade: grade === null ? null : { points: grade * points },
      submitted: attempts
        .filter(({ submittedAt }) => submittedAt !== null)
        .map((attempt) => ({
          ...attempt,
          score: scored && scoreAttempt(attempt, quiz.regrades) * points,
        })),
    };
    return { view: 'taking/overview', data };
  }),

  post('/take', students, async ({ session }) => ({
    redirect: `/take/${await startAttempt(session)}`,
  })),

  get('/take/:attemptId', students, async ({ session, params }) => {
    const progress = await progressOf(session);
    const attempt = progress.attempts.find(({ id }) => id === params.attemptId);
    if (attempt === undefined) throw noSuchAttempt();
    if (attempt.submittedAt !== null) return resultPage(session, progress, attempt);
    const data = {
      title: progress.quiz.title,
      scripts: ['attempt'],
      attempt,
      now: Date.now(),
      deadlineMs: attempt.deadline?.getTime(),
      questions: await questionsFor(progress.quiz, attempt, NOTHING),
    };
    return { view: 'taking/attempt', data };
  }),

  post('/take/:attemptId/choice', students, async ({ session, params, body }) => ({
    json: { outcome: await saveChoice(session, params.attemptId, parseForm(choiceForm, body)) },
  })),

  post('/take/:attemptId/save', students, async ({ session, params, body }) => {
    await saveChanged(session, params.attemptId, body);
    return { redirect: `/take/${encodeURIComponent(params.attemptId)}` };
  }),

  post('/take/:attemptId', students, async ({ session, params, body }) => {
    await saveChanged(session, params.attemptId, body);
    await submitAttempt(session, params.attemptId);
    return { redirect: `/take/${params.attemptId}` };
  }),

  get('/quizzes/:quizId/preview', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const questions = await questionsFor(
      quiz,
      { shown: await drawItems(quiz), choices: {} },
      NOTHING,
    );
    return { view: 'taking/preview', data: { title: quiz.title, quiz, questions } };
  }),
];
