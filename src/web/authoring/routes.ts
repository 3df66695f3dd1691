import { z } from 'zod';
import { estimateTokens } from '../../authoring/write-quiz.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { loadQuiz, quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import type { WritingBrief } from '../../store/writing-jobs.js';
import { tokensLeft, totalOf } from '../../workflows/authoring/budget.js';
import {
  cancelWriting,
  checkBudget,
  requestWriting,
} from '../../workflows/authoring/request-writing.js';
import { createQuiz } from '../../workflows/quizzes/drafts.js';
import { refuseUnseen } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { quizTitleField, repeated, textField, typedValues, wholeNumberField } from '../fields.js';
import { costly } from '../limits.js';
import { materialPicker } from '../materials/picker.js';
import { get, orShowAgain, parseForm, post, type View } from '../route.js';
import type { CourseSession } from '../session.js';

const USUAL_COUNT = 10;
const MOST_AT_ONCE = 50;

const titleForm = z.object({ title: quizTitleField });

const briefForm = z
  .object({
    material: repeated.refine(
      (ids) => ids.length > 0,
      'Tick at least one course file to write from.',
    ),
    count: wholeNumberField('The number of questions', 1, MOST_AT_ONCE),
    topics: textField('Topics', 1000),
    difficulty: z.enum(['easier', 'mixed', 'hardest']).default('hardest'),
    language: textField('The language', 50),
    instructions: textField('Instructions', 2000),
  })
  .transform(({ material, topics, ...rest }): WritingBrief => ({
    ...rest,
    materialIds: material,
    topics: topics.split(/[,;\n]/).flatMap((topic) => topic.trim() || []),
  }));

async function writingForm(
  session: CourseSession,
  quiz: StoredQuiz | null,
  body?: unknown,
): Promise<View> {
  const model = modelSettings();
  const typed = body === undefined ? null : typedValues(body);
  const [picker, quizzes, left] = await Promise.all([
    materialPicker(session, typed ? repeated.parse(typed.material) : undefined),
    quizzesIn(session),
    tokensLeft(session),
  ]);
  const estimates =
    model &&
    [5, USUAL_COUNT, 20].map((count) => ({ count, tokens: totalOf(estimateTokens(count, model)) }));
  return {
    view: 'authoring/write',
    data: {
      title: quiz ? 'Write more questions' : 'New quiz',
      tab: 'quizzes',
      quiz,
      picker,
      values: typed ?? {
        title: `Quiz ${quizzes.length + 1}`,
        count: quiz ? 3 : USUAL_COUNT,
        difficulty: 'hardest',
      },
      most: MOST_AT_ONCE,
      model: model && { name: model.name, estimates, left },
    },
  };
}

export const writeRoutes = [
  get('/quizzes/new', staff, ({ session }) => writingForm(session, null)),

  post('/quizzes/new', costly(staff), ({ session, body }) =>
    orShowAgain(
      async () => {
        const [{ title }, brief] = [parseForm(titleForm, body), parseForm(briefForm, body)];
        await checkBudget(session, brief.count);
        const quiz = await createQuiz(session, title);
        await requestWriting(session, quiz, { kind: 'add', brief });
        return { redirect: `/quizzes/${quiz.id}` };
      },
      () => writingForm(session, null, body),
    ),
  ),

  post('/quizzes/new/empty', staff, async ({ session, body }) => {
    const quiz = await createQuiz(session, parseForm(titleForm, body).title);
    return { redirect: `/quizzes/${quiz.id}` };
  }),

  get('/quizzes/:quizId/add', staff, async ({ session, params }) =>
    writingForm(session, await loadQuiz(session, params.quizId)),
  ),

  post('/quizzes/:quizId/add', costly(staff), async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return orShowAgain(
      async () => {
        await requestWriting(session, quiz, { kind: 'add', brief: parseForm(briefForm, body) });
        return { redirect: `/quizzes/${quiz.id}` };
      },
      () => writingForm(session, quiz, body),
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
