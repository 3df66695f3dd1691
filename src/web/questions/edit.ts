import type { Request } from 'express';
import { z } from 'zod';
import { asChoice } from '../../domain/choice-question.js';
import { groupBy } from '../../domain/grouping.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { KIND_NAMES, kindOf, KINDS } from '../../domain/kinds/index.js';
import { seesGrades } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { partsOf, sampleLayout, type Stimulus } from '../../domain/question.js';
import { seededRandom } from '../../domain/random.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import { loadVersions, type StoredItem } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { describeRule } from '../../workflows/grades/regrade.js';
import { faultInQuestion } from '../../workflows/questions/checks.js';
import {
  editItem,
  writeOwnItem,
  type EditOutcome,
  type TypedItem,
} from '../../workflows/questions/edit.js';
import { loadEntry, questionNumber, type Entry } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { packKey } from '../grades/regrade-form.js';
import { get, orShowAgain, parseForm, post, type Reply, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { attachImage, imageFields } from './attach-image.js';
import { isTicked, one, type Form } from './forms/form.js';
import { formOf, STARTERS } from './forms/index.js';
import { formFor, formIn, kindIn, questionIn, valuesOf } from './question-form.js';
import { textMode } from './typed-text.js';
import { keyedView, rightAnswerInWords } from './views.js';

const SAMPLE_DRAWS = 5;

interface Editing {
  quiz: StoredQuiz;
  entry: Entry | null;
  /** The question as it is marked now. Null for a new one. */
  before: StoredItem | null;
  /** The scenarios that it could share, each with the first question that has it. */
  stimuli: (Stimulus & { number: number })[];
  /** How many other questions show its own scenario. */
  sharing: number;
}

async function editingOf(scope: InCourse, quizId: string, itemId?: string): Promise<Editing> {
  const quiz = await loadQuiz(scope, quizId);
  const entry = itemId === undefined ? null : await loadEntry(quiz, itemId);
  const all = (await loadVersions(quiz, quiz.entries)).flatMap(({ stimulus }, at) =>
    stimulus ? { ...stimulus, number: at + 1 } : [],
  );
  const byId = groupBy(all, ({ id }) => id);
  const ownId = entry?.item.stimulus?.id ?? '';
  return {
    quiz,
    entry,
    before: entry && corrected(entry.item, quiz.regrades),
    stimuli: [...byId.values()].map(([first]) => first).filter(({ id }) => id !== ownId),
    sharing: (byId.get(ownId)?.length ?? 1) - 1,
  };
}

/** The question as students would get it, or what keeps it from being saved. */
function previewOf({ before, stimuli }: Editing, form: Form): object | null {
  if (one(form, 'stem') === '') return null;
  try {
    const { question } = questionIn(form, before, stimuli);
    const fault = faultInQuestion(question);
    if (fault) return { fault, stem: question.stem };
    const random = seededRandom(2);
    const layouts = Array.from({ length: SAMPLE_DRAWS }, () =>
      kindOf(question).deal(question, random, false),
    );
    const draws = layouts.flatMap((layout) =>
      layout.values
        ? { stem: withValues(question.stem, layout), answer: rightAnswerInWords(question, layout) }
        : [],
    );
    return {
      question: keyedView(question),
      explanation: withValues(question.feedback.explanation, sampleLayout(question)),
      draws,
    };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return {
      fault: error.message,
      stem: textMode(isTicked(form, 'markdown'), []).stored(
        one(form, 'stem').slice(0, MAX_TEXT_LENGTH),
      ),
    };
  }
}

function itemPage(editing: Editing, form: Form): View {
  const { quiz, entry, before, stimuli, sharing } = editing;
  const kind = before?.kind ?? kindIn(form);
  const rule = entry && ruleFor(entry.item, quiz.regrades);
  const choice = before?.source && asChoice(before);
  return {
    view: 'questions/edit',
    data: {
      title: entry ? `Edit question ${questionNumber(quiz, entry.itemId)}` : 'Write a question',
      tab: 'quizzes',
      scripts: ['upload', 'editor'],
      styles: ['editor'],
      quiz,
      item: before,
      kindLabel: KINDS[kind].label,
      starters:
        !entry &&
        Object.entries(STARTERS).map(([name, { label }]) => ({
          name,
          label,
          current: name === (form.starter?.[0] ?? kind),
        })),
      stimuli,
      sharing,
      // A key goes into the new wording. Crediting or dropping cannot.
      endedRule: rule && rule.kind !== 'rekey' && describeRule(rule, entry.item),
      values: valuesOf(form, kind),
      ...imageFields(form, kind),
      shown: previewOf(editing, form),
      replaceable: choice ? partsOf(before).map(({ id }, at) => at !== choice.answer && id) : [],
    },
  };
}

/** Takes in the form's image, if any, and then saves, unless the button says to go on editing. */
function submitted(
  editing: Editing,
  request: Request,
  save: (typed: TypedItem, form: Form) => Promise<Reply>,
): Promise<Reply> {
  const page = (): View => itemPage(editing, formIn(request.body));
  return orShowAgain(async () => {
    await attachImage(editing.quiz, request);
    const form = formIn(request.body);
    if ('stay' in form || 'more' in form) return page();
    return save(questionIn(form, editing.before, editing.stimuli), form);
  }, page);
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
    if (!earlierWordingAnswered) return { redirect: `${review}#item-${itemId}` };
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

const starterForm = z.object({
  kind: z.enum(Object.keys(STARTERS), 'Choose a kind of question.').default(KIND_NAMES[0]!),
});

export const editRoutes = [
  get('/quizzes/:quizId/items/new', staff, async ({ session, params, query }) => {
    const starter = parseForm(starterForm, query).kind;
    const { kind, form } = STARTERS[starter]!;
    const blank = {
      ...formOf(kind).blank,
      ...form,
      kind: [kind],
      starter: [starter],
      points: ['1'],
    };
    return itemPage(await editingOf(session, params.quizId), blank);
  }),

  post('/quizzes/:quizId/items/new', staff, async ({ session, params, raw }) => {
    const editing = await editingOf(session, params.quizId);
    return submitted(editing, raw, async (typed) => ({
      redirect: `/quizzes/${editing.quiz.id}#item-${await writeOwnItem(session, editing.quiz, typed)}`,
    }));
  }),

  get('/quizzes/:quizId/items/:itemId', staff, async ({ session, params }) => {
    const editing = await editingOf(session, params.quizId, params.itemId);
    return itemPage(editing, formFor(editing.before!, editing.entry!.points));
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
