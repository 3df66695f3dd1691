import { z } from 'zod';
import { approvedEntries, questionsPerAttempt } from '../../domain/quiz.js';
import { decimal } from '../../reports/wording.js';
import { loadQuiz } from '../../store/quizzes.js';
import { addPretest, adoptAsPretest } from '../../workflows/assembly/pretest.js';
import { fillLike, shorten } from '../../workflows/assembly/shorten.js';
import { bankItems, reuseItems } from '../../workflows/bank/bank.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { createQuiz } from '../../workflows/quizzes/drafts.js';
import { reportViewers, staff } from '../access.js';
import { quizTitleField, wholeNumberField } from '../fields.js';
import { get, parseForm, post } from '../route.js';
import { reuseForm } from '../bank/routes.js';
import { blueprintRoutes } from './blueprint.js';
import { formRoutes } from './forms.js';

const newQuizForm = reuseForm.extend({ title: quizTitleField, like: z.string().optional() });

export const assemblyRoutes = [
  ...blueprintRoutes,
  ...formRoutes,

  get('/quizzes/:quizId/shorten', staff, async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const now = approvedEntries(quiz).length;
    const sat = questionsPerAttempt(quiz);
    const lengthField = wholeNumberField('The length', 1, MOST_QUESTIONS).default(
      Math.max(1, Math.floor(0.7 * sat)),
    );
    const { length } = parseForm(z.object({ length: lengthField }), query);
    const { items, perAttempt, reliability, movement } = await shorten(quiz, length);
    const data = {
      title: 'A shorter quiz',
      quiz,
      now,
      drawn: sat < now && { sat, perAttempt },
      wanted: length,
      items,
      newTitle: `${quiz.title.slice(0, 190)} (short)`,
      reliability: reliability && {
        before: decimal(reliability.before),
        after: decimal(reliability.after),
      },
      movement: movement && { ...movement, moved: Math.round(movement.moved * movement.students) },
    };
    return { view: 'assembly/shorten', data };
  }),

  post('/bank/assemble', staff, async ({ session, body }) => {
    const { title, item, like } = parseForm(newQuizForm, body);
    const source = like === undefined ? null : await loadQuiz(session, like);
    const items = await bankItems(session, item);
    const quiz = await createQuiz(session, title);
    await (source ? fillLike(source, quiz, items) : reuseItems(quiz, items));
    return {
      redirect: `/quizzes/${quiz.id}`,
      notice: 'Here is the new quiz. Its questions wait for your approval.',
    };
  }),

  post('/bank/pretest', staff, async ({ session }) => ({
    redirect: `/quizzes/${await addPretest(session)}`,
  })),

  post(
    '/admin/pretest/:quizId',
    async (session) => staff(await reportViewers(session)),
    async ({ session, params }) => {
      await adoptAsPretest(session, await loadQuiz(session, params.quizId));
      return {
        redirect: `/quizzes/${params.quizId}`,
        notice: 'Courses that add the pre-test now get these questions.',
      };
    },
  ),
];
