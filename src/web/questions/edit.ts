import type { Request } from 'express';
import { z } from 'zod';
import { asChoice, asChoiceDraft, fromChoice } from '../../domain/choice-question.js';
import { LONGEST_CONCEPT } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { idsOf } from '../../domain/kinds/kind.js';
import { seesGrades } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { newPartId, partsOf, sameWords } from '../../domain/question.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { MAX_OPTIONS, MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { describeRule } from '../../workflows/grades/regrade.js';
import { editItem, writeOwnItem, type TypedItem } from '../../workflows/questions/edit.js';
import { loadEntry, questionNumber, type Entry } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import {
  blankOr,
  repeated,
  requiredText,
  textField,
  typedValues,
  wholeNumberField,
} from '../fields.js';
import { get, orShowAgain, parseForm, post, type Reply, type View } from '../route.js';
import { attachImage, imageFields } from './attach-image.js';

const rows = (label: string): z.ZodType<string[]> =>
  z.preprocess(
    (sent) => repeated.parse(sent),
    z
      .array(textField(label, MAX_TEXT_LENGTH))
      .max(MAX_OPTIONS, `A question has at most ${MAX_OPTIONS} options.`),
  );

const itemForm = z.object({
  stem: requiredText('The question', MAX_TEXT_LENGTH),
  option: rows('An option'),
  rationale: rows('A reason'),
  answer: z.coerce.number('Choose which option is right.'),
  explanation: textField('The explanation', MAX_TEXT_LENGTH),
  concept: textField('The concept', LONGEST_CONCEPT),
  judgedDifficulty: blankOr(wholeNumberField('The difficulty', 1, 10)),
});

/** Each row keeps the id of the option that it showed. */
function typedItem(quiz: StoredQuiz, entry: Entry | null, body: unknown): TypedItem {
  const { stem, option, rationale, answer, explanation, ...tags } = parseForm(itemForm, body);
  const before = entry && corrected(entry.item, quiz.regrades);
  const ids = before ? idsOf(partsOf(before)) : [];
  const filled = option.flatMap((text, row) => (text === '' ? [] : { text, row }));
  if (!filled.some(({ row }) => row === answer))
    throw new Problem('invalid', 'The option marked as right is empty.');
  const question = fromChoice(
    {
      stem,
      explanation,
      options: filled.map(({ text }) => text),
      rationales: filled.map(({ row }) => (row === answer ? '' : (rationale[row] ?? ''))),
      answer: filled.findIndex(({ row }) => row === answer),
    },
    (at) => ids[filled[at]!.row] ?? newPartId(),
  );
  const keepsKey = before && sameWords(before, question) && asChoice(before)?.answer === answer;
  return { tags, question: { ...question, ...(keepsKey && { key: before.key }) } };
}

const versionForm = z.object({ version: z.coerce.number() });

/** What the form shows: what was just typed, else the stored item, else empty rows. */
function valuesOf(quiz: StoredQuiz, entry: Entry | null, body: unknown): object {
  const draft = entry && asChoiceDraft(corrected(entry.item, quiz.regrades));
  const typed = body === undefined ? null : typedValues(body);
  const options = typed ? repeated.parse(typed.option) : (draft?.options ?? ['', '', '']);
  const rationales = typed ? repeated.parse(typed.rationale) : (draft?.rationales ?? []);
  const answer = typed ? Number(typed.answer) : draft?.answer;
  const spare = typed || options.length >= MAX_OPTIONS ? [] : [''];
  return {
    version: entry?.version,
    ...(typed ?? draft),
    ...imageFields(typed ?? draft),
    rows: [...options, ...spare].map((text, row) => ({
      text,
      rationale: rationales[row],
      isKey: row === answer,
      replaceableId: entry?.item.source && row !== draft?.answer && partsOf(entry.item)[row]?.id,
    })),
  };
}

/** A single key goes into the new wording. No other rule can. */
function ruleEndedByRewording(quiz: StoredQuiz, { item }: Entry): string | null {
  const rule = ruleFor(item, quiz.regrades);
  const rightIds = rule.kind === 'rekey' && kindOf(item).choices?.(item.body, rule.key).rightIds;
  return rightIds && rightIds.length === 1 ? null : describeRule(rule, item);
}

function itemPage(quiz: StoredQuiz, entry: Entry | null, body?: unknown): View {
  const title = entry ? `Edit question ${questionNumber(quiz, entry.itemId)}` : 'Write a question';
  return {
    view: 'questions/edit',
    data: {
      title,
      tab: 'quizzes',
      scripts: ['upload'],
      quiz,
      item: entry?.item,
      endedRule: entry && ruleEndedByRewording(quiz, entry),
      values: valuesOf(quiz, entry, body),
    },
  };
}

/** Takes in the form's image, if any, and then saves, unless the button says to go on editing. */
function submitted(
  quiz: StoredQuiz,
  entry: Entry | null,
  request: Request,
  save: (body: unknown) => Promise<Reply>,
): Promise<Reply> {
  const form = (): View => itemPage(quiz, entry, request.body);
  return orShowAgain(async () => {
    await attachImage(quiz, request);
    return 'stay' in typedValues(request.body) ? form() : save(request.body);
  }, form);
}

export const editRoutes = [
  get('/quizzes/:quizId/items/new', staff, async ({ session, params }) =>
    itemPage(await loadQuiz(session, params.quizId), null),
  ),

  post('/quizzes/:quizId/items/new', staff, async ({ session, params, raw }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return submitted(quiz, null, raw, async (body) => ({
      redirect: `/quizzes/${quiz.id}#item-${await writeOwnItem(session, quiz, typedItem(quiz, null, body))}`,
    }));
  }),

  get('/quizzes/:quizId/items/:itemId', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return itemPage(quiz, await loadEntry(quiz, params.itemId));
  }),

  post('/quizzes/:quizId/items/:itemId', staff, async ({ session, params, raw }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const entry = await loadEntry(quiz, params.itemId);
    return submitted(quiz, entry, raw, async (body) => {
      const { version } = parseForm(versionForm, body);
      const outcome = await editItem(session, quiz, entry, version, typedItem(quiz, entry, body));
      if (outcome.kind === 'needs-regrade' && !seesGrades(session.role)) {
        const notice =
          'Your edits are saved, except the key: students have answered, so a teacher must regrade it.';
        return { redirect: `/quizzes/${quiz.id}`, notice };
      }
      if (outcome.kind === 'needs-regrade') {
        const [accepted] =
          kindOf(entry.item).choices?.(entry.item.body, outcome.key).rightIds ?? [];
        return {
          redirect: `/quizzes/${quiz.id}/regrade/${entry.item.wordingId}?accept=${accepted}`,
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
    });
  }),
];
