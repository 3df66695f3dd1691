// The questions that have no objective, each with its suggestion chosen, to be confirmed a page at a time.
import { z } from 'zod';
import { partsOf, stemInList } from '../../domain/question.js';
import { counted } from '../../domain/wording.js';
import { loadItems } from '../../store/items.js';
import { listBank } from '../../workflows/bank/listing.js';
import { tagUntagged, taggingOf } from '../../workflows/objectives/suggestions.js';
import { staff } from '../access.js';
import { typedValues } from '../fields.js';
import { paged, pageField } from '../paging.js';
import { get, parseForm, post, type PageData } from '../route.js';

const PAGE_SIZE = 30;
const FIELD = 'objective-';

/** `usedIn` keeps to one quiz. */
const placeForm = z.object({ usedIn: z.string().max(40).default(''), page: pageField });

interface TagPage extends PageData {
  objectives: { id: string; text: string }[];
  total: number;
  items: { itemId: string; stem: string; options: string; suggestedId: string }[];
}

export const tagRoutes = [
  get('/objectives/tag', staff, async ({ session, query }) => {
    const place = parseForm(placeForm, query);
    const [all, { objectives, suggestionFor }] = await Promise.all([
      listBank(session, [session.courseId], { objective: 'none', usedIn: place.usedIn }),
      taggingOf(session),
    ]);
    const { rows, pager } = await paged(PAGE_SIZE, place, ({ skip, limit }) =>
      loadItems(session, all.slice(skip, skip + limit)),
    );
    const data: TagPage = {
      title: 'Tag questions',
      tab: 'objectives',
      styles: ['bank'],
      objectives,
      total: all.length,
      items: rows.map((item) => ({
        itemId: item.itemId,
        stem: stemInList(item),
        options: partsOf(item)
          .flatMap(({ text }) => text || [])
          .join(' · '),
        source: item.source,
        suggestedId: suggestionFor(item)?.id ?? '',
      })),
      place,
      pager,
    };
    return { view: 'objectives/tag', data };
  }),

  post('/objectives/tag', staff, async ({ session, query, body }) => {
    const { usedIn, page } = parseForm(placeForm, query);
    const choices = Object.entries(typedValues(body)).flatMap(([name, value]) =>
      name.startsWith(FIELD) && value
        ? { itemId: name.slice(FIELD.length), objectiveId: String(value) }
        : [],
    );
    const tagged = await tagUntagged(session, choices);
    const others = choices.length - tagged;
    return {
      redirect: `/objectives/tag?${new URLSearchParams({ usedIn, page: String(page) }).toString()}`,
      notice: `Tagged ${counted(tagged, 'question')}.${others > 0 ? ` ${others} did not change: somebody had tagged them, or removed their objective, after you opened the page.` : ''}`,
    };
  }),
];
