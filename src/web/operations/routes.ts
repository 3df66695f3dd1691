import { z } from 'zod';
import { settings } from '../../plumbing/settings.js';
import { verdictOn } from '../../store/item-reviews.js';
import { useBuiltInPretest } from '../../workflows/assembly/pretest.js';
import { operationsOf } from '../../workflows/operations/status.js';
import { reviewItem } from '../../workflows/reports/review-item.js';
import { reportViewers } from '../access.js';
import { DELIVERY } from '../grades/sheet.js';
import { refuseIfStale } from '../forms/stale.js';
import { get, parseForm, post } from '../route.js';

const reviewForm = z.object({
  status: z.enum(['faulty', 'sound', 'open']),
  back: z.string().default(''),
});

export const operationRoutes = [
  get('/admin/operations', reportViewers, async ({ session }) => {
    const operations = await operationsOf(session.institutionId);
    const data = {
      ...operations,
      title: 'Operations',
      tab: 'admin',
      section: 'operations',
      grades: operations.grades.map((row) => ({ ...row, ...DELIVERY[row.state] })),
      budget: settings().INSTITUTION_TOKEN_BUDGET,
    };
    return { view: 'operations/status', data };
  }),

  post('/admin/pretest', reportViewers, async ({ session }) => {
    await useBuiltInPretest(session.institutionId);
    return {
      redirect: '/admin/operations',
      notice: 'Courses that add the pre-test now get the built-in one.',
    };
  }),

  post('/admin/reviews/:wordingId', reportViewers, async ({ session, params, body }) => {
    const verdict = await verdictOn(session.institutionId, params.wordingId);
    refuseIfStale(body, { status: verdict }, () => `the verdict (now ${verdict ?? 'taken back'})`);
    const { status, back } = parseForm(reviewForm, body);
    await reviewItem(session, params.wordingId, status);
    return { redirect: `/admin?${new URLSearchParams(back).toString()}` };
  }),
];
