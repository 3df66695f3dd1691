// The page that writes or edits one question, in a quiz or in the bank.
import type { Request } from 'express';
import { z } from 'zod';
import { withValues } from '../../domain/kinds/calculated.js';
import { KIND_NAMES, kindOf, KINDS } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { type Stimulus } from '../../domain/question.js';
import { seededRandom } from '../../domain/random.js';
import { MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import type { StoredItem } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import type { Tagging } from '../../workflows/objectives/suggestions.js';
import { faultInQuestion } from '../../workflows/questions/checks.js';
import type { TypedItem } from '../../workflows/questions/edit.js';
import { orShowAgain, parseForm, type PageData, type Reply, type View } from '../route.js';
import { attachImage, imageFields } from './attach-image.js';
import { isTicked, one, type Form } from './forms/form.js';
import { formOf, STARTERS } from './forms/index.js';
import {
  formFor,
  formIn,
  kindIn,
  LEVEL_NAMES,
  questionIn,
  USE_NAMES,
  valuesOf,
} from './question-form.js';
import { textMode } from './typed-text.js';
import { keyedView, rightAnswerInWords, type KeyedView } from './views.js';

const SAMPLE_DRAWS = 5;

export interface Editing {
  scope: InCourse;
  /** The question as it is marked now. Null for a new one. */
  before: StoredItem | null;
  /** The scenarios that it could share, each with the first question that has it. */
  stimuli: (Stimulus & { number: number })[];
  /** How many other questions show its own scenario. */
  sharing: number;
  tagging: Tagging;
  /** What the place of the question adds. Paths are below the session's base. */
  page: PageData & {
    path: string;
    query: string;
    back: { path: string; label: string };
    quiz?: StoredQuiz;
    endedRule?: string | false | null;
    replaceable?: (string | false)[];
  };
}

type Preview =
  | { question: KeyedView; draws: { stem: string; answer: string }[] }
  | { fault: string; stem: string };

/** The question as students would get it, or what keeps it from being saved. */
function previewOf({ before, stimuli }: Editing, form: Form): Preview | null {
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
    return { question: keyedView(question), draws };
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

export function itemPage(editing: Editing, form: Form): View {
  const { before, stimuli, sharing, tagging, page } = editing;
  const kind = before?.kind ?? kindIn(form);
  return {
    view: 'questions/edit',
    data: {
      ...page,
      scripts: ['upload', 'editor'],
      styles: ['editor'],
      item: before,
      kindLabel: KINDS[kind].label,
      starters:
        !before &&
        Object.entries(STARTERS).map(([name, { label }]) => ({
          name,
          label,
          current: name === (form.starter?.[0] ?? kind),
        })),
      stimuli,
      sharing,
      objectives: tagging.objectives,
      suggested: before && tagging.suggestionFor(before),
      levels: LEVEL_NAMES,
      uses: USE_NAMES,
      values: valuesOf(form, kind),
      ...imageFields(form, kind),
      shown: previewOf(editing, form),
    },
  };
}

const starterForm = z.object({
  kind: z.enum(Object.keys(STARTERS), 'Choose a kind of question.').default(KIND_NAMES[0]!),
});

export function blankForm(query: unknown): Form {
  const starter = parseForm(starterForm, query).kind;
  const { kind, form } = STARTERS[starter]!;
  return { ...formOf(kind).blank, ...form, kind: [kind], starter: [starter], points: ['1'] };
}

/** A tag that names an unconfirmed objective shows as none, and stays unless another is chosen. */
export function storedForm({ tagging }: Editing, item: StoredItem, points = item.points): Form {
  const objectiveId = tagging.objectiveOf(item)?.id ?? null;
  return formFor({ ...item, tags: { ...item.tags, objectiveId } }, points);
}

/** Takes in the form's image, if any, and then saves, unless the button says to go on editing. */
export function submitted(
  editing: Editing,
  request: Request,
  save: (typed: TypedItem, form: Form) => Promise<Reply>,
): Promise<Reply> {
  const page = (): View => itemPage(editing, formIn(request.body));
  return orShowAgain(async () => {
    await attachImage(editing.scope, request);
    const form = formIn(request.body);
    if ('stay' in form || 'more' in form) return page();
    return save(questionIn(form, editing.before, editing.stimuli), form);
  }, page);
}
