import { z } from 'zod';
import { scoreAttempt } from '../../domain/scoring.js';
import { isCutShort, limitsFor } from '../../domain/limits.js';
import { optionLetter } from '../../domain/wording.js';
import { Attempts, type ReceivedChoice, type StoredAttempt } from '../../store/attempts.js';
import { AuditEntries } from '../../store/audit.js';
import { displayName, loadMember, namesIn } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import {
  acceptLateChoices,
  reopenAttempt,
  setAccommodation,
  setTimeMultiplier,
} from '../../workflows/taking/accommodate.js';
import { submitForStudent } from '../../workflows/taking/submit.js';
import { graders } from '../access.js';
import { timeField, timeInput, wholeNumberField } from '../fields.js';
import { get, parseForm, post } from '../route.js';
import { EVERYTHING, questionsFor } from '../taking/questions.js';

const MULTIPLIER = 'The time multiplier must be a number from 1 to 10.';
const SHOWN_HISTORY = 500;

async function attemptView(quiz: StoredQuiz, attempt: StoredAttempt): Promise<object> {
  const event = ({ itemId, optionId, chosenAt, receivedAt }: ReceivedChoice): object => {
    const position = attempt.shown.findIndex((shown) => shown.itemId === itemId);
    const letter = optionLetter(attempt.shown[position]?.optionIds.indexOf(optionId) ?? 0);
    return { question: position + 1, letter, chosenAt: new Date(chosenAt), receivedAt };
  };
  return {
    ...attempt,
    score: scoreAttempt(attempt, quiz.regrades) * quiz.settings.points,
    questions: await questionsFor(quiz, attempt, EVERYTHING),
    timeline: attempt.history.map(event),
    late: attempt.lateChoices.map(event),
  };
}

const studentPath = ({ quizId, personId }: { quizId: string; personId: string }): string =>
  `/quizzes/${quizId}/students/${personId}`;

export const studentRoutes = [
  get('/quizzes/:quizId/students/:personId', graders, async ({ session, params }) => {
    const { personId } = params;
    const [quiz, member] = await Promise.all([
      loadQuiz(session, params.quizId),
      loadMember(session, personId),
    ]);
    const attempts = await Attempts.find({ ...ofQuiz(quiz), personId })
      .sort('-startedAt')
      .lean();
    const allowance = quiz.allowances.find((given) => given.personId === personId);
    const data = {
      title: displayName(member),
      quiz,
      member,
      cutShort: isCutShort(limitsFor(quiz, member, {})),
      extension: timeInput(allowance?.closesAt ?? null, session.timeZone),
      extraAttempts: allowance?.extraAttempts ?? 0,
      attempts: await Promise.all(attempts.map((attempt) => attemptView(quiz, attempt))),
    };
    return { view: 'grades/student', data };
  }),

  post('/quizzes/:quizId/students/:personId', graders, async ({ session, params, body }) => {
    const form = z.object({
      timeMultiplier: z.coerce.number(MULTIPLIER).min(1, MULTIPLIER).max(10, MULTIPLIER),
      closesAt: timeField('The extension', session.timeZone),
      extraAttempts: wholeNumberField('Extra attempts', 0, 100),
    });
    const { timeMultiplier, ...allowance } = parseForm(form, body);
    await setAccommodation(session, params.quizId, { ...allowance, personId: params.personId });
    await setTimeMultiplier(session, params.personId, timeMultiplier);
    return {
      redirect: studentPath(params),
      notice: 'Saved. It applies at once, also to an attempt under way.',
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

  post('/attempts/:attemptId/accept-late', graders, async ({ session, params }) => {
    const attempt = await acceptLateChoices(session, params.attemptId);
    return {
      redirect: studentPath(attempt),
      notice: 'The late choices count now, and the gradebook will follow.',
    };
  }),

  get('/quizzes/:quizId/history', graders, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const filter = { ...inCourse(quiz), quizId: { $in: [quiz.id, null] } };
    const [entries, nameOf] = await Promise.all([
      AuditEntries.find(filter).sort('-at').limit(SHOWN_HISTORY).lean(),
      namesIn(quiz),
    ]);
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
