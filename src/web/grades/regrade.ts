import { z } from 'zod';
import { regradeInForce } from '../../domain/scoring.js';
import { Attempts } from '../../store/attempts.js';
import { loadVersions, type StoredItemVersion } from '../../store/items.js';
import { namesIn } from '../../store/members.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { questionNumber } from '../../workflows/quizzes/entries.js';
import {
  applyRegrade,
  describeRule,
  loadWording,
  previewRegrade,
  undoRegrade,
  type RegradeRequest,
} from '../../workflows/grades/regrade.js';
import { graders } from '../access.js';
import { checkbox, repeated } from '../fields.js';
import { markedOptions } from '../questions/views.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';

const regradeForm = z.object({
  rule: z.enum(['accept', 'credit', 'drop']).optional(),
  accept: repeated,
  neverLower: checkbox,
});

type RegradeForm = z.infer<typeof regradeForm>;

function requestOf(
  wordingId: string,
  { rule = 'accept', accept, neverLower }: RegradeForm,
): RegradeRequest {
  return {
    wordingId,
    neverLower,
    rule: rule === 'accept' ? { kind: rule, optionIds: accept } : { kind: rule },
  };
}

/** Every wording that students of this quiz have been shown, in the quiz's order. */
export async function regradableQuestions(quiz: StoredQuiz): Promise<StoredItemVersion[]> {
  const refs = await Attempts.aggregate<{ itemId: string; version: number }>([
    { $match: ofQuiz(quiz) },
    { $unwind: '$shown' },
    {
      $group: {
        _id: '$shown.wordingId',
        itemId: { $first: '$shown.itemId' },
        version: { $max: '$shown.version' },
      },
    },
  ]);
  const current = new Set(
    (await loadVersions(quiz, quiz.entries)).map(({ wordingId }) => wordingId),
  );
  return (await loadVersions(quiz, refs))
    .map((item) => {
      const regrade = regradeInForce(item.wordingId, quiz.regrades);
      const number = questionNumber(quiz, item.itemId);
      return {
        ...item,
        number,
        earlier: !current.has(item.wordingId),
        regraded: regrade && describeRule(regrade.rule, item),
      };
    })
    .sort((one, other) => one.number - other.number || one.version - other.version);
}

async function otherWordings(quiz: StoredQuiz, item: StoredItemVersion): Promise<object[]> {
  return (await regradableQuestions(quiz)).filter(
    ({ itemId, wordingId }) => itemId === item.itemId && wordingId !== item.wordingId,
  );
}

async function previewOf(
  session: CourseSession,
  quiz: StoredQuiz,
  request: RegradeRequest,
): Promise<object> {
  const [moves, nameOf] = await Promise.all([
    previewRegrade(session, quiz, request),
    namesIn(session),
  ]);
  const { points } = quiz.settings;
  const moved = moves
    .filter(({ before, after }) => before !== after)
    .map(({ personId, before, after }) => ({
      name: nameOf(personId),
      before: before * points,
      after: after * points,
      change: (after - before) * points,
      up: after > before,
    }))
    .sort((one, other) => one.change - other.change || one.name.localeCompare(other.name));
  const up = moved.filter((move) => move.up).length;
  return { moved, up, down: moved.length - up, same: moves.length - moved.length };
}

async function choiceCounts(
  quiz: StoredQuiz,
  wordingId: string,
  itemId: string,
): Promise<Map<string, number>> {
  const counts = await Attempts.aggregate<{ _id: string; count: number }>([
    { $match: { ...ofQuiz(quiz), 'shown.wordingId': wordingId, submittedAt: { $ne: null } } },
    { $sortByCount: `$choices.${itemId}.optionId` },
  ]);
  return new Map(counts.map(({ _id, count }) => [_id, count]));
}

export const regradeRoutes = [
  get('/quizzes/:quizId/regrade/:wordingId', graders, async ({ session, params, query }) => {
    const { wordingId } = params;
    const quiz = await loadQuiz(session, params.quizId);
    const item = await loadWording(quiz, wordingId);
    const form = parseForm(regradeForm, query);
    const request = requestOf(wordingId, form);
    const proposed = request.rule.kind !== 'accept' || form.accept.length > 0;
    const counts = await choiceCounts(quiz, wordingId, item.itemId);
    const number = questionNumber(quiz, item.itemId);
    const data = {
      title: number ? `Regrade question ${number}` : 'Regrade a removed question',
      quiz,
      item,
      form: { ...form, rule: request.rule.kind },
      error: form.rule && !proposed ? 'Tick at least one option to accept as right.' : undefined,
      options: markedOptions(item, quiz.regrades).map((option) => ({
        ...option,
        ticked: form.accept.length > 0 ? form.accept.includes(option.id) : option.isKey,
        chosenBy: counts.get(option.id) ?? 0,
      })),
      otherWordings: await otherWordings(quiz, item),
      proposal: proposed && describeRule(request.rule, item),
      preview: proposed && (await previewOf(session, quiz, request)),
      standing: quiz.regrades
        .filter((regrade) => regrade.wordingId === wordingId && regrade.undoneAt === null)
        .map((regrade) => ({ ...regrade, description: describeRule(regrade.rule, item) })),
    };
    return { view: 'grades/regrade', data };
  }),

  post('/quizzes/:quizId/regrade/:wordingId', graders, async ({ session, params, body }) => {
    const { quizId, wordingId } = params;
    await applyRegrade(session, quizId, requestOf(wordingId, parseForm(regradeForm, body)));
    const quiz = await loadQuiz(session, quizId);
    const others = await otherWordings(quiz, await loadWording(quiz, wordingId));
    const reminder =
      others.length > 0 ? ' Some students had another wording, which is regraded by itself.' : '';
    return {
      redirect: `/quizzes/${quizId}/grades`,
      notice: `Regraded. The new grades are on their way to the gradebook.${reminder}`,
    };
  }),

  post('/quizzes/:quizId/regrades/:regradeId/undo', graders, async ({ session, params }) => {
    await undoRegrade(session, params.quizId, params.regradeId);
    return {
      redirect: `/quizzes/${params.quizId}/grades`,
      notice: 'The regrade is undone, and the gradebook will follow.',
    };
  }),
];
