import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { loadSelection } from '../../store/bank-selections.js';
import { loadRows } from '../../workflows/bank/bank.js';
import { ownRows } from '../../workflows/bank/bulk.js';
import { figuresOf } from '../../workflows/bank/figures.js';
import {
  acceptShare,
  endShare,
  findCourses,
  MOST_COURSES_FOUND,
  offer,
  offeredTo,
  sharesOf,
  type KnownCourse,
  type ShareSummary,
} from '../../workflows/bank/sharing.js';
import { staff } from '../access.js';
import { textField } from '../fields.js';
import { costly } from '../limits.js';
import { paged, pageField, type Pager } from '../paging.js';
import { get, parseForm, post, type PageData } from '../route.js';
import { PAGE_SIZE, questionView, type BankQuestion } from './page.js';
import { bankPath, queryOf, viewIn } from './view.js';

const findForm = z.object({ title: textField('The title', 100) });
const offerForm = z.object({ to: z.string('Choose a course.') });
const shareForm = z.object({ share: z.string().max(40).default('') });

interface SharePage extends PageData {
  view: string;
  back: string;
  count: number;
  sought: string;
  mayBeMore: boolean;
  courses: (KnownCourse & { opened: string })[];
}

interface OffersPage extends PageData {
  open?: ShareSummary & { count: number };
  incoming: ShareSummary[];
  outgoing: ShareSummary[];
  /** The questions of the offer that is open. */
  items: BankQuestion[];
  pager: Pager;
}

export const sharingRoutes = [
  get('/bank/share', staff, async ({ session, query }) => {
    const view = viewIn(query);
    const { title: sought } = parseForm(findForm, query);
    const courses = sought ? await findCourses(session, sought.split(/\s+/)) : [];
    const data: SharePage = {
      title: 'Share with a colleague',
      tab: 'bank',
      view: queryOf(view),
      back: bankPath(view),
      count: (await loadSelection(session, view.ticks)).length,
      sought,
      courses: courses.map((one) => ({ ...one, opened: one.openedOn.toISOString().slice(0, 10) })),
      mayBeMore: courses.length === MOST_COURSES_FOUND,
    };
    return { view: 'bank/share', data };
  }),

  post('/bank/share', costly(staff), async ({ session, body }) => {
    const view = viewIn(body);
    const rows = await ownRows(session, await loadSelection(session, view.ticks));
    const { title, offered } = await offer(session, parseForm(offerForm, body).to, rows);
    return {
      redirect: bankPath({ ...view, ticks: '' }),
      notice: `Offered ${counted(offered, 'question')} to ${title}${offered < rows.length ? ', leaving out the retired' : ''}. Tell your colleague to open that course's item bank.`,
    };
  }),

  get('/bank/offers', staff, async ({ session, query }) => {
    const place = parseForm(shareForm.extend({ page: pageField }), query);
    const shares = await sharesOf(session);
    const incoming = shares.filter(({ isIncoming }) => isIncoming);
    const open = incoming.find(({ id }) => id === place.share) ?? incoming[0];
    const refs = open ? await offeredTo(session, open.id) : [];
    const { rows, pager } = await paged(PAGE_SIZE, place, ({ skip, limit }) =>
      loadRows(session, refs.slice(skip, skip + limit)),
    );
    const figures = await figuresOf(session.institutionId, rows);
    const data: OffersPage = {
      title: 'Shared questions',
      tab: 'bank',
      styles: ['bank'],
      open: open && { ...open, count: refs.length },
      incoming: incoming.filter((share) => share !== open),
      outgoing: shares.filter(({ isIncoming }) => !isIncoming),
      items: rows.map((item) => questionView(item, figures.get(item.wordingId))),
      pager,
    };
    return { view: 'bank/offers', data };
  }),

  post('/bank/offers/accept', costly(staff), async ({ session, body }) => {
    const { added, held } = await acceptShare(session, parseForm(shareForm, body).share);
    return {
      redirect: bankPath({ approval: 'draft' }),
      notice: `Added ${counted(added, 'question')}, for you to approve.${held > 0 ? ` This course had ${held} already, and keeps its own.` : ''}`,
    };
  }),

  post('/bank/offers/remove', staff, async ({ session, body }) => {
    if (!(await endShare(session, parseForm(shareForm, body).share)))
      throw new Problem('conflict', 'This offer had already been answered or withdrawn.');
    return { redirect: '/bank/offers', notice: 'The offer no longer stands.' };
  }),
];
