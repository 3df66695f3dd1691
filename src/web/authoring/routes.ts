import { z } from 'zod';
import { loadQuiz } from '../../store/quizzes.js';
import {
  cancelWriting,
  checkBudget,
  requestWriting,
} from '../../workflows/authoring/request-writing.js';
import { createQuiz } from '../../workflows/quizzes/drafts.js';
import { refuseUnseen } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { quizTitleField, repeated } from '../fields.js';
import { costly } from '../limits.js';
import { get, orShowAgain, parseForm, post } from '../route.js';
import { briefFrom, writingForm } from './form.js';

const titleForm = z.object({ title: quizTitleField });

export const writeRoutes = [
  get('/quizzes/new', staff, ({ session, query }) => writingForm(session, null, { query })),

  post('/quizzes/new', costly(staff), ({ session, body }) =>
    orShowAgain(
      async () => {
        const { title } = parseForm(titleForm, body);
        const brief = await briefFrom(session, body);
        await checkBudget(session, brief.count);
        const quiz = await createQuiz(session, title);
        await requestWriting(session, quiz, { kind: 'add', brief });
        return { redirect: `/quizzes/${quiz.id}` };
      },
      () => writingForm(session, null, { body }),
    ),
  ),

  post('/quizzes/new/empty', staff, async ({ session, body }) => {
    const quiz = await createQuiz(session, parseForm(titleForm, body).title);
    return { redirect: `/quizzes/${quiz.id}` };
  }),

  get('/quizzes/:quizId/add', staff, async ({ session, params, query }) =>
    writingForm(session, await loadQuiz(session, params.quizId), { query }),
  ),

  post('/quizzes/:quizId/add', costly(staff), async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return orShowAgain(
      async () => {
        await requestWriting(session, quiz, { kind: 'add', brief: await briefFrom(session, body) });
        return { redirect: `/quizzes/${quiz.id}` };
      },
      () => writingForm(session, quiz, { body }),
    );
  }),

  post(
    '/quizzes/:quizId/items/:itemId/replace',
    costly(staff),
    async ({ session, params, body }) => {
      const quiz = await loadQuiz(session, params.quizId);
      refuseUnseen(quiz, parseForm(z.object({ seen: repeated }), body).seen, 'replaced');
      await requestWriting(session, quiz, { kind: 'replace', itemId: params.itemId });
      return { redirect: `/quizzes/${quiz.id}` };
    },
  ),

  post(
    '/quizzes/:quizId/items/:itemId/options/:optionId/replace',
    costly(staff),
    async ({ session, params }) => {
      const { quizId, itemId, optionId } = params;
      await requestWriting(session, await loadQuiz(session, quizId), {
        kind: 'distractor',
        itemId,
        optionId,
      });
      return { redirect: `/quizzes/${quizId}` };
    },
  ),

  post('/quizzes/:quizId/cancel', staff, async ({ session, params }) => {
    const notice = (await cancelWriting(await loadQuiz(session, params.quizId)))
      ? 'Writing was cancelled.'
      : 'Writing had already ended, so there was nothing to cancel.';
    return { redirect: `/quizzes/${params.quizId}`, notice };
  }),
];
