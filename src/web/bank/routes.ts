import { z } from 'zod';
import { failedChecks } from '../../domain/item.js';
import { counted } from '../../domain/wording.js';
import { loadVersions } from '../../store/items.js';
import { loadQuiz } from '../../store/quizzes.js';
import { deleteRejection, latelyRejected } from '../../store/rejections.js';
import { bankCourses, bankItems, reuseItems, searchBank } from '../../workflows/bank/bank.js';
import { staff } from '../access.js';
import { repeated, textField } from '../fields.js';
import { paged, pageField } from '../paging.js';
import { authorLabel, keyedView } from '../questions/views.js';
import { get, parseForm, post } from '../route.js';

const PAGE_SIZE = 25;

const searchForm = z.object({
  words: textField('The search', 200),
  course: z.string().default(''),
  quiz: z.string().default(''),
  page: pageField,
});

const bankRef = z
  .string()
  .transform((text) => text.split(':'))
  .pipe(z.tuple([z.string(), z.string(), z.coerce.number<string>()]))
  .transform(([courseId, itemId, version]) => ({ courseId, itemId, version }));

export const reuseForm = z.object({ item: repeated.pipe(z.array(bankRef)) });

export const bankRoutes = [
  get('/bank', staff, async ({ session, query }) => {
    const search = parseForm(searchForm, query);
    const quiz = search.quiz ? await loadQuiz(session, search.quiz) : null;
    const courses = await bankCourses(session);
    const courseIds = courses.map(({ courseId }) => courseId);
    const rejections = await latelyRejected(session, PAGE_SIZE);
    const words = search.words.split(/\s+/).filter(Boolean);
    const { rows, pager } = await paged(PAGE_SIZE, search, (window) =>
      searchBank(session.institutionId, courseIds, { words, onlyIn: search.course }, window),
    );
    const data = {
      title: 'Item bank',
      tab: 'bank',
      search,
      quiz,
      courses,
      items: rows.map((item) => ({
        ...item,
        author: authorLabel(item.author),
        question: keyedView(item),
        // How evenly keys are placed is a matter for a quiz that does not shuffle them.
        concerns: failedChecks(item.checks).filter(
          ({ check }) => check !== 'unbalanced-key-positions',
        ),
        course: courses.find(({ courseId }) => courseId === item.courseId)?.title,
        inQuiz: quiz?.entries.some(({ itemId }) => itemId === item.itemId),
      })),
      pager,
      rejected: await loadVersions(session, rejections),
    };
    return { view: 'bank/bank', data };
  }),

  post('/bank/restore/:itemId', staff, async ({ session, params: { itemId } }) => {
    await deleteRejection(session, itemId);
    return { redirect: '/bank', notice: 'The question is no longer rejected.' };
  }),

  post('/quizzes/:quizId/reuse', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const added = await reuseItems(quiz, await bankItems(session, parseForm(reuseForm, body).item));
    return {
      redirect: `/quizzes/${params.quizId}`,
      notice:
        added > 0
          ? `Added ${counted(added, 'question')}, for you to approve.`
          : 'Nothing was added: the quiz already has what you chose.',
    };
  }),
];
