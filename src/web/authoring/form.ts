// The writing form: what it shows, and the brief that it sends.
import { z } from 'zod';
import { gistOf } from '../../authoring/model/shown.js';
import { DEFINITION_KINDS, estimateTokens } from '../../authoring/write-quiz.js';
import { DIFFICULTIES, USUAL_BRIEF, type WritingBrief } from '../../domain/brief.js';
import { LEVELS, type ItemVersion } from '../../domain/item.js';
import { KIND_NAMES, KINDS, type KindName } from '../../domain/kinds/index.js';
import { stemInList } from '../../domain/question.js';
import { approvedEntries } from '../../domain/quiz.js';
import { PURPOSE_MARKS } from '../../materials/purpose.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { latestVersions } from '../../store/items.js';
import { objectivesOf } from '../../store/objectives.js';
import { quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import { offersAssistant } from '../../workflows/authoring/assistant.js';
import { tokensLeft, totalOf } from '../../workflows/authoring/budget.js';
import { checkbox, repeated, textField, typedValues, wholeNumberField } from '../fields.js';
import type { FormValues, ValuesOf } from '../forms/stale.js';
import { materialPicker, type MaterialPicker } from '../materials/picker.js';
import { usualIn, type Usual } from '../quizzes/usual.js';
import { parseForm, type PageData, type View } from '../route.js';
import type { CourseSession } from '../session.js';

const MOST_AT_ONCE = 50;
const MOST_EXAMPLES = 20;
const MORE_COUNT = 3;
const LEVEL_LABELS = { recall: 'Recall', apply: 'Application', analyse: 'Analysis' };

const share = (level: (typeof LEVELS)[number]): z.ZodType<number> =>
  wholeNumberField(`The share of ${LEVEL_LABELS[level].toLowerCase()}`, 0, 100).default(
    USUAL_BRIEF.levels[level],
  );

const briefForm = z
  .object({
    material: repeated.refine(
      (ids) => ids.length > 0,
      'Tick at least one course file to write from.',
    ),
    count: wholeNumberField('The number of questions', 1, MOST_AT_ONCE),
    topics: textField('Topics', 1000),
    objective: repeated,
    kinds: repeated.pipe(z.array(z.enum(KIND_NAMES, 'Choose from the kinds that are listed.'))),
    recall: share('recall'),
    apply: share('apply'),
    analyse: share('analyse'),
    difficulty: z.enum(DIFFICULTIES).default(USUAL_BRIEF.difficulty),
    calculator: checkbox,
    use: z.enum(['exam', 'practice']).default(USUAL_BRIEF.use),
    language: textField('The language', 50),
    instructions: textField('Instructions', 2000),
    likeFile: repeated,
    likeQuiz: repeated,
    likeQuestion: repeated,
  })
  .refine(
    ({ recall, apply, analyse }) => recall + apply + analyse > 0,
    'Give recall, application or analysis a share above 0.',
  )
  .refine(
    ({ material, likeFile }) => !likeFile.some((id) => material.includes(id)),
    'An exam whose style to follow cannot also be written from. Untick it in one place.',
  );

export async function briefFrom(session: CourseSession, body: unknown): Promise<WritingBrief> {
  const form = parseForm(briefForm, body);
  const { count, recall, apply, analyse, difficulty, calculator, use, language } = form;
  const quizzes = form.likeQuiz.length > 0 ? await quizzesIn(session) : [];
  const fromQuizzes = quizzes
    .filter(({ id }) => form.likeQuiz.includes(id))
    .flatMap((quiz) => approvedEntries(quiz).map(({ itemId }, at) => ({ itemId, at })))
    .sort((left, right) => left.at - right.at)
    .map(({ itemId }) => itemId);
  const itemIds = [...new Set([...form.likeQuestion, ...fromQuizzes])].slice(0, MOST_EXAMPLES);
  return {
    ...{ count, difficulty, calculator, use, language, instructions: form.instructions },
    materialIds: form.material,
    topics: form.topics.split(/[,;\n]/).flatMap((topic) => topic.trim() || []),
    objectiveIds: form.objective,
    kinds: form.kinds.length > 0 ? form.kinds : USUAL_BRIEF.kinds,
    levels: { recall, apply, analyse },
    like: { materialIds: form.likeFile, itemIds },
  };
}

export const writeLikePath = (itemIds: string[]): string =>
  `/quizzes/new?like=${itemIds.slice(0, MOST_EXAMPLES).join(',')}`;

type Values = FormValues &
  ValuesOf<
    | 'title'
    | 'settingsOf'
    | 'count'
    | 'difficulty'
    | 'use'
    | 'topics'
    | 'calculator'
    | 'language'
    | 'instructions'
  >;

/** Other pages link here with what they need written. What is not understood keeps its default. */
function askedFor(query: unknown): Values {
  const given = typedValues(query);
  const list = (name: string): string[] =>
    repeated.parse(given[name]).flatMap((value) => value.split(','));
  const count = Math.min(MOST_AT_ONCE, Math.floor(Number(given.count)));
  const kinds = KIND_NAMES.filter((kind) => list('kinds').includes(kind));
  const levels = LEVELS.filter((level) => list('level').includes(level));
  const shares = LEVELS.map(
    (level) => [level, levels.includes(level) ? Math.round(100 / levels.length) : 0] as const,
  );
  return {
    objective: list('objective'),
    likeQuestion: list('like'),
    ...(count > 0 && { count }),
    ...(kinds.length > 0 && { kinds }),
    ...(levels.length > 0 && Object.fromEntries(shares)),
    ...(given.use === 'practice' && { use: given.use, title: 'Practice questions' }),
  };
}

interface Tick {
  name: string;
  value: string;
  label: string;
  ticked: boolean;
}

interface WritingPage extends PageData {
  quiz: StoredQuiz | null;
  picker: MaterialPicker;
  values: Values;
  usual: Usual | null;
  most: number;
  kinds: Tick[];
  /** Those that only an assistant can write, for lack of a model. */
  furtherKinds: Tick[];
  offersAssistant: boolean;
  objectives: { ticks: Tick[]; open: boolean };
  examples: { ticks: Tick[]; open: boolean };
  levels: { name: string; label: string; value: Values[string] }[];
  model: {
    name: string;
    takesImages: boolean;
    estimates: { count: number; tokens: number }[];
    left: number;
  } | null;
}

/** With `body`, a refused form as it was typed. */
export async function writingForm(
  session: CourseSession,
  quiz: StoredQuiz | null,
  { query, body }: { query?: unknown; body?: unknown },
): Promise<View> {
  const model = modelSettings();
  const typed = body === undefined ? null : typedValues(body);
  const [picker, quizzes, objectives, left] = await Promise.all([
    materialPicker(session, typed ? repeated.parse(typed.material) : undefined),
    quizzesIn(session),
    objectivesOf(session),
    tokensLeft(session),
  ]);
  const usual = quiz ? null : await usualIn(session, quizzes);
  const { count, difficulty, kinds, levels, use } = USUAL_BRIEF;
  const values: Values = {
    ...{ count: quiz ? MORE_COUNT : count, difficulty, kinds, use, ...levels },
    ...(typed ?? {
      title: picker.start?.title ?? `Quiz ${quizzes.length + 1}`,
      ...usual?.values,
      ...askedFor(query),
    }),
  };
  const tick = (name: string, value: string, label: string): Tick => ({
    ...{ name, value, label },
    ticked: [values[name]].flat().includes(value),
  });
  const writable = KIND_NAMES.filter((kind) => model ?? DEFINITION_KINDS.includes(kind));
  const kindTicks = (names: KindName[]): Tick[] =>
    names.map((kind) => tick('kinds', kind, KINDS[kind].label));
  const folded = (ticks: Tick[]): WritingPage['examples'] => ({
    ticks,
    open: ticks.some(({ ticked }) => ticked),
  });
  const exams = picker.groups
    .flatMap(({ rows }) => rows)
    .filter(({ readable, marks }) => readable && marks.some(isExamMark));
  const named = await namedQuestions(session, repeated.parse(values.likeQuestion));
  const data: WritingPage = {
    title: quiz ? 'Write more questions' : 'New quiz',
    tab: 'quizzes',
    quiz,
    picker,
    values,
    usual,
    most: MOST_AT_ONCE,
    kinds: kindTicks(writable),
    furtherKinds: kindTicks(KIND_NAMES.filter((kind) => !writable.includes(kind))),
    offersAssistant: offersAssistant(),
    objectives: folded(objectives.map(({ id, text }) => tick('objective', id, text))),
    examples: folded([
      ...named.map((item) => tick('likeQuestion', item.itemId, gistOf(stemInList(item), 120))),
      ...exams.map(({ id, title }) => tick('likeFile', id, title)),
      ...quizzes
        .filter((one) => !one.isPretest && approvedEntries(one).length > 0)
        .map(({ id, title }) => tick('likeQuiz', id, `The questions of “${title}”`)),
    ]),
    levels: LEVELS.map((name) => ({ name, label: LEVEL_LABELS[name], value: values[name] })),
    model: model && {
      name: model.name,
      takesImages: model.takesImages,
      estimates: [5, 10, 20].map((n) => ({ count: n, tokens: totalOf(estimateTokens(n, model)) })),
      left,
    },
  };
  return { view: 'authoring/write', data };
}

const isExamMark = (mark: string): boolean =>
  mark === PURPOSE_MARKS.assessment || mark === PURPOSE_MARKS['answer-key'];

const namedQuestions = async (session: CourseSession, ids: string[]): Promise<ItemVersion[]> =>
  ids.length > 0 ? latestVersions(session, ids.slice(0, MOST_EXAMPLES)) : [];
