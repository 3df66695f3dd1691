import { z } from 'zod';
import { describeImages } from '../../domain/images.js';
import { toCsv } from '../../formats/csv.js';
import { describeScales } from '../../reports/comparison-wording.js';
import { showsDiscrimination, type FindingKind } from '../../reports/findings.js';
import { FLAGS, type FlagLabel } from '../../reports/flags.js';
import { decimal, decimalOrDash, interval } from '../../reports/wording.js';
import { verdictOn } from '../../store/item-reviews.js';
import type { StoredItemReport } from '../../store/reports.js';
import { loadReport, loadSummary } from '../../workflows/reports/load.js';
import { sittingsOf, type Sitting } from '../../workflows/reports/review-item.js';
import {
  ITEM_ORDERS,
  QUIZ_ORDERS,
  searchItems,
  searchQuizzes,
  type ItemRow,
} from '../../workflows/reports/search.js';
import { reportViewers } from '../access.js';
import { textField } from '../fields.js';
import { costly } from '../limits.js';
import { paged, pageField } from '../paging.js';
import { keyedView, type KeyedView } from '../questions/views.js';
import { get, parseForm, type Reply, type PageData } from '../route.js';
import { comparisonView } from './comparison-view.js';
import { itemView, type ItemView } from './item-view.js';

const PAGE_SIZE = 50;
const MOST_EXPORTED = 100_000;

const keysOf = <Key extends string>(choices: Record<Key, unknown>): Key[] =>
  Object.keys(choices) as Key[];

const common = { text: textField('The search', 200), page: pageField };

const itemQuery = z.object({
  ...common,
  flag: z.enum(['', 'any', ...keysOf(FLAGS)]).default(''),
  author: z.enum(['', 'generated', 'human']).default(''),
  review: z.enum(['', 'open', 'faulty', 'sound']).default(''),
  order: z.enum(keysOf(ITEM_ORDERS)).default('urgent'),
});

const quizQuery = z.object({ ...common, order: z.enum(keysOf(QUIZ_ORDERS)).default('urgent') });

type Summary = NonNullable<Awaited<ReturnType<typeof loadSummary>>>;

interface AdminHead extends PageData {
  section: string;
  summary: Omit<Summary, 'scales'> & { reliability: string; scales: string | false };
}

async function adminPage(
  institutionId: string,
  section: string,
  page: (head: AdminHead) => Promise<Reply>,
): Promise<Reply> {
  const summary = await loadSummary(institutionId);
  const frame = { title: 'All courses', tab: 'admin', styles: ['report'], section };
  if (!summary?.quizzes) return { view: 'reports/admin-empty', data: frame };
  const reliability = decimalOrDash(summary.medianReliability);
  const scales = summary.courses > 1 && describeScales(summary.scales, 'courses');
  return page({ ...frame, summary: { ...summary, reliability, scales } });
}

export interface ItemRowView extends Omit<
  StoredItemReport & Partial<ItemRow>,
  'a' | 'b' | 'flags'
> {
  reviewable: ItemRow['review'] | boolean;
  a?: { value: string; interval?: string } | null;
  b?: { value: string; interval: string } | null;
  flags: FlagLabel[];
}

export function itemRow(row: StoredItemReport & Partial<ItemRow>): ItemRowView {
  const [a, b] = [row.a, row.b].map(
    (it) => it && { value: decimal(it.median), interval: interval(it) },
  );
  return {
    ...row,
    reviewable: row.review ?? row.flags.length > 0,
    a: a && !showsDiscrimination(row) ? { value: 'cannot tell' } : a,
    b,
    flags: row.flags.map((kind) => FLAGS[kind as FindingKind]),
  };
}

type SittingView = Sitting['row'] & {
  question: KeyedView;
  readAt?: Date;
  answers?: ItemView & { anchor: string };
};

async function sittingView({ row, quiz, item }: Sitting): Promise<SittingView> {
  const report = await loadReport(quiz);
  const reported = report?.items.find((one) => one.item === row.wordingId);
  return {
    ...row,
    question: keyedView(item),
    readAt: report?.readAt,
    answers: reported && { ...itemView(reported), faulty: true, stem: '', anchor: row.id },
  };
}

const backQuery = z.object({ back: z.string().default('') });

export const adminRoutes = [
  get('/admin/reviews/:wordingId', reportViewers, async ({ session, params, query }) => {
    const [{ institutionId }, { wordingId }] = [session, params];
    const data = {
      title: 'Judge a question',
      tab: 'admin',
      styles: ['report'],
      wordingId,
      back: new URLSearchParams(parseForm(backQuery, query).back).toString(),
      verdict: { status: await verdictOn(institutionId, wordingId) },
      sittings: await Promise.all((await sittingsOf(institutionId, wordingId)).map(sittingView)),
    };
    return { view: 'reports/admin-review', data };
  }),

  get('/admin', reportViewers, ({ session: { institutionId }, query }) =>
    adminPage(institutionId, 'questions', async (head) => {
      const search = parseForm(itemQuery, query);
      const { rows, pager } = await paged(PAGE_SIZE, search, (window) =>
        searchItems(institutionId, search, window),
      );
      const back = new URLSearchParams({ back: pager.query }).toString();
      const choices = { orders: ITEM_ORDERS, flags: FLAGS };
      const data = { ...head, ...choices, search, rows: rows.map(itemRow), pager, back };
      return { view: 'reports/admin-questions', data };
    }),
  ),

  get('/admin/questions.csv', costly(reportViewers), async ({ session, query }) => {
    const rows = await searchItems(session.institutionId, parseForm(itemQuery, query), {
      skip: 0,
      limit: MOST_EXPORTED,
    });
    const headings = [
      'course',
      'quiz',
      'question',
      'stem',
      'concept',
      'author',
      'n',
      'p',
      'a',
      'a_low',
      'a_high',
      'b',
      'b_low',
      'b_high',
      'flags',
    ];
    const cells = rows.map(
      ({ courseTitle, quizTitle, name, stem, concept, generated, n, p, a, b, flags }) => [
        ...[courseTitle, quizTitle, name, describeImages(stem), concept],
        ...[generated ? 'generated' : 'human', n, p],
        ...[a, b].flatMap((it) => (it ? [it.median, it.low, it.high] : [null, null, null])),
        flags.join(' '),
      ],
    );
    return { download: 'questions.csv', content: toCsv([headings, ...cells]) };
  }),

  get('/admin/quizzes', reportViewers, ({ session: { institutionId }, query }) =>
    adminPage(institutionId, 'quizzes', async (head) => {
      const search = parseForm(quizQuery, query);
      const { rows, pager } = await paged(PAGE_SIZE, search, (window) =>
        searchQuizzes(institutionId, search, window),
      );
      const shown = rows.map(({ reliability, ...row }) => ({
        ...row,
        reliability: reliability && {
          value: decimal(reliability.value),
          interval: interval(reliability),
        },
      }));
      const data = { ...head, search, rows: shown, pager, orders: QUIZ_ORDERS };
      return { view: 'reports/admin-quizzes', data };
    }),
  ),

  get('/admin/comparison', reportViewers, ({ session }) =>
    adminPage(session.institutionId, 'comparison', async (head) => ({
      view: 'reports/admin-comparison',
      data: { ...head, comparison: await comparisonView(head.summary.comparison) },
    })),
  ),
];
