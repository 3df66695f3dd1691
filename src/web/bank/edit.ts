import { storeSelection } from '../../store/bank-selections.js';
import { editInBank, loadLatest, sharingStimulus, writeInBank } from '../../workflows/bank/edit.js';
import { updatesFor } from '../../workflows/bank/updates.js';
import { taggingOf } from '../../workflows/objectives/suggestions.js';
import { staff } from '../access.js';
import { blankForm, itemPage, storedForm, submitted, type Editing } from '../questions/editor.js';
import { one } from '../questions/forms/form.js';
import { get, post } from '../route.js';
import type { CourseSession } from '../session.js';
import { bankPath, queryOf, viewIn } from './view.js';

/** The editor returns to the page of the bank that it came from, with its filters and ticks. */
async function editingOf(
  session: CourseSession,
  query: unknown,
  itemId?: string,
): Promise<Editing> {
  const view = viewIn(query);
  const before = itemId === undefined ? null : await loadLatest(session, itemId);
  return {
    scope: session,
    before,
    stimuli: [],
    sharing: before ? (await sharingStimulus(before)).length : 0,
    tagging: await taggingOf(session),
    page: {
      title: before ? 'Edit a question' : 'Write a question',
      tab: 'bank',
      path: `/bank/items/${itemId ?? 'new'}`,
      query: new URLSearchParams({ view: queryOf(view) }).toString(),
      back: { path: bankPath(view) + (before ? `#item-${itemId}` : ''), label: 'Item bank' },
    },
  };
}

export const bankEditRoutes = [
  get('/bank/items/new', staff, async ({ session, query }) => {
    const { objective, level, use } = viewIn(query);
    const tags = { objectiveId: [objective], level: [level], use: [use] };
    return itemPage(await editingOf(session, query), { ...blankForm(query), ...tags });
  }),

  post('/bank/items/new', staff, async ({ session, query, raw }) =>
    submitted(await editingOf(session, query), raw, async (typed) => {
      await writeInBank(session, typed);
      const redirect = bankPath({ ...viewIn(query), page: 1 });
      return { redirect, notice: 'The question is in the item bank, approved.' };
    }),
  ),

  get('/bank/items/:itemId', staff, async ({ session, params, query }) => {
    const editing = await editingOf(session, query, params.itemId);
    return itemPage(editing, storedForm(editing, editing.before!));
  }),

  post('/bank/items/:itemId', staff, async ({ session, params, query, raw }) => {
    const editing = await editingOf(session, query, params.itemId);
    return submitted(editing, raw, async (typed, form) => {
      const revised = await editInBank(editing.before!, Number(one(form, 'version')), typed);
      const itemIds = revised.map(({ itemId }) => itemId);
      if ((await updatesFor(session, itemIds)).length === 0)
        return { redirect: editing.page.back.path };
      const of = await storeSelection(
        session,
        revised.map((item) => ({ ...item, courseId: session.courseId })),
      );
      return {
        redirect: `/bank/updates?of=${of}&${editing.page.query}`,
        notice: 'Saved in the item bank.',
      };
    });
  }),
];
