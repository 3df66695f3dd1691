import { z } from 'zod';
import { approvedEntries, questionsPerAttempt } from '../../domain/quiz.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { decimal } from '../../reports/wording.js';
import type { Actor } from '../../store/audit.js';
import { loadQuiz } from '../../store/quizzes.js';
import { assemble, conceptOf, type Assembly } from '../../workflows/assembly/assemble.js';
import { addPretest, adoptAsPretest } from '../../workflows/assembly/pretest.js';
import { fillLike, shorten } from '../../workflows/assembly/shorten.js';
import { bankItems, reuseItems } from '../../workflows/bank/bank.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { createQuiz } from '../../workflows/quizzes/drafts.js';
import {
  bankJobScope,
  cancelWriting,
  latestWritingJob,
  requestRating,
} from '../../workflows/authoring/request-writing.js';
import { reportViewers, staff } from '../access.js';
import { quizTitleField, textField, wholeNumberField } from '../fields.js';
import { costly } from '../limits.js';
import { get, parseForm, post } from '../route.js';
import { reuseForm } from '../bank/routes.js';

const TARGET = 'The reliability to reach must be from 0.5 to 0.95.';

const assemblyForm = z.object({
  words: textField('The search', 200),
  target: z.coerce.number(TARGET).min(0.5, TARGET).max(0.95, TARGET).default(0.7),
  most: wholeNumberField('The most questions', 1, 50).default(15),
});

const assembleFor = (actor: Actor, form: z.infer<typeof assemblyForm>): Promise<Assembly> =>
  assemble(actor, form.words.split(/\s+/), form.target, form.most);

const newQuizForm = reuseForm.extend({ title: quizTitleField, like: z.string().optional() });

export const assemblyRoutes = [
  get('/bank/assemble', staff, async ({ session, query }) => {
    const form = parseForm(assemblyForm, query);
    // The job first: once it reads as done, the items that are read next have their ratings.
    const job = await latestWritingJob(bankJobScope(session));
    const assembly = await assembleFor(session, form);
    const { items, reliability } = assembly;
    const data = {
      ...assembly,
      title: 'Assemble a quiz',
      tab: 'bank',
      scripts: ['refresh'],
      form,
      job,
      hasModel: modelSettings() !== null,
      covered: new Set(items.map(conceptOf)).size,
      reliability: reliability === null ? null : decimal(reliability),
      fallsShort: reliability !== null && reliability < form.target,
    };
    return { view: 'assembly/assemble', data };
  }),

  post('/bank/rate', costly(staff), async ({ session, body }) => {
    const form = parseForm(assemblyForm, body);
    await requestRating(session, (await assembleFor(session, form)).unrated);
    const query = new URLSearchParams({
      words: form.words,
      target: `${form.target}`,
      most: `${form.most}`,
    });
    return { redirect: `/bank/assemble?${query.toString()}` };
  }),

  post('/bank/rate/cancel', staff, async ({ session }) => {
    await cancelWriting(bankJobScope(session));
    return { redirect: '/bank/assemble' };
  }),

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
