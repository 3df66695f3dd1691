// The questions that have no objective, each with its suggestion chosen, to be confirmed a page at a time.
import { z } from 'zod';
import type { Citation } from '../../domain/passage.js';
import { partsOf, stemInList } from '../../domain/question.js';
import { counted } from '../../domain/wording.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { loadItems } from '../../store/items.js';
import { cancelWriting, requestTagging } from '../../workflows/authoring/request-writing.js';
import { listBank } from '../../workflows/bank/listing.js';
import { MOST_ASKED, taggingJobScope } from '../../workflows/objectives/model-suggestions.js';
import { tagUntagged, taggingOf } from '../../workflows/objectives/suggestions.js';
import { staff } from '../access.js';
import { typedValues } from '../fields.js';
import { costly } from '../limits.js';
import { paged, pageField, type Pager } from '../paging.js';
import { get, parseForm, post, type PageData } from '../route.js';
import { modelJobIn, type ModelJob } from './job.js';

const PAGE_SIZE = 30;
const FIELD = 'objective-';

/** `usedIn` keeps to one quiz. */
const placeForm = z.object({ usedIn: z.string().max(40).default(''), page: pageField });

interface TagPage extends PageData {
  objectives: { id: string; text: string }[];
  total: number;
  job: ModelJob;
  /** How many the model would be sent. */
  unread: number;
  items: {
    itemId: string;
    stem: string;
    options: string;
    source: Citation | null;
    isReadByModel: boolean;
    suggestedId: string;
  }[];
  place: z.infer<typeof placeForm>;
  pager: Pager;
}

export const tagRoutes = [
  get('/objectives/tag', staff, async ({ session, query }) => {
    const place = parseForm(placeForm, query);
    const job = await modelJobIn(taggingJobScope(session));
    const [all, { objectives, suggestionFor, isReadByModel }] = await Promise.all([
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
      scripts: ['refresh'],
      job,
      unread: modelSettings()
        ? Math.min(MOST_ASKED, all.filter((row) => !isReadByModel(row)).length)
        : 0,
      objectives,
      total: all.length,
      items: rows.map((item) => ({
        itemId: item.itemId,
        stem: stemInList(item),
        options: partsOf(item)
          .flatMap(({ text }) => text || [])
          .join(' · '),
        source: item.source,
        isReadByModel: isReadByModel(item),
        suggestedId: suggestionFor(item)?.id ?? '',
      })),
      place,
      pager,
    };
    return { view: 'objectives/tag', data };
  }),

  post('/objectives/tag/model', costly(staff), async ({ session, query }) => {
    const { usedIn } = parseForm(placeForm, query);
    const [all, { isReadByModel }] = await Promise.all([
      listBank(session, [session.courseId], { objective: 'none', usedIn }),
      taggingOf(session),
    ]);
    const unread = all.filter((row) => !isReadByModel(row)).slice(0, MOST_ASKED);
    if (unread.length > 0)
      await requestTagging(
        session,
        unread.map(({ itemId }) => itemId),
      );
    return { redirect: `/objectives/tag?${new URLSearchParams({ usedIn }).toString()}` };
  }),

  post('/objectives/tag/cancel', staff, async ({ session }) => {
    await cancelWriting(taggingJobScope(session));
    return { redirect: '/objectives/tag' };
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
