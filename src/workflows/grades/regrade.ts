import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, keyInWords } from '../../domain/question.js';
import type { Regrade, RegradeRule } from '../../domain/quiz.js';
import { gradeOf, regradeInForce } from '../../domain/scoring.js';
import { derivedId, newId } from '../../plumbing/ids.js';
import { attemptsOf, findShown } from '../../store/attempts.js';
import { audit, type Actor } from '../../store/audit.js';
import { versionsIn, type StoredItemVersion } from '../../store/items.js';
import { loadQuiz, ofQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { questionNumber } from '../quizzes/entries.js';

export type RegradeRequest = Pick<Regrade, 'rule' | 'neverLower'> & { wordingId: string };

/** A wording that this quiz shows or has shown, as the quiz has it. */
export async function loadWording(quiz: StoredQuiz, wordingId: string): Promise<StoredItemVersion> {
  const [versions, shown] = await Promise.all([
    versionsIn(quiz, [wordingId]),
    findShown(ofQuiz(quiz), wordingId),
  ]);
  const refs = [...quiz.entries, ...(shown ? [shown] : [])];
  const [item] = refs.flatMap((ref) =>
    versions.filter(({ itemId, version }) => itemId === ref.itemId && version === ref.version),
  );
  if (item === undefined) throw new Problem('not-found', 'This quiz has no such question.');
  return item;
}

export function describeRule(rule: RegradeRule, item: StoredItemVersion): string {
  if (rule.kind === 'credit') return 'everyone gets the point';
  if (rule.kind === 'drop') return 'the question does not count';
  return `${keyInWords({ ...item, key: rule.key })} is right`;
}

function nameOf(quiz: StoredQuiz, { itemId }: StoredItemVersion): string {
  const number = questionNumber(quiz, itemId);
  return number === 0 ? 'a removed question' : `question ${number}`;
}

async function regradeOf(
  actor: Actor,
  quiz: StoredQuiz,
  request: RegradeRequest,
): Promise<[Regrade, StoredItemVersion]> {
  const item = await loadWording(quiz, request.wordingId);
  const { wordingId, rule, neverLower } = request;
  const fault = rule.kind === 'rekey' && faultOf({ ...item, key: rule.key });
  if (fault) throw new Problem('invalid', fault);
  const id = derivedId(quiz.id, quiz.regrades.length, JSON.stringify(request));
  return [
    {
      wordingIds: [wordingId],
      rule,
      neverLower,
      id,
      by: actor.personId,
      at: new Date(),
      undoneAt: null,
    },
    item,
  ];
}

export interface Move {
  personId: string;
  before: number;
  after: number;
}

/** Every student's grade before and after a regrade, as shares. Nothing is stored. */
export async function previewRegrade(
  actor: Actor,
  quiz: StoredQuiz,
  request: RegradeRequest,
): Promise<Move[]> {
  const [regrade] = await regradeOf(actor, quiz, request);
  const regraded = { ...quiz, regrades: [...quiz.regrades, regrade] };
  const attempts = (await attemptsOf(ofQuiz(quiz))).filter(({ submittedAt }) => submittedAt);
  return [...groupBy(attempts, ({ linkId, personId }) => linkId + personId).values()].map(
    (own) => ({
      personId: own[0].personId,
      before: gradeOf(own, quiz) ?? 0,
      after: gradeOf(own, regraded) ?? 0,
    }),
  );
}

export async function applyRegrade(
  actor: Actor,
  quizId: string,
  request: RegradeRequest,
): Promise<void> {
  const quiz = await loadQuiz(actor, quizId);
  const [regrade, item] = await regradeOf(actor, quiz, request);
  // A double click must leave one regrade, or undoing it would change nothing.
  const inForce = regradeInForce(request.wordingId, quiz.regrades);
  if (inForce?.neverLower === request.neverLower && isDeepStrictEqual(inForce.rule, request.rule))
    return;
  const { modifiedCount } = await Quizzes.updateOne(
    { ...quizFilter(quiz), 'regrades.id': { $ne: regrade.id } },
    { $push: { regrades: regrade }, $set: { rescoreId: newId() } },
  );
  if (modifiedCount === 0) return;
  const protection = request.neverLower ? ', and no score goes down' : '';
  await audit(
    actor,
    quizId,
    `Regraded ${nameOf(quiz, item)}: ${describeRule(request.rule, item)}${protection}.`,
  );
}

export async function undoRegrade(actor: Actor, quizId: string, regradeId: string): Promise<void> {
  const quiz = await loadQuiz(actor, quizId);
  const regrade = quiz.regrades.find(({ id }) => id === regradeId);
  if (regrade === undefined) throw new Problem('not-found', 'This quiz has no such regrade.');
  const item = await loadWording(quiz, regrade.wordingIds[0]!);
  const { modifiedCount } = await Quizzes.updateOne(
    { ...quizFilter(quiz), regrades: { $elemMatch: { id: regradeId, undoneAt: null } } },
    { $set: { 'regrades.$.undoneAt': new Date(), rescoreId: newId() } },
  );
  if (modifiedCount === 1)
    await audit(
      actor,
      quizId,
      `Undid the regrade of ${nameOf(quiz, item)} (${describeRule(regrade.rule, item)}).`,
    );
}
