import { z } from 'zod';
import type { Tags } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { storeSelection } from '../../store/bank-selections.js';
import type { BankRef } from '../../store/items.js';
import { loadQuiz } from '../../store/quizzes.js';
import { bankItems, reuseItems } from '../../workflows/bank/bank.js';
import {
  acceptSuggestions,
  approveRows,
  copyRows,
  ownRows,
  restoreRows,
  retireRows,
  tagRows,
  tickedRows,
  withdrawRows,
} from '../../workflows/bank/bulk.js';
import type { BankRow } from '../../workflows/bank/listing.js';
import { createQuiz } from '../../workflows/quizzes/drafts.js';
import { checkRoomFor } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { writeLikePath } from '../authoring/form.js';
import { typedValues } from '../fields.js';
import { costly } from '../limits.js';
import { tagFields } from '../questions/question-form.js';
import { get, parseForm, post, type Reply, type Route } from '../route.js';
import type { CourseSession } from '../session.js';
import { bankEditRoutes } from './edit.js';
import { sharingRoutes } from './sharing.js';
import { updateRoutes } from './updates.js';
import { bankPage } from './page.js';
import {
  bankPath,
  distinct,
  filterForm,
  queryOf,
  rowsOf,
  ticksForm,
  ticksIn,
  viewForm,
  viewIn,
} from './view.js';

export { reuseForm } from './view.js';

const questions = (count: number): string => counted(count, 'question');
const andIf = (count: number, sentence: string): string => (count > 0 ? ` ${sentence}` : '');

/** The button that was pressed. Enter in a field presses the first, which searches. */
const showForm = z.object({
  turn: z.coerce.number().int().min(1).optional(),
  tick: z.enum(['page', 'all', 'none']).optional(),
  edit: z.string().regex(/^\w+$/).optional(),
  then: z.enum(['share', 'export', 'updates', 'write']).optional(),
  clear: z.string().optional(),
});

/** Keeps the page's ticks, and goes where its button says. */
async function show(session: CourseSession, body: unknown): Promise<Reply> {
  const { turn, tick, edit, then, clear } = parseForm(showForm, body);
  const from = viewIn(body);
  const more = tick === 'all' ? await rowsOf(session, from) : parseForm(ticksForm, body).shown;
  const ticked =
    tick === 'none' ? [] : distinct([...(await ticksIn(session, body)), ...(tick ? more : [])]);
  const rows = then ? await ownRows(session, ticked) : [];
  if (then === 'write') return { redirect: writeLikePath(rows.map(({ itemId }) => itemId)) };
  const view = { ...from, ticks: await storeSelection(session, ticked) };
  const back = new URLSearchParams({ view: queryOf(view) }).toString();
  if (edit) return { redirect: `/bank/items/${edit}?${back}` };
  if (then === 'share') return { redirect: `/bank/share?${back}` };
  if (then === 'updates') return { redirect: `/bank/updates?of=${view.ticks}&${back}` };
  if (then === 'export') return { redirect: `/bank/export?ticks=${view.ticks}` };
  if (tick || turn) return { redirect: bankPath({ ...view, page: turn ?? view.page }) };
  const filter = parseForm(filterForm, clear ? { course: from.course } : body);
  return { redirect: bankPath({ ...view, ...filter, page: 1 }) };
}

/** A choice that is left empty changes nothing, and "none" takes the tag away. */
function tagsChosen(body: unknown): Partial<Tags> {
  const typed = typedValues(body);
  const chosen = tagFields.keyof().options.flatMap((name) => (typed[`set-${name}`] ? [name] : []));
  const tags = parseForm(tagFields, {
    use: 'exam',
    ...Object.fromEntries(
      chosen.map((name) => [name, typed[`set-${name}`] === 'none' ? '' : typed[`set-${name}`]]),
    ),
  });
  return Object.fromEntries(chosen.map((name) => [name, tags[name]]));
}

type Action = (
  session: CourseSession,
  rows: BankRow[],
  sent: { ticks: BankRef[]; body: unknown },
) => Promise<string>;

/** Acts on the ticked questions, and shows the same page with none ticked. */
const bulk = (name: string, act: Action, rowsFor = ownRows): Route =>
  post(`/bank/${name}`, staff, async ({ session, body }) => {
    const ticks = await ticksIn(session, body);
    const notice = await act(session, await rowsFor(session, ticks), { ticks, body });
    return { redirect: bankPath({ ...viewIn(body), ticks: '' }), notice };
  });

async function addTo(session: CourseSession, quizId: string | null, body: unknown): Promise<Reply> {
  const held = quizId === null ? null : await loadQuiz(session, quizId);
  const rows = await tickedRows(session, await ticksIn(session, body));
  checkRoomFor({ entries: [] }, rows.length);
  const items = await bankItems(session, rows);
  const quiz = held ?? (await createQuiz(session, 'New quiz'));
  const added = await reuseItems(quiz, items);
  return {
    redirect: `/quizzes/${quiz.id}`,
    notice:
      added > 0
        ? `Added ${questions(added)}, for you to approve.`
        : 'Nothing was added: the quiz already has what you chose.',
  };
}

export const bankRoutes = [
  get('/bank', staff, ({ session, query }) => bankPage(session, parseForm(viewForm, query))),

  post('/bank/show', staff, ({ session, body }) => show(session, body)),

  bulk('tag', async (session, rows, { body }) => {
    await tagRows(session, rows, tagsChosen(body));
    return `Tagged ${questions(rows.length)}.`;
  }),

  bulk('suggested', async (session, rows) => {
    const tagged = await acceptSuggestions(session, rows);
    const others = rows.length - tagged;
    return `Gave ${questions(tagged)} the suggested objective.${andIf(others, `${others} had one already, or no suggestion.`)}`;
  }),

  bulk('approve', async (session, rows, { ticks }) => {
    const { approved, edited, retired } = await approveRows(session, rows, ticks);
    return [
      `Approved ${questions(approved)}.`,
      andIf(edited, `Not approved, because edited after you ticked: ${edited}.`),
      andIf(retired, `Not approved, because retired: ${retired}.`),
    ].join('');
  }),

  bulk('withdraw', async (session, rows) => {
    const kept = await withdrawRows(session, rows);
    return `Withdrew approval from ${questions(rows.length - kept)}.${andIf(kept, `Still approved, because a quiz has approved them: ${kept}. Withdraw them there, or retire them.`)}`;
  }),

  bulk('retire', async (session, rows) => {
    await retireRows(session, rows);
    return `Retired ${questions(rows.length)}. Quizzes keep theirs. To restore any, show “Retired” under Approval.`;
  }),

  bulk('restore', async (session, rows) => {
    const kept = await restoreRows(session, rows);
    return `Restored ${questions(rows.length - kept)}.${andIf(kept, `Still retired, because credited, dropped or found faulty: ${kept}. Edit their words or key to use them again.`)}`;
  }),

  bulk(
    'copy',
    async (session, rows) => {
      const inUse = rows.filter(({ approval }) => approval !== 'retired');
      const copied = await copyRows(session, inUse);
      const others = rows.length - copied;
      return `Copied ${questions(copied)} to this course, for you to approve.${andIf(others, `Already here, or retired: ${others}.`)}`;
    },
    tickedRows,
  ),

  post('/bank/add', costly(staff), ({ session, body }) => {
    const { into } = typedValues(body);
    if (typeof into !== 'string' || into === '') throw new Problem('invalid', 'Choose a quiz.');
    return addTo(session, into === 'new' ? null : into, body);
  }),

  post('/quizzes/:quizId/reuse', staff, ({ session, params, body }) =>
    addTo(session, params.quizId, body),
  ),

  ...bankEditRoutes,
  ...updateRoutes,
  ...sharingRoutes,
];
