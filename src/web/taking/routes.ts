import { z } from 'zod';
import { answeredCount } from '../../domain/attempt.js';
import { barrierTo } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';
import { questionsPerAttempt } from '../../domain/quiz.js';
import { isScoreReleased } from '../../domain/release.js';
import { gradeOf, scoreAttempt } from '../../domain/scoring.js';
import type { AttemptWithoutHistory } from '../../store/attempts.js';
import { questionReportsOn } from '../../store/question-reports.js';
import { loadQuiz, ofQuiz } from '../../store/quizzes.js';
import { noSuchAttempt, saveAnswer } from '../../workflows/taking/answer.js';
import { progressOf, releasedTo, type Progress } from '../../workflows/taking/progress.js';
import { BARRIERS, drawItems, startAttempt } from '../../workflows/taking/start.js';
import { submitAttempt } from '../../workflows/taking/submit.js';
import { staff, students, type StudentSession } from '../access.js';
import { get, parseForm, post, type View } from '../route.js';
import { fieldsetsIn, fingerprintOfSent } from './answer-form.js';
import { NOTHING, questionsFor, unanswered } from './questions.js';

const timeForm = z.object({ answeredAt: z.coerce.number().nonnegative() });

/** Saves the answers that differ from what the page was showing, so a stale tab undoes nothing. */
async function saveChanged(
  student: StudentSession,
  attemptId: string,
  body: unknown,
): Promise<void> {
  for (const fieldset of fieldsetsIn(body)) {
    if (fingerprintOfSent(fieldset) !== fieldset.was)
      await saveAnswer(student, attemptId, { ...fieldset, answeredAt: Date.now() });
  }
}

async function resultPage(
  student: StudentSession,
  progress: Progress,
  attempt: AttemptWithoutHistory,
): Promise<View> {
  const { quiz } = progress;
  const [released, reports] = await Promise.all([
    releasedTo(student, progress),
    questionReportsOn({ ...ofQuiz(quiz), personId: student.personId }),
  ]);
  const data = {
    title: quiz.title,
    scripts: ['attempt'],
    attempt,
    now: Date.now(),
    answered: answeredCount(attempt),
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

  post('/take/:attemptId/answer', students, async ({ session, params, body }) => {
    const [fieldset] = fieldsetsIn(body);
    if (fieldset === undefined) throw new Problem('invalid', 'No answer was sent.');
    const saved = await saveAnswer(session, params.attemptId, {
      ...fieldset,
      ...parseForm(timeForm, body),
    });
    return { json: { ...saved, fingerprint: fingerprintOfSent(fieldset) } };
  }),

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
    const questions = await questionsFor(quiz, unanswered(await drawItems(quiz)), NOTHING);
    return { view: 'taking/preview', data: { title: quiz.title, quiz, questions } };
  }),
];
