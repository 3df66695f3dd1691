import { z } from 'zod';
import { searchSummaries, type SummaryRow } from '../../store/outcomes.js';
import { reportViewers } from '../access.js';
import { textField } from '../fields.js';
import { costly } from '../limits.js';
import { paged, pageField, type Pager } from '../paging.js';
import { get, parseForm, type PageData } from '../route.js';
import { outcomesCsv } from './spreadsheet.js';
import { shareMet, termInWords, type ShareMet } from './words.js';

const PAGE_SIZE = 30;
const MOST_EXPORTED = 100_000;

const adminQuery = z.object({ text: textField('The search', 200), page: pageField });

interface AdminOutcomesPage extends PageData {
  search: z.infer<typeof adminQuery>;
  objectives: {
    objective: string;
    standard: number;
    /** Of several classes together. */
    total: ShareMet | null;
    classes: (SummaryRow & { term: string; result: ShareMet | null })[];
  }[];
  pager: Pager;
}

export const adminOutcomesRoutes = [
  get('/admin/outcomes', reportViewers, async ({ session, query }) => {
    const search = parseForm(adminQuery, query);
    const { rows, pager } = await paged(PAGE_SIZE, search, (window) =>
      searchSummaries(session.institutionId, search.text, window),
    );
    const data: AdminOutcomesPage = {
      ...{ title: 'All courses', tab: 'admin', section: 'outcomes', search, pager },
      styles: ['report', 'outcomes'],
      objectives: rows.map((classes) => ({
        objective: classes[0]!.objective,
        standard: classes[0]!.standard,
        total: classes.length > 1 ? shareMet(classes) : null,
        classes: classes.map((row) => ({
          ...row,
          term: termInWords(row),
          result: shareMet([row]),
        })),
      })),
    };
    return { view: 'outcomes/admin', data };
  }),

  get('/admin/outcomes.csv', costly(reportViewers), async ({ session, query }) => {
    const { text } = parseForm(adminQuery, query);
    const window = { skip: 0, limit: MOST_EXPORTED };
    const rows = await searchSummaries(session.institutionId, text, window);
    return { download: 'outcomes.csv', content: outcomesCsv(rows.flat()) };
  }),
];
