import { z } from 'zod';
import { counted } from '../../domain/wording.js';
import { namesIn } from '../../store/members.js';
import type { InCourse } from '../../store/model.js';
import { loadQuiz } from '../../store/quizzes.js';
import { gradesOutlook } from '../../workflows/grades/outlook.js';
import {
  acceptMadeInTime,
  awaitingAcceptance,
  madeInTime,
} from '../../workflows/taking/late-answers.js';
import { graders } from '../access.js';
import { repeated } from '../fields.js';
import { get, parseForm, post } from '../route.js';

const seenForm = z.object({ seen: z.coerce.number().nonnegative().optional() });

/** When the form's page was shown. What arrived after that is not accepted unseen. */
export const shownAtIn = (body: unknown): Date =>
  new Date(parseForm(seenForm, body).seen ?? Date.now());

export async function acceptedNotice(
  scope: InCourse,
  quizId: string,
  accepted: number,
  personId?: string,
): Promise<string> {
  if (accepted === 0) return 'No late answer was accepted.';
  return `Accepted ${counted(accepted, 'late answer')}. ${await gradesOutlook(scope, quizId, personId)}`;
}

export const lateAnswerRoutes = [
  get('/quizzes/:quizId/grades/late', graders, async ({ session, params }) => {
    const shownAt = Date.now();
    const quiz = await loadQuiz(session, params.quizId);
    const [attempts, nameOf] = await Promise.all([
      awaitingAcceptance(session, quiz),
      namesIn(quiz),
    ]);
    const rows = attempts
      .map((attempt) => {
        const { id, personId, submittedAt, lateAnswers } = attempt;
        const inTime = madeInTime(attempt).length;
        return {
          ...{ id, personId, submittedAt, inTime, name: nameOf(personId) },
          afterTheEnd: lateAnswers.length - inTime,
          lastReceivedAt: lateAnswers.at(-1)?.receivedAt,
        };
      })
      .sort((one, other) => one.name.localeCompare(other.name));
    const data = {
      title: `Late answers: ${quiz.title}`,
      tab: 'grades',
      quiz,
      rows,
      shownAt,
      anyInTime: rows.some(({ inTime }) => inTime > 0),
    };
    return { view: 'grades/late-answers', data };
  }),

  post('/quizzes/:quizId/grades/late', graders, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { attempt } = parseForm(z.object({ attempt: repeated }), body);
    const accepted = await acceptMadeInTime(session, quiz, attempt, shownAtIn(body));
    return {
      redirect: `/quizzes/${quiz.id}/grades`,
      notice: await acceptedNotice(session, quiz.id, accepted),
    };
  }),
];
