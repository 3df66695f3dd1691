import { z } from 'zod';
import { seesGrades } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { sameWords, keyIdentity } from '../../domain/question.js';
import { counted } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import { loadSelection } from '../../store/bank-selections.js';
import {
  applyUpdates,
  describeUpdate,
  updatesFor,
  type Outdated,
  type QuizUpdate,
} from '../../workflows/bank/updates.js';
import { staff } from '../access.js';
import { repeated } from '../fields.js';
import { packKey } from '../grades/regrade-form.js';
import { keyedView, type KeyedView } from '../questions/views.js';
import { get, parseForm, post, type PageData } from '../route.js';
import type { CourseSession } from '../session.js';
import { bankPath, queryOf, viewIn } from './view.js';

/** Of the whole page. The rest are only named. */
const MOST_COMPARED = 20;

/** `of` names a selection: the questions that were corrected. */
const placeForm = z.object({ of: z.string().max(40).default('') });

interface UpdatesPage extends PageData {
  query: string;
  back: string;
  quizzes: (Pick<QuizUpdate, 'quiz' | 'isAnswered'> & {
    seen: string;
    changes: { number: number; change: string; versions: KeyedView[] | false }[];
  })[];
  regrades: { title: string; number: number; path: string | false }[];
}

async function updatesIn(session: CourseSession, query: unknown): Promise<QuizUpdate[]> {
  const refs = await loadSelection(session, parseForm(placeForm, query).of);
  return updatesFor(
    session,
    refs.map(({ itemId }) => itemId),
  );
}

const seenAs = (update: QuizUpdate): string => derivedId(...describeUpdate(update));

const addressOf = (query: unknown): string =>
  new URLSearchParams({ ...parseForm(placeForm, query), view: queryOf(viewIn(query)) }).toString();

function changeIn({ held, latest }: Outdated): string {
  const changes = [
    !sameWords(held, latest) && 'words',
    keyIdentity(held) !== keyIdentity(latest) && 'key',
  ].filter(Boolean);
  return `new ${changes.join(' and ') || 'feedback or settings'}`;
}

export const updateRoutes = [
  get('/bank/updates', staff, async ({ session, query }) => {
    const updates = await updatesIn(session, query);
    const due = updates.filter(({ outdated }) => outdated.length > 0);
    const compared = new Set(due.flatMap(({ outdated }) => outdated).slice(0, MOST_COMPARED));
    const data: UpdatesPage = {
      title: 'Update quizzes',
      tab: 'bank',
      styles: ['bank'],
      query: addressOf(query),
      back: bankPath(viewIn(query)),
      quizzes: due.map((update) => ({
        quiz: update.quiz,
        seen: seenAs(update),
        isAnswered: update.isAnswered,
        changes: update.outdated.map((one) => ({
          number: one.number,
          change: changeIn(one),
          versions: compared.has(one) && [one.held, one.latest].map(keyedView),
        })),
      })),
      regrades: updates.flatMap(({ quiz, regrades }) =>
        regrades.map(({ number, wordingId, key }) => ({
          title: quiz.title,
          number,
          path:
            seesGrades(session.role) &&
            `/quizzes/${quiz.id}/regrade/${wordingId}?key=${packKey(key)}`,
        })),
      ),
    };
    return { view: 'bank/updates', data };
  }),

  post('/bank/updates', staff, async ({ session, query, body }) => {
    const { update: seen } = parseForm(z.object({ update: repeated }), body);
    if (seen.length === 0) throw new Problem('invalid', 'Tick at least one quiz.');
    const chosen = (await updatesIn(session, query)).filter((one) => seen.includes(seenAs(one)));
    if (chosen.length < new Set(seen).size)
      throw new Problem(
        'conflict',
        'Nothing was updated, because a question changed after you opened the page. Look again.',
      );
    await applyUpdates(session, chosen);
    const isLeft = (await updatesIn(session, query)).some(({ regrades }) => regrades.length > 0);
    return {
      redirect: isLeft ? `/bank/updates?${addressOf(query)}` : bankPath(viewIn(query)),
      notice: `Updated ${counted(chosen.length, 'quiz', 'quizzes')} for new attempts.`,
    };
  }),
];
