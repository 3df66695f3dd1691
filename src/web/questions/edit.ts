import { z } from 'zod';
import { asChoice } from '../../domain/choice-question.js';
import { groupBy } from '../../domain/grouping.js';
import { seesGrades } from '../../domain/launch.js';
import { partsOf } from '../../domain/question.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { loadVersions } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { describeRule } from '../../workflows/grades/regrade.js';
import { taggingOf } from '../../workflows/objectives/suggestions.js';
import { editItem, writeOwnItem, type EditOutcome } from '../../workflows/questions/edit.js';
import { loadEntry, questionNumber, type Entry } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { textField } from '../fields.js';
import { packKey } from '../grades/regrade-form.js';
import { placeInReview } from '../quizzes/place.js';
import { get, parseForm, post, type Reply } from '../route.js';
import type { CourseSession } from '../session.js';
import { blankForm, itemPage, storedForm, submitted, type Editing } from './editor.js';
import { one } from './forms/form.js';

async function editingOf(
  scope: InCourse,
  quizId: string,
  itemId?: string,
): Promise<Editing & { quiz: StoredQuiz; entry: Entry | null }> {
  const quiz = await loadQuiz(scope, quizId);
  const entry = itemId === undefined ? null : await loadEntry(quiz, itemId);
  const all = (await loadVersions(quiz, quiz.entries)).flatMap(({ stimulus }, at) =>
    stimulus ? { ...stimulus, number: at + 1 } : [],
  );
  const byId = groupBy(all, ({ id }) => id);
  const ownId = entry?.item.stimulus?.id ?? '';
  const before = entry && corrected(entry.item, quiz.regrades);
  const rule = entry && ruleFor(entry.item, quiz.regrades);
  const choice = before?.source && asChoice(before);
  return {
    scope,
    quiz,
    entry,
    before,
    stimuli: [...byId.values()].map(([first]) => first).filter(({ id }) => id !== ownId),
    sharing: (byId.get(ownId)?.length ?? 1) - 1,
    tagging: await taggingOf(scope),
    page: {
      title: entry ? `Edit question ${questionNumber(quiz, entry.itemId)}` : 'Write a question',
      tab: 'quizzes',
      path: `/quizzes/${quiz.id}/items/${entry?.itemId ?? 'new'}`,
      query: '',
      back: {
        path: entry ? placeInReview(quiz, entry.itemId) : `/quizzes/${quiz.id}`,
        label: quiz.title,
      },
      quiz,
      // A key goes into the new wording. Crediting or dropping cannot.
      endedRule: rule && rule.kind !== 'rekey' && describeRule(rule, entry.item),
      replaceable: choice ? partsOf(before).map(({ id }, at) => at !== choice.answer && id) : [],
    },
  };
}

function afterEdit(
  session: CourseSession,
  quiz: StoredQuiz,
  { itemId }: Entry,
  outcome: EditOutcome,
): Reply {
  const review = `/quizzes/${quiz.id}`;
  const { regrade, earlierWordingAnswered } = outcome;
  if (regrade === null) {
    if (!earlierWordingAnswered) return { redirect: placeInReview(quiz, itemId) };
    return {
      redirect: review,
      notice:
        'Saved for new attempts. Earlier attempts keep the wording and key they had. A teacher can regrade those under Grades.',
    };
  }
  const state = regrade.isEarlierWording
    ? 'Saved for new attempts. Students who had an earlier wording are still marked by the old key'
    : 'Your edits are saved, except the key. Students have answered, so they are still marked by the old key';
  if (!seesGrades(session.role))
    return { redirect: review, notice: `${state}. A teacher can regrade them.` };
  return {
    redirect: `${review}/regrade/${regrade.wordingId}?key=${packKey(regrade.key)}`,
    notice: `${state} until you apply this regrade.`,
  };
}

const wantedTags = z.object({
  objective: textField('The objective', 40),
  level: textField('The level', 40),
});

export const editRoutes = [
  // A blueprint links here with the tags of a question that it lacks.
  get('/quizzes/:quizId/items/new', staff, async ({ session, params, query }) => {
    const editing = await editingOf(session, params.quizId);
    const { objective, level } = parseForm(wantedTags, query);
    if (objective || level) editing.page.query = String(new URLSearchParams({ objective, level }));
    return itemPage(editing, { ...blankForm(query), objectiveId: [objective], level: [level] });
  }),

  post('/quizzes/:quizId/items/new', staff, async ({ session, params, raw }) => {
    const editing = await editingOf(session, params.quizId);
    return submitted(editing, raw, async (typed) => ({
      redirect: placeInReview(editing.quiz, await writeOwnItem(session, editing.quiz, typed)),
    }));
  }),

  get('/quizzes/:quizId/items/:itemId', staff, async ({ session, params }) => {
    const editing = await editingOf(session, params.quizId, params.itemId);
    return itemPage(editing, storedForm(editing, editing.before!, editing.entry!.points));
  }),

  post('/quizzes/:quizId/items/:itemId', staff, async ({ session, params, raw }) => {
    const editing = await editingOf(session, params.quizId, params.itemId);
    const [quiz, entry] = [editing.quiz, editing.entry!];
    return submitted(editing, raw, async (typed, form) =>
      afterEdit(
        session,
        quiz,
        entry,
        await editItem(session, quiz, entry, Number(one(form, 'version')), typed),
      ),
    );
  }),
];
