import type { Window } from '../store/search.js';
import { wholeNumberField } from './fields.js';

export const pageField = wholeNumberField('The page', 1, 10_000).default(1);

/** The inputs of the `pager` partial: each page by its query. */
export interface Pager {
  page: number;
  query: string;
  previous: string | false;
  next: string | false;
}

/** One page of a search. One extra row tells if more follow. */
export async function paged<Row>(
  size: number,
  { page, ...filters }: { page: number } & object,
  search: (window: Window) => Promise<Row[]>,
): Promise<{ rows: Row[]; pager: Pager }> {
  const rows = await search({ skip: (page - 1) * size, limit: size + 1 });
  const queryOf = (number: number): string =>
    new URLSearchParams({ ...filters, page: String(number) }).toString();
  const pager = {
    page,
    query: queryOf(page),
    previous: page > 1 && queryOf(page - 1),
    next: rows.length > size && queryOf(page + 1),
  };
  return { rows: rows.slice(0, size), pager };
}
