import { z } from 'zod';
import { kindOf } from '../../domain/kinds/index.js';
import { keyForAll, stemInList } from '../../domain/question.js';
import { corrected, regradeInForce, ruleFor } from '../../domain/scoring.js';
import { derivedId } from '../../plumbing/ids.js';
import { wordingsShown } from '../../store/attempts.js';
import { loadVersions, type StoredItemVersion } from '../../store/items.js';
import { namesIn } from '../../store/members.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { acceptAnswer, givenAnswers } from '../../workflows/grades/given-answers.js';
import { gradesOutlook } from '../../workflows/grades/outlook.js';
import {
  applyRegrade,
  describeRule,
  loadWording,
  otherWordings,
  previewRegrade,
  reachedByKey,
  undoRegrade,
  type RegradeRequest,
} from '../../workflows/grades/regrade.js';
import { refuseUnlessSeesEveryone, studentsSeenBy } from '../../workflows/grades/students-seen.js';
import { questionNumber } from '../../workflows/quizzes/entries.js';
import { graders } from '../access.js';
import { keyedView } from '../questions/views.js';
import { get, parseForm, post, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import {
  queryOf,
  regradeForm,
  requestOf,
  tickableOptions,
  unpackKey,
  type RegradeForm,
} from './regrade-form.js';

const MOST_WRONG_ANSWERS = 50;

interface RegradableQuestion extends StoredItemVersion {
  number: number;
  earlier: boolean;
  regraded?: string;
}

/** Every wording that students of this quiz have been shown, in the quiz's order. */
export async function regradableQuestions(quiz: StoredQuiz): Promise<RegradableQuestion[]> {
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

interface Preview {
  moved: { name: string; before: number; after: number; change: number; up: boolean }[];
  up: number;
  down: number;
  same: number;
  /** Of the regrade and whom it would cost marks. Students who submit meanwhile and gain do not change it. */
  digest: string;
}

async function previewOf(
  session: CourseSession,
  quiz: StoredQuiz,
  request: RegradeRequest,
): Promise<Preview> {
  const [everyones, nameOf, seen] = await Promise.all([
    previewRegrade(session, quiz, request),
    namesIn(session),
    studentsSeenBy(session),
  ]);
  const moves = everyones.filter(({ personId }) => seen.has(personId));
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
  const digest = derivedId(
    JSON.stringify([request, quiz.regrades, moves.filter(({ before, after }) => after < before)]),
  );
  return { moved, up, down: moved.length - up, same: moves.length - moved.length, digest };
}

async function regradePage(
  session: CourseSession,
  quiz: StoredQuiz,
  wordingId: string,
  form: RegradeForm,
): Promise<View> {
  const held = await loadWording(quiz, wordingId);
  const item = corrected(held, quiz.regrades);
  const request = requestOf(item, form);
  const key = request?.rule.kind === 'rekey' ? request.rule.key : item.key;
  const [given, others] = await Promise.all([givenAnswers(quiz, item), otherWordings(quiz, item)]);
  const { options, rightIds } = tickableOptions(item);
  const ticked = tickableOptions(item, key).rightIds;
  const reached = reachedByKey(quiz, item, key, others);
  const acceptsTyped =
    options.length === 0 && kindOf(item).accepting && ruleFor(item, quiz.regrades).kind === 'rekey';
  const number = questionNumber(quiz, item.itemId);
  const data = {
    title: number ? `Regrade question ${number}` : 'Regrade a removed question',
    quiz,
    item: { ...item, stem: stemInList(item) },
    inQuiz: number > 0,
    byHand: kindOf(item).guide !== undefined,
    question: options.length === 0 && keyedView(item),
    form: { ...form, rule: form.rule ?? 'accept' },
    error: form.rule && !request ? nothingProposed(options.length > 0) : undefined,
    newKey:
      options.length === 0 && form.key && keyForAll({ ...item, key: unpackKey(item, form.key) }),
    options: options.map((option) => ({
      ...option,
      isKey: rightIds.includes(option.id),
      ticked: ticked.includes(option.id),
      chosenBy: given.find(({ category }) => category === option.id)?.count ?? 0,
    })),
    wrongAnswers:
      acceptsTyped && given.filter(({ credit }) => credit !== 1).slice(0, MOST_WRONG_ANSWERS),
    reached: reached.map((other) => ({
      ...other,
      stem: stemInList(other),
      spared: form.spare.includes(other.wordingId),
    })),
    apart: others.filter(
      (other) => !reached.includes(other) || (request && request.rule.kind !== 'rekey'),
    ),
    proposal: request && describeRule(request.rule, item),
    preview: request && (await previewOf(session, quiz, request)),
    inForce: quiz.regrades
      .filter((regrade) => regrade.wordingIds.includes(wordingId) && regrade.undoneAt === null)
      .map((regrade) => ({ ...regrade, description: describeRule(regrade.rule, item) })),
  };
  return { view: 'grades/regrade', data };
}

const nothingProposed = (hasOptions: boolean): string =>
  hasOptions ? 'Tick at least one option to accept as right.' : 'Choose what should change.';

const applyForm = z.object({ apply: z.string().optional() });
const acceptForm = z.object({ category: z.string('Choose an answer to accept.') });

const NOT_AS_PREVIEWED =
  'Nothing was applied, because this is no longer what you previewed: the form, the grades or the regrades have changed. Check the new preview below.';

export const regradeRoutes = [
  get('/quizzes/:quizId/regrade/:wordingId', graders, async ({ session, params, query }) =>
    regradePage(
      session,
      await loadQuiz(session, params.quizId),
      params.wordingId,
      parseForm(regradeForm, query),
    ),
  ),

  post('/quizzes/:quizId/regrade/:wordingId', graders, async ({ session, params, body }) => {
    const { quizId, wordingId } = params;
    const quiz = await loadQuiz(session, quizId);
    const form = parseForm(regradeForm, body);
    const request = requestOf(corrected(await loadWording(quiz, wordingId), quiz.regrades), form);
    const { apply } = parseForm(applyForm, body);
    if (request === null || apply === undefined)
      return { redirect: `/quizzes/${quizId}/regrade/${wordingId}?${queryOf(form)}#preview` };
    await refuseUnlessSeesEveryone(session, 'A regrade reaches');
    if (
      apply === (await previewOf(session, quiz, request)).digest &&
      (await applyRegrade(session, quiz, request))
    )
      return {
        redirect: `/quizzes/${quizId}/grades`,
        notice: `Regraded. ${await gradesOutlook(session, quizId)}`,
      };
    const { view, data } = await regradePage(
      session,
      await loadQuiz(session, quizId),
      wordingId,
      form,
    );
    return { view, data: { ...data, error: NOT_AS_PREVIEWED }, status: 409 };
  }),

  post('/quizzes/:quizId/regrade/:wordingId/accept', graders, async ({ session, params, body }) => {
    const { quizId, wordingId } = params;
    await loadQuiz(session, quizId);
    const { category } = parseForm(acceptForm, body);
    await acceptAnswer(session, quizId, wordingId, category);
    return {
      redirect: `/quizzes/${quizId}/regrade/${wordingId}`,
      notice: `“${category}” is now right for everybody. ${await gradesOutlook(session, quizId)}`,
    };
  }),

  post('/quizzes/:quizId/regrades/:regradeId/undo', graders, async ({ session, params }) => {
    await undoRegrade(session, params.quizId, params.regradeId);
    return {
      redirect: `/quizzes/${params.quizId}/grades`,
      notice: `The regrade is undone. ${await gradesOutlook(session, params.quizId)}`,
    };
  }),
];
