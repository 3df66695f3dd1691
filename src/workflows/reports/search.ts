import { TELLING_VARIANCE, type FindingKind } from '../../reports/findings.js';
import { ItemReviews, type ItemReview } from '../../store/item-reviews.js';
import {
  ItemReports,
  QuizReports,
  SEARCHED_FIELDS,
  type StoredItemReport,
  type StoredQuizReport,
} from '../../store/reports.js';
import { literally, openingOf, type Window } from '../../store/search.js';

// Each order has an index, so a page costs the same in any size of institution.
export const ITEM_ORDERS = {
  urgent: { label: 'Most urgent', sort: '-urgency -n id' },
  hardest: { label: 'Hardest', sort: '-b.median -id', needs: 'b.median' },
  easiest: { label: 'Easiest', sort: 'b.median id', needs: 'b.median' },
  sharpest: { label: 'Most discriminating', sort: '-a.median -id', needs: 'a.median' },
  bluntest: { label: 'Least discriminating', sort: 'a.median id', needs: 'a.median' },
} as const;

export const QUIZ_ORDERS = {
  urgent: { label: 'Most faults', sort: '-faults -students quizId' },
  newest: { label: 'Newest', sort: '-publishedAt quizId' },
  weakest: {
    label: 'Least reliable',
    sort: 'reliability.value quizId',
    needs: 'reliability.value',
  },
  strongest: {
    label: 'Most reliable',
    sort: '-reliability.value -quizId',
    needs: 'reliability.value',
  },
} as const;

interface Order {
  sort: string;
  /** Rows without this figure cannot be ranked by it. */
  needs?: string;
}

export interface ItemSearch {
  text: string;
  flag: FindingKind | 'any' | '';
  author: 'generated' | 'human' | '';
  review: ItemReview['status'] | 'open' | '';
  order: keyof typeof ITEM_ORDERS;
}

export interface QuizSearch {
  text: string;
  order: keyof typeof QUIZ_ORDERS;
}

function filterOf(
  institutionId: string,
  text: string,
  fields: string[],
  { needs }: Order,
): Record<string, unknown> {
  const pattern = literally(text);
  return {
    institutionId,
    ...(text && { $or: fields.map((field) => ({ [field]: pattern })) }),
    ...(needs && { [needs]: { $gt: -Infinity } }),
  };
}

/** `showsDiscrimination`, as a query. */
const TELLING = {
  $expr: { $gte: [{ $multiply: ['$n', '$p', { $subtract: [1, '$p'] }] }, TELLING_VARIANCE] },
};

export type ItemRow = StoredItemReport & { review: ItemReview['status'] | undefined };

export async function searchItems(
  institutionId: string,
  { text, flag, author, review, order }: ItemSearch,
  window: Window,
): Promise<ItemRow[]> {
  const reviews = await ItemReviews.find({ institutionId }, 'wordingId status').lean();
  const statusOf = new Map(reviews.map(({ wordingId, status }) => [wordingId, status]));
  const reviewed = [...statusOf.keys()].filter(
    (id) => review === 'open' || statusOf.get(id) === review,
  );
  const filter = {
    ...filterOf(institutionId, text, [...SEARCHED_FIELDS], ITEM_ORDERS[order]),
    ...(text && { words: openingOf(text) }),
    ...(flag && (flag === 'any' ? { urgency: { $gt: 0 } } : { flags: flag })),
    ...(ITEM_ORDERS[order].sort.includes('a.median') && TELLING),
    ...(author && { generated: author === 'generated' }),
    ...(review && { wordingId: review === 'open' ? { $nin: reviewed } : { $in: reviewed } }),
  };
  const rows = await ItemReports.find(filter, null, window).sort(ITEM_ORDERS[order].sort).lean();
  return rows.map((row) => ({ ...row, review: statusOf.get(row.wordingId) }));
}

export type QuizRow = Omit<StoredQuizReport, 'reportJson' | 'poolingJson' | 'draws'>;

export function searchQuizzes(
  institutionId: string,
  { text, order }: QuizSearch,
  window: Window,
): Promise<QuizRow[]> {
  const filter = filterOf(institutionId, text, ['courseTitle', 'quizTitle'], QUIZ_ORDERS[order]);
  return QuizReports.find(filter, '-reportJson -poolingJson -draws', window)
    .sort(QUIZ_ORDERS[order].sort)
    .lean();
}
