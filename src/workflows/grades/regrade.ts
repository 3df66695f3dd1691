import { isDeepStrictEqual } from 'node:util';
import { formThatCounts } from '../../domain/forms.js';
import { eachGroup, groupBy } from '../../domain/grouping.js';
import type { Key } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, keyIdentity, keyForAll } from '../../domain/question.js';
import type { Regrade, RegradeRule } from '../../domain/quiz.js';
import { corrected, gradeOf, regradeInForce, ruleFor } from '../../domain/scoring.js';
import { eachInTurns } from '../../domain/turns.js';
import { derivedId, newId } from '../../plumbing/ids.js';
import { findShown, wordingsShown } from '../../store/attempts.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { formAttemptsOf } from '../../store/form-attempts.js';
import {
  loadVersions,
  queueRelativesIfNeeded,
  versionsIn,
  type StoredItemVersion,
} from '../../store/items.js';
import { eachSubmitted } from '../../store/quiz-credits.js';
import {
  loadOriginal,
  loadQuiz,
  ofQuiz,
  quizFilter,
  Quizzes,
  type StoredQuiz,
} from '../../store/quizzes.js';
import { questionNumber } from '../quizzes/entries.js';
import { refuseUnlessSeesEveryone } from './students-seen.js';

export type RegradeRequest = Pick<Regrade, 'rule' | 'neverLower'> & {
  wordingId: string;
  /** Other wordings of the question that a new key must not reach. */
  spared: string[];
};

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

/** The wordings of a question that the quiz's students were shown, oldest first. */
export async function wordingsOf(quiz: StoredQuiz, itemId: string): Promise<StoredItemVersion[]> {
  const refs = (await wordingsShown(ofQuiz(quiz)))
    .filter((ref) => ref.itemId === itemId)
    .sort((one, other) => one.version - other.version);
  return loadVersions(quiz, refs);
}

/** The wordings that are marked by the same key as `item`, and have the parts that a new key names. */
export function reachedByKey(
  quiz: StoredQuiz,
  item: StoredItemVersion,
  key: Key,
  wordings: StoredItemVersion[],
): StoredItemVersion[] {
  const keyNow = (version: StoredItemVersion): string =>
    keyIdentity(corrected(version, quiz.regrades));
  return wordings.filter(
    (other) =>
      ruleFor(other, quiz.regrades).kind === 'rekey' &&
      keyNow(other) === keyNow(item) &&
      faultOf({ ...other, key }) === null,
  );
}

/** Those that students were shown, and the one that the quiz shows now. */
export async function otherWordings(
  quiz: StoredQuiz,
  { itemId, wordingId }: StoredItemVersion,
): Promise<StoredItemVersion[]> {
  const present = await loadVersions(
    quiz,
    quiz.entries.filter((entry) => entry.itemId === itemId),
  );
  const all = [...(await wordingsOf(quiz, itemId)), ...present];
  return [...new Map(all.map((one) => [one.wordingId, one])).values()].filter(
    (one) => one.wordingId !== wordingId,
  );
}

export function describeRule(rule: RegradeRule, item: StoredItemVersion): string {
  if (rule.kind === 'credit') return 'everyone gets full marks';
  if (rule.kind === 'drop') return 'the question does not count';
  return `${keyForAll({ ...item, key: rule.key })} is right`;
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
  const { wordingId, rule, neverLower, spared } = request;
  const fault = rule.kind === 'rekey' && faultOf({ ...item, key: rule.key });
  if (fault) throw new Problem('invalid', fault);
  const id = derivedId(quiz.id, quiz.regrades.length, JSON.stringify(request));
  const alike =
    rule.kind === 'rekey'
      ? reachedByKey(quiz, item, rule.key, await otherWordings(quiz, item))
      : [];
  const wordingIds = [
    wordingId,
    ...alike.map((one) => one.wordingId).filter((other) => !spared.includes(other)),
  ];
  return [
    { wordingIds, rule, neverLower, id, by: actor.personId, at: new Date(), undoneAt: null },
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
  const keyOf = (one: { linkId: string; personId: string }): string => one.linkId + one.personId;
  const original = await loadOriginal(quiz);
  const sittings = groupBy(original.forms.length > 0 ? await formAttemptsOf(original) : [], keyOf);
  const moves: Move[] = [];
  const attempts = eachInTurns(eachSubmitted(ofQuiz(quiz)));
  for await (const all of eachGroup(attempts, ({ personId }) => personId)) {
    all.sort((one, other) => one.number - other.number);
    for (const [key, own] of groupBy(all, keyOf)) {
      // A grade that a make-up has replaced does not move.
      if (formThatCounts(quiz, sittings.get(key) ?? []) !== quiz.id) continue;
      const [before, after] = [gradeOf(own, quiz) ?? 0, gradeOf(own, regraded) ?? 0];
      moves.push({ personId: own[0].personId, before, after });
    }
  }
  return moves;
}

/** The filter that finds the quiz only while its regrades are those that were read. */
const asRegraded = (quiz: StoredQuiz): object => ({ ...quizFilter(quiz), regrades: quiz.regrades });

/** False if somebody has regraded the quiz since it was read. */
export async function applyRegrade(
  actor: Actor,
  quiz: StoredQuiz,
  request: RegradeRequest,
): Promise<boolean> {
  await refuseUnlessSeesEveryone(actor, 'A regrade reaches');
  const [regrade, item] = await regradeOf(actor, quiz, request);
  // The same again must leave one regrade, or undoing it would change nothing.
  const inForce = regradeInForce(request.wordingId, quiz.regrades);
  if (inForce?.neverLower === request.neverLower && isDeepStrictEqual(inForce.rule, request.rule))
    return true;
  const protection = request.neverLower ? ', and no score goes down' : '';
  const summary = `Regraded ${nameOf(quiz, item)}: ${describeRule(request.rule, item)}${protection}.`;
  const entry = historyEntry(actor, quiz.id, summary);
  const isApplied = await updateWithHistory(entry, Quizzes, asRegraded(quiz), {
    $push: { regrades: regrade },
    $set: { rescoreId: newId() },
  });
  if (isApplied) await queueRelativesIfNeeded(quiz);
  return isApplied;
}

export async function undoRegrade(actor: Actor, quizId: string, regradeId: string): Promise<void> {
  await refuseUnlessSeesEveryone(actor, 'A regrade reaches');
  const quiz = await loadQuiz(actor, quizId);
  const regrade = quiz.regrades.find(({ id }) => id === regradeId);
  if (regrade === undefined) throw new Problem('not-found', 'This quiz has no such regrade.');
  const item = await loadWording(quiz, regrade.wordingIds[0]!);
  await updateWithHistory(
    historyEntry(
      actor,
      quizId,
      `Undid the regrade of ${nameOf(quiz, item)} (${describeRule(regrade.rule, item)}).`,
    ),
    Quizzes,
    { ...quizFilter(quiz), regrades: { $elemMatch: { id: regradeId, undoneAt: null } } },
    { $set: { 'regrades.$.undoneAt': new Date(), rescoreId: newId() } },
  );
}
