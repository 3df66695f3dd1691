import { z } from 'zod';
import { kindOf, type Key } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { responseCounts, wordingsShown } from '../../store/attempts.js';
import { loadVersions, type StoredItemVersion } from '../../store/items.js';
import { namesIn } from '../../store/members.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import {
  applyRegrade,
  describeRule,
  loadWording,
  previewRegrade,
  undoRegrade,
  type RegradeRequest,
} from '../../workflows/grades/regrade.js';
import { questionNumber } from '../../workflows/quizzes/entries.js';
import { graders } from '../access.js';
import { checkbox, repeated } from '../fields.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';

const NONE_TICKED = 'Tick at least one option to accept as right.';

const regradeForm = z.object({
  rule: z.enum(['accept', 'credit', 'drop']).optional(),
  accept: repeated,
  neverLower: checkbox,
});

type RegradeForm = z.infer<typeof regradeForm>;

function requestOf(
  item: StoredItemVersion,
  { rule = 'accept', accept, neverLower }: RegradeForm,
): RegradeRequest {
  const { wordingId } = item;
  if (rule !== 'accept') return { wordingId, neverLower, rule: { kind: rule } };
  return { wordingId, neverLower, rule: { kind: 'rekey', key: keyAccepting(item, accept) } };
}

/** The item's own key comes first if it is still accepted. */
function keyAccepting(item: StoredItemVersion, categories: string[]): Key {
  const kind = kindOf(item);
  const [own] = kind.choices?.(item.body, item.key).rightIds ?? [];
  const ordered = categories.toSorted((one, other) => Number(other === own) - Number(one === own));
  if (ordered.length === 0) throw new Problem('invalid', NONE_TICKED);
  return ordered.reduce(
    (key, category, at) => kind.accepting?.(key, category, at === 0) ?? key,
    item.key,
  );
}

/** Every wording that students of this quiz have been shown, in the quiz's order. */
export async function regradableQuestions(quiz: StoredQuiz): Promise<StoredItemVersion[]> {
  const refs = await wordingsShown(ofQuiz(quiz));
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

export const regradeRoutes = [
  get('/quizzes/:quizId/regrade/:wordingId', graders, async ({ session, params, query }) => {
    const { wordingId } = params;
    const quiz = await loadQuiz(session, params.quizId);
    const item = await loadWording(quiz, wordingId);
    const form = parseForm(regradeForm, query);
    const { rule = 'accept' } = form;
    const request = (rule !== 'accept' || form.accept.length > 0) && requestOf(item, form);
    const counts = await responseCounts(ofQuiz(quiz), item);
    const { options = [], rightIds = [] } =
      kindOf(item).choices?.(item.body, corrected(item, quiz.regrades).key) ?? {};
    const number = questionNumber(quiz, item.itemId);
    const data = {
      title: number ? `Regrade question ${number}` : 'Regrade a removed question',
      quiz,
      item,
      form: { ...form, rule },
      error: form.rule && !request ? NONE_TICKED : undefined,
      options: options.map((option) => ({
        ...option,
        isKey: rightIds.includes(option.id),
        ticked:
          form.accept.length > 0 ? form.accept.includes(option.id) : rightIds.includes(option.id),
        chosenBy: counts.find(({ response }) => response === option.id)?.count ?? 0,
      })),
      otherWordings: await otherWordings(quiz, item),
      proposal: request && describeRule(request.rule, item),
      preview: request && (await previewOf(session, quiz, request)),
      inForce: quiz.regrades
        .filter((regrade) => regrade.wordingIds.includes(wordingId) && regrade.undoneAt === null)
        .map((regrade) => ({ ...regrade, description: describeRule(regrade.rule, item) })),
    };
    return { view: 'grades/regrade', data };
  }),

  post('/quizzes/:quizId/regrade/:wordingId', graders, async ({ session, params, body }) => {
    const { quizId, wordingId } = params;
    const quiz = await loadQuiz(session, quizId);
    const item = await loadWording(quiz, wordingId);
    await applyRegrade(session, quizId, requestOf(item, parseForm(regradeForm, body)));
    const others = await otherWordings(quiz, item);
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
