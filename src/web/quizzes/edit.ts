import { z } from 'zod';
import { seesGrades } from '../../domain/launch.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import {
  currentDraft,
  editItem,
  writeOwnItem,
  type TypedItem,
} from '../../workflows/authoring/edit-item.js';
import { loadEntry, questionNumber, type Entry } from '../../workflows/authoring/entries.js';
import { staff } from '../access.js';
import {
  blankOr,
  repeated,
  requiredText,
  textField,
  typedValues,
  wholeNumberField,
} from '../fields.js';
import { get, orShowAgain, parseForm, post, type View } from '../route.js';

const MOST_OPTIONS = 8;

const rows = (label: string): z.ZodType<string[]> =>
  z.preprocess(
    (sent) => repeated.parse(sent),
    z
      .array(textField(label, 1000))
      .max(MOST_OPTIONS, `A question has at most ${MOST_OPTIONS} options.`),
  );

const itemForm = z
  .object({
    stem: requiredText('The question', 5000),
    option: rows('An option'),
    rationale: rows('A reason'),
    answer: z.coerce.number('Choose which option is right.'),
    explanation: textField('The explanation', 5000),
    concept: textField('The concept', 200),
    judgedDifficulty: blankOr(wholeNumberField('The difficulty', 1, 10)),
  })
  .transform(({ option, rationale, answer, ...rest }): TypedItem => {
    const filled = option.flatMap((text, row) => (text === '' ? [] : { text, row }));
    return {
      ...rest,
      options: filled.map(({ text }) => text),
      rationales: filled.map(({ row }) => (row === answer ? '' : (rationale[row] ?? ''))),
      answer: filled.findIndex(({ row }) => row === answer),
    };
  })
  .refine(({ options }) => options.length >= 2, 'Give at least two options.')
  .refine(({ options }) => new Set(options).size === options.length, 'Two options are the same.')
  .refine(({ answer }) => answer >= 0, 'The option marked as right is empty.');

const versionForm = z.object({ version: z.coerce.number() });

/** What the form shows: what was just typed, else the stored item, else empty rows. */
function valuesOf(quiz: StoredQuiz, entry: Entry | null, body: unknown): object {
  const draft = entry && currentDraft(quiz, entry);
  const typed = body === undefined ? null : typedValues(body);
  const options = typed ? repeated.parse(typed.option) : (draft?.options ?? ['', '', '']);
  const rationales = typed ? repeated.parse(typed.rationale) : (draft?.rationales ?? []);
  const answer = typed ? Number(typed.answer) : draft?.answer;
  const spare = typed || options.length >= MOST_OPTIONS ? [] : [''];
  return {
    version: entry?.version,
    ...(typed ?? draft),
    rows: [...options, ...spare].map((text, row) => ({
      text,
      rationale: rationales[row],
      isKey: row === answer,
      replaceableId: entry?.item.source && row !== draft?.answer && entry.item.options[row]?.id,
    })),
  };
}

function itemPage(quiz: StoredQuiz, entry: Entry | null, body?: unknown): View {
  const title = entry ? `Edit question ${questionNumber(quiz, entry.itemId)}` : 'Write a question';
  return {
    view: 'quiz/edit',
    data: { title, tab: 'quizzes', quiz, item: entry?.item, values: valuesOf(quiz, entry, body) },
  };
}

export const editRoutes = [
  get('/quizzes/:quizId/items/new', staff, async ({ session, params }) =>
    itemPage(await loadQuiz(session, params.quizId), null),
  ),

  post('/quizzes/:quizId/items/new', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return orShowAgain(
      async () => ({
        redirect: `/quizzes/${quiz.id}#item-${await writeOwnItem(session, quiz, parseForm(itemForm, body))}`,
      }),
      () => itemPage(quiz, null, body),
    );
  }),

  get('/quizzes/:quizId/items/:itemId', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return itemPage(quiz, await loadEntry(quiz, params.itemId));
  }),

  post('/quizzes/:quizId/items/:itemId', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const entry = await loadEntry(quiz, params.itemId);
    return orShowAgain(
      async () => {
        const { version } = parseForm(versionForm, body);
        const outcome = await editItem(session, quiz, entry, version, parseForm(itemForm, body));
        if (outcome.kind === 'needs-regrade' && !seesGrades(session.role)) {
          const notice =
            'Your edits are saved, except the key: students have answered, so a teacher must regrade it.';
          return { redirect: `/quizzes/${quiz.id}`, notice };
        }
        if (outcome.kind === 'needs-regrade') {
          return {
            redirect: `/quizzes/${quiz.id}/regrade/${entry.item.wordingId}?accept=${outcome.optionId}`,
            notice:
              'Students have answered this question, so its key changes through a regrade. Your other edits are saved.',
          };
        }
        if (!outcome.earlierWordingAnswered)
          return { redirect: `/quizzes/${quiz.id}#item-${entry.itemId}` };
        return {
          redirect: `/quizzes/${quiz.id}`,
          notice:
            'Saved for new attempts. Earlier attempts keep the wording and key they had; you can regrade those under Grades.',
        };
      },
      () => itemPage(quiz, entry, body),
    );
  }),
];
