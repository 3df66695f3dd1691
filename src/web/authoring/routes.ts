import { z } from 'zod';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import type { WritingTask } from '../../store/writing-jobs.js';
import { refuseUnlessOffered } from '../../workflows/authoring/assistant.js';
import {
  cancelWriting,
  checkBudget,
  requestWriting,
} from '../../workflows/authoring/request-writing.js';
import { refuseUnseen } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { repeated, typedValues } from '../fields.js';
import { costly } from '../limits.js';
import { createFromForm, newQuizForm } from '../quizzes/usual.js';
import { get, orShowAgain, parseForm, post, type Reply } from '../route.js';
import type { CourseSession } from '../session.js';
import { assistantRoutes } from './assistant.js';
import { briefFrom, writingForm } from './form.js';

type FormTask = Extract<WritingTask, { kind: 'add' | 'prompt' }>;

async function taskFrom(session: CourseSession, body: unknown): Promise<FormTask> {
  const byAssistant = typedValues(body).by === 'assistant';
  if (byAssistant) refuseUnlessOffered();
  return { kind: byAssistant ? 'prompt' : 'add', brief: await briefFrom(session, body) };
}

async function start(session: CourseSession, quiz: StoredQuiz, task: FormTask): Promise<Reply> {
  await requestWriting(session, quiz, task);
  return { redirect: `/quizzes/${quiz.id}${task.kind === 'prompt' ? '/assistant' : ''}` };
}

export const writeRoutes = [
  ...assistantRoutes,

  get('/quizzes/new', staff, ({ session, query }) => writingForm(session, null, { query })),

  post('/quizzes/new', costly(staff), ({ session, body }) =>
    orShowAgain(
      async () => {
        const form = parseForm(newQuizForm, body);
        const task = await taskFrom(session, body);
        if (task.kind === 'add') await checkBudget(session, task.brief.count);
        return start(session, await createFromForm(session, form), task);
      },
      () => writingForm(session, null, { body }),
    ),
  ),

  post('/quizzes/new/empty', staff, async ({ session, body }) => {
    const quiz = await createFromForm(session, parseForm(newQuizForm, body));
    return { redirect: `/quizzes/${quiz.id}` };
  }),

  get('/quizzes/:quizId/add', staff, async ({ session, params, query }) =>
    writingForm(session, await loadQuiz(session, params.quizId), { query }),
  ),

  post('/quizzes/:quizId/add', costly(staff), async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return orShowAgain(
      async () => start(session, quiz, await taskFrom(session, body)),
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
