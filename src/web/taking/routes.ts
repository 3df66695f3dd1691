import { z } from 'zod';
import { answeredCount } from '../../domain/attempt.js';
import { barrierTo, deadlineOf } from '../../domain/limits.js';
import { LONGEST_ACCESS_CODE, questionsPerAttempt } from '../../domain/quiz.js';
import { isScoreReleased, waitsOf } from '../../domain/release.js';
import { awaitsMarking, gradeAwaitsMarking, gradeOf, scoreAttempt } from '../../domain/scoring.js';
import { noteKeysSeen, type AttemptWithoutHistory } from '../../store/attempts.js';
import { gradeKey } from '../../store/grades.js';
import { questionReportsOn, type QuestionReport } from '../../store/question-reports.js';
import { loadQuiz, ofQuiz } from '../../store/quizzes.js';
import { isGradeReplaced } from '../../workflows/grades/replaced.js';
import { offersFollowUp } from '../../workflows/practice/follow-up.js';
import { noSuchAttempt } from '../../workflows/taking/answer.js';
import { takeOverLmsExtension } from '../../workflows/taking/lms-extension.js';
import { progressOf, type Progress } from '../../workflows/taking/progress.js';
import { releasedTo } from '../../workflows/taking/release.js';
import { BARRIERS, drawItems, startAttempt } from '../../workflows/taking/start.js';
import { staff, students, type StudentSession } from '../access.js';
import { textField } from '../fields.js';
import { get, orShowAgain, parseForm, post, type View } from '../route.js';
import { isJustLaunched } from '../session.js';
import { answerRoutes, timingView } from './answering.js';
import { pagesOf } from './pages.js';
import { questionsFor, unanswered } from './questions.js';

/** What has come of a student's submissions: replies to their reports, and a teacher's own grade. */
async function followUpsFor(
  student: StudentSession,
  { quiz, attempts }: Progress,
): Promise<{ reports: QuestionReport[]; replaced: boolean }> {
  if (!attempts.some(({ submittedAt }) => submittedAt)) return { reports: [], replaced: false };
  const [reports, replaced] = await Promise.all([
    questionReportsOn({ ...ofQuiz(quiz), personId: student.personId }),
    isGradeReplaced(gradeKey({ ...student, linkId: student.link.id })),
  ]);
  return { reports, replaced: replaced && isScoreReleased(quiz, new Date()) };
}

/** The reports on an attempt's questions that have a reply. */
const repliesOn = ({ shown }: AttemptWithoutHistory, reports: QuestionReport[]): QuestionReport[] =>
  reports.filter(({ itemId, reply }) => reply && shown.some((item) => item.itemId === itemId));

async function resultPage(
  student: StudentSession,
  progress: Progress,
  attempt: AttemptWithoutHistory,
): Promise<View> {
  const { quiz } = progress;
  const [released, { reports, replaced }] = await Promise.all([
    releasedTo(student, progress),
    followUpsFor(student, progress),
  ]);
  const data = {
    title: quiz.title,
    scripts: ['kept-answers'],
    attempt,
    answered: answeredCount(attempt),
    points: quiz.settings.points,
    released,
    score: released.score ? scoreAttempt(attempt, quiz.regrades) * quiz.settings.points : null,
    pending: awaitsMarking(attempt, quiz.regrades),
    replaced,
    replies: repliesOn(attempt, reports),
    reports: Object.fromEntries(reports.map((report) => [report.itemId, report])),
    waits: waitsOf(quiz, new Date()),
    canPractise: await offersFollowUp(quiz, attempt, released),
    questions: await questionsFor(quiz, attempt, released),
  };
  if (released.key && !student.masquerading) await noteKeysSeen([attempt]);
  return { view: 'taking/result', data };
}

async function overviewPage(session: StudentSession, progress: Progress): Promise<View> {
  const { quiz, limits, attempts } = progress;
  const { reports, replaced } = await followUpsFor(session, progress);
  const now = new Date();
  const { points } = quiz.settings;
  const scored = isScoreReleased(quiz, now);
  const barrier = barrierTo(limits, attempts.length, now);
  const minutesLeft = ((deadlineOf(limits, now)?.getTime() ?? Infinity) - now.getTime()) / 60_000;
  const pending = gradeAwaitsMarking(attempts, quiz);
  const grade = scored && !pending && !replaced ? gradeOf(attempts, quiz) : null;
  const data = {
    title: quiz.title,
    scripts: ['kept-answers'],
    attempts,
    otherAttempts: progress.otherAttempts.filter(({ submittedAt }) => submittedAt !== null),
    limits,
    points,
    shortOfTime: limits.minutes !== null &&
      minutesLeft < limits.minutes - 0.01 && { minutes: Math.floor(minutesLeft) },
    dueAt: session.link.limits.dueAt,
    questions: questionsPerAttempt(quiz),
    instructions: quiz.settings.instructions,
    needsCode: quiz.settings.accessCode !== null,
    countedAttempt: quiz.settings.countedAttempt,
    openId: attempts.find(({ submittedAt }) => submittedAt === null)?.id,
    barrier: barrier && BARRIERS[barrier],
    masquerading: session.masquerading,
    scored,
    pending,
    replaced,
    grade: grade === null ? null : { points: grade * points },
    submitted: attempts
      .filter(({ submittedAt }) => submittedAt !== null)
      .map((attempt) => ({
        ...attempt,
        pending: awaitsMarking(attempt, quiz.regrades),
        replies: repliesOn(attempt, reports),
        score: scored && scoreAttempt(attempt, quiz.regrades) * points,
      })),
  };
  return { view: 'taking/overview', data };
}

const startForm = z.object({ accessCode: textField('The access code', LONGEST_ACCESS_CODE) });

export const takeRoutes = [
  get('/take', students, async ({ session }) => {
    const found = await progressOf(session);
    const extended = isJustLaunched(session) && (await takeOverLmsExtension(session, found.quiz));
    return overviewPage(session, extended ? await progressOf(session) : found);
  }),

  post('/take', students, ({ session, body }) =>
    orShowAgain(
      async () => {
        const { accessCode } = parseForm(startForm, body);
        return { redirect: `/take/${await startAttempt(session, accessCode)}` };
      },
      async () => overviewPage(session, await progressOf(session)),
    ),
  ),

  get('/take/:attemptId', students, async ({ session, params, query }) => {
    const progress = await progressOf(session, params.attemptId);
    const attempt = progress.attempts.find(({ id }) => id === params.attemptId);
    if (attempt === undefined) throw noSuchAttempt();
    if (attempt.submittedAt !== null) return resultPage(session, progress, attempt);
    const data = {
      title: progress.quiz.title,
      scripts: ['attempt'],
      styles: ['taking'],
      attempt,
      timing: JSON.stringify(timingView(attempt, session.timeZone)),
      ...(await pagesOf(progress.quiz, attempt, query)),
    };
    return { view: 'taking/attempt', data };
  }),

  ...answerRoutes,

  get('/quizzes/:quizId/preview', staff, async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const shown = await drawItems(quiz);
    const data = {
      title: quiz.title,
      styles: ['taking'],
      scripts: ['pages'],
      quiz,
      ...(await pagesOf(quiz, unanswered(shown), query)),
    };
    return { view: 'taking/preview', data };
  }),
];
