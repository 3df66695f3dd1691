import { z } from 'zod';
import { formToSit } from '../../domain/forms.js';
import { earliest } from '../../domain/limits.js';
import { awaitsMarking, scoreAttempt } from '../../domain/scoring.js';
import { attemptsWithHistory, type StoredAttempt } from '../../store/attempts.js';
import { historyOf } from '../../store/audit.js';
import { formAttemptsOf } from '../../store/form-attempts.js';
import { displayName, loadMember, namesIn, type Member } from '../../store/members.js';
import { loadForms, loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { studentsSeenBy } from '../../workflows/grades/students-seen.js';
import {
  reopenAttempt,
  setAccommodation,
  setTimeMultiplier,
} from '../../workflows/taking/accommodate.js';
import { acceptLateAnswers } from '../../workflows/taking/late-answers.js';
import { keysWereReleased } from '../../workflows/taking/release.js';
import { submitForStudent } from '../../workflows/taking/submit.js';
import { graders } from '../access.js';
import { timeField, timeInput, wholeNumberField } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { get, parseForm, post } from '../route.js';
import {
  EVERYTHING,
  questionsFor,
  timelineOf,
  type AttemptQuestion,
  type SavedAnswer,
} from '../taking/questions.js';
import { accommodationNotice, quizAccessOf } from './accommodation-notice.js';
import { acceptedNotice, lateAnswerRoutes, shownAtIn } from './late-answers.js';

const MULTIPLIER = 'The time multiplier must be a number from 1 to 10.';
const SHOWN_HISTORY = 500;

interface AttemptView extends StoredAttempt {
  pending: boolean;
  score: number;
  questions: AttemptQuestion[];
  timeline: SavedAnswer[];
  late: SavedAnswer[];
}

async function attemptView(quiz: StoredQuiz, attempt: StoredAttempt): Promise<AttemptView> {
  return {
    ...attempt,
    pending: awaitsMarking(attempt, quiz.regrades),
    score: scoreAttempt(attempt, quiz.regrades) * quiz.settings.points,
    questions: await questionsFor(quiz, attempt, EVERYTHING),
    timeline: await timelineOf(quiz, attempt, attempt.history),
    late: await timelineOf(quiz, attempt, attempt.lateAnswers),
  };
}

const ACCOMMODATIONS = {
  timeMultiplier: 'the time multiplier',
  closesAt: 'the extension',
  extraAttempts: 'extra attempts',
};

function accommodationsOf(
  quiz: StoredQuiz,
  { personId, timeMultiplier }: Member,
  zone: string,
): Record<keyof typeof ACCOMMODATIONS, string | number> {
  const allowance = quiz.allowances.find((given) => given.personId === personId);
  return {
    timeMultiplier,
    closesAt: timeInput(allowance?.closesAt ?? null, zone),
    extraAttempts: allowance?.extraAttempts ?? 0,
  };
}

const studentPath = ({ quizId, personId }: { quizId: string; personId: string }): string =>
  `/quizzes/${quizId}/students/${personId}`;

/** The form that a student sits, and any others that they have sat. */
async function formsOf(quiz: StoredQuiz, personId: string): Promise<StoredQuiz[]> {
  const forms = await loadForms(quiz);
  if (forms.length === 1) return forms;
  const sittings = await formAttemptsOf(forms[0], { personId });
  const ids = [formToSit(forms[0], personId, sittings), ...sittings.map(({ quizId }) => quizId)];
  return [...new Set(ids)].flatMap((id) => forms.filter((form) => form.id === id));
}

export const studentRoutes = [
  get('/quizzes/:quizId/students/:personId', graders, async ({ session, params }) => {
    const { personId } = params;
    const shownAt = Date.now();
    const [quiz, member] = await Promise.all([
      loadQuiz(session, params.quizId),
      loadMember(session, personId),
    ]);
    const forms = await formsOf(quiz, personId);
    if (!forms.some(({ id }) => id === quiz.id))
      return { redirect: studentPath({ quizId: forms[0]!.id, personId }) };
    const attempts = (await attemptsWithHistory({ ...ofQuiz(quiz), personId })).reverse();
    const data = {
      title: displayName(member),
      quiz,
      member,
      shownAt,
      otherForms: forms.filter(({ id }) => id !== quiz.id),
      given: accommodationsOf(quiz, member, session.timeZone),
      keys: {
        seenAt: earliest(...attempts.map(({ keysSeenAt }) => keysSeenAt ?? null)),
        released: attempts.length > 0 && (await keysWereReleased(quiz, personId)),
      },
      attempts: await Promise.all(attempts.map((attempt) => attemptView(quiz, attempt))),
    };
    return { view: 'grades/student', data };
  }),

  post('/quizzes/:quizId/students/:personId', graders, async ({ session, params, body }) => {
    const [quiz, member] = await Promise.all([
      loadQuiz(session, params.quizId),
      loadMember(session, params.personId),
    ]);
    const given = accommodationsOf(quiz, member, session.timeZone);
    refuseIfStale(
      body,
      given,
      (name) => `${ACCOMMODATIONS[name]} (now ${String(given[name]).replace('T', ' ') || 'none'})`,
    );
    const form = z.object({
      timeMultiplier: z.coerce.number(MULTIPLIER).min(1, MULTIPLIER).max(10, MULTIPLIER),
      closesAt: timeField('The extension', session.timeZone),
      extraAttempts: wholeNumberField('Extra attempts', 0, 100),
    });
    const { timeMultiplier, ...allowance } = parseForm(form, body);
    const before = await quizAccessOf(session, params.quizId, params.personId);
    await setAccommodation(session, params.quizId, { ...allowance, personId: params.personId });
    await setTimeMultiplier(session, params.personId, timeMultiplier);
    const after = await quizAccessOf(session, params.quizId, params.personId);
    return {
      redirect: studentPath(params),
      notice: accommodationNotice(before, after, session),
    };
  }),

  post('/attempts/:attemptId/reopen', graders, async ({ session, params, body }) => {
    const { minutes } = parseForm(
      z.object({ minutes: wholeNumberField('Minutes', 1, 20_160) }),
      body,
    );
    const attempt = await reopenAttempt(session, params.attemptId, minutes);
    return {
      redirect: studentPath(attempt),
      notice: 'The attempt is open again, with its answers kept.',
    };
  }),

  post('/attempts/:attemptId/submit', graders, async ({ session, params }) => ({
    redirect: studentPath(await submitForStudent(session, params.attemptId)),
    notice: 'The attempt is submitted as it stood. You can reopen it.',
  })),

  post('/attempts/:attemptId/accept-late', graders, async ({ session, params, body }) => {
    const { attempt, accepted } = await acceptLateAnswers(
      session,
      params.attemptId,
      shownAtIn(body),
    );
    return {
      redirect: studentPath(attempt),
      notice: await acceptedNotice(session, attempt.quizId, accepted, attempt.personId),
    };
  }),

  ...lateAnswerRoutes,

  get('/quizzes/:quizId/history', graders, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const [all, nameOf, seen] = await Promise.all([
      historyOf(quiz, quiz.id, SHOWN_HISTORY),
      namesIn(quiz),
      studentsSeenBy(session),
    ]);
    const entries = all.filter(({ studentId }) => studentId === null || seen.has(studentId));
    const rows = entries.map((entry) => ({
      ...entry,
      who: nameOf(entry.personId),
      student: entry.studentId && nameOf(entry.studentId),
    }));
    return {
      view: 'grades/history',
      data: { title: `History: ${quiz.title}`, tab: 'history', quiz, rows },
    };
  }),
];
