// What the bank's page shows and has ticked, as its address and its one form carry it.
import { parse } from 'node:querystring';
import { z } from 'zod';
import { LEVELS } from '../../domain/item.js';
import { KIND_NAMES } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import type { Actor } from '../../store/audit.js';
import { loadSelection } from '../../store/bank-selections.js';
import type { BankRef } from '../../store/items.js';
import { bankCourses } from '../../workflows/bank/bank.js';
import { BANK_ORDERS, listBank, type BankRow } from '../../workflows/bank/listing.js';
import { repeated, textField } from '../fields.js';
import { pageField } from '../paging.js';
import { parseForm } from '../route.js';

const name = z.string().max(40).default('');
const oneOf = <const Value extends string>(values: readonly Value[]): z.ZodType<Value | ''> =>
  z.preprocess(
    (value) => value ?? '',
    z.literal(['', ...values], 'Choose one of the values listed.'),
  );

const MOST_WORDS = 10;

export const filterForm = z.object({
  words: textField('The search', 200).refine(
    (words) => words.split(/\s+/).length <= MOST_WORDS,
    `Search for at most ${MOST_WORDS} words.`,
  ),
  /** A course's id, or "all". */
  course: name,
  objective: name,
  kind: oneOf(KIND_NAMES),
  approval: oneOf(['approved', 'draft', 'retired', 'any']),
  use: oneOf(['exam', 'practice']),
  level: oneOf(LEVELS),
  usedIn: name,
  difficulty: name,
  discrimination: name,
  flag: name,
  order: oneOf(Object.keys(BANK_ORDERS) as (keyof typeof BANK_ORDERS)[]),
});

/** `quiz` is the one that questions are being chosen for, and `ticks` names a selection. */
export const viewForm = filterForm.extend({ quiz: name, ticks: name, page: pageField });
export type BankView = z.infer<typeof viewForm>;

export const queryOf = ({ page, ...rest }: Partial<BankView>): string =>
  new URLSearchParams([
    ...Object.entries(rest).filter(([, value]) => value),
    ...(page && page > 1 ? [['page', String(page)]] : []),
  ] as [string, string][]).toString();

export const bankPath = (view: Partial<BankView>): string => `/bank?${queryOf(view)}`;

/** The view that a form or a link came from. */
export const viewIn = (input: unknown): BankView =>
  parseForm(viewForm, parse(parseForm(z.object({ view: z.string().default('') }), input).view));

/** A quiz is filled from all of a person's courses. Otherwise the bank starts as this course's. */
export const courseShown = ({ courseId }: Actor, { course, quiz }: BankView): string =>
  course || (quiz ? 'all' : courseId);

export async function rowsOf(actor: Actor, view: BankView): Promise<BankRow[]> {
  const shown = courseShown(actor, view);
  const courseIds = (await bankCourses(actor))
    .map(({ courseId }) => courseId)
    .filter((courseId) => ['all', courseId].includes(shown));
  if (courseIds.length === 0) throw new Problem('not-found', 'You do not teach that course.');
  return listBank(actor, courseIds, view);
}

export const refText = ({ courseId, itemId, version }: BankRef): string =>
  `${courseId}:${itemId}:${version}`;

const refs = repeated.pipe(
  z.array(
    z
      .string()
      .transform((text) => text.split(':'))
      .pipe(z.tuple([z.string(), z.string(), z.coerce.number<string>()]))
      .transform(([courseId, itemId, version]) => ({ courseId, itemId, version })),
  ),
);

export const reuseForm = z.object({ item: refs });

/** `shown` are the page's rows, and `item` those of them that are ticked. */
export const ticksForm = reuseForm.extend({ shown: refs });

export const distinct = (all: BankRef[]): BankRef[] => [
  ...new Map(all.map((ref) => [ref.itemId, ref])).values(),
];

/** What a posted page has ticked, with the ticks of the other pages. */
export async function ticksIn(actor: Actor, body: unknown): Promise<BankRef[]> {
  const { shown, item } = parseForm(ticksForm, body);
  const { ticks } = viewIn(body);
  const earlier = await loadSelection(actor, ticks);
  if (ticks && earlier.length === 0)
    throw new Problem('conflict', 'Ticks are kept for a day, and those on other pages have gone.');
  const isShown = ({ itemId }: BankRef): boolean => shown.some((ref) => ref.itemId === itemId);
  return distinct([...earlier.filter((ref) => !isShown(ref)), ...item]);
}
