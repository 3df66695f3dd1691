import type { Window } from '../store/search.js';
import { wholeNumberField } from './fields.js';

export const pageField = wholeNumberField('The page', 1, 10_000).default(1);

/** One page of a search, with the inputs of the `pager` partial. One extra row tells if more follow. */
export async function paged<Row>(
  size: number,
  { page, ...filters }: { page: number } & object,
  search: (window: Window) => Promise<Row[]>,
): Promise<{ rows: Row[]; pager: { query: string } }> {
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
