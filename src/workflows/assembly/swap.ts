// One question of an exam for another from the bank.
import { isIn, quotasOf, type Quota } from '../../domain/blueprint.js';
import { versionKey, type Details, type ItemVersion } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { mapInTurns, slicesOf } from '../../domain/turns.js';
import { expectedAt, mediansOf } from '../../psychometrics/curve.js';
import type { ItemEstimate } from '../../psychometrics/fit.js';
import type { Actor } from '../../store/audit.js';
import { loadForms, type StoredQuiz } from '../../store/quizzes.js';
import { keepApproval, type ApprovedQuestion } from '../bank/approved.js';
import { gatherGroups } from '../quizzes/arrange.js';
import { entryIfLive, loadEntry, questionNumber, swapEntry } from '../quizzes/entries.js';
import { candidateOutlines, candidatesFor, onOneScale, questionsIn } from './candidates.js';
import type { Outline } from './outline.js';
import { entryFor, usedItemIds } from './plan.js';
import { keepsOut } from './relatives.js';
import { questionsOf, type ItemMap } from './item-map.js';

const MOST_OFFERED = 15;
/** A bank of repeats is not searched to its end. */
const MOST_TRIED = 200;

export interface Alternative {
  question: ItemVersion & Pick<Details, 'tags'>;
  /** What an average student would score on it. Null if it is not calibrated. */
  share: number | null;
  isUsed: boolean;
  /** The lines whose count it would change. */
  changes: { quota: Quota; by: 1 | -1 }[];
}

export const averageScoreOn = (estimate: ItemEstimate | null): number | null =>
  estimate && expectedAt(mediansOf(estimate), 0).mean;

async function refusalFor(
  quiz: StoredQuiz,
  own: ApprovedQuestion[],
  itemId: string,
): Promise<(question: ItemVersion) => boolean> {
  const others = (await loadForms(quiz)).filter(({ id }) => id !== quiz.id);
  const keptOut = keepsOut(
    (await Promise.all(others.map(questionsIn))).flat(),
    own.filter((question) => question.itemId !== itemId),
  );
  return (question) => question.itemId === itemId || keptOut(question);
}

async function withWords(actor: Actor, outlines: Outline[], words: string): Promise<Outline[]> {
  if (words.trim() === '') return outlines;
  const itemIds = outlines.map(({ itemId }) => itemId);
  const found = await candidatesFor(actor, { words, borrows: false }, itemIds);
  const holding = new Set(found.map(versionKey));
  return outlines.filter((outline) => holding.has(versionKey(outline)));
}

/** Those that leave the tally as it is come first, and then the nearest in difficulty. */
export async function alternativesTo(
  actor: Actor,
  { quiz, blueprint, places }: ItemMap,
  old: ApprovedQuestion,
  objectiveId: string | null,
): Promise<Alternative[]> {
  const [{ outlines, readWhole }, used, isRefused] = await Promise.all([
    candidateOutlines(actor, objectiveId),
    usedItemIds(actor, quiz.id),
    refusalFor(quiz, questionsOf(places), old.itemId),
  ]);
  const bank = await withWords(actor, outlines, blueprint.words);
  const estimateOf = onOneScale(questionsOf(places), bank);
  const quotas = quotasOf(blueprint);
  const was = averageScoreOn(estimateOf(old));
  const ranked = bank
    .map((question) => {
      const share = averageScoreOn(estimateOf(question));
      const changes = quotas
        .filter((quota) => isIn(quota, question) !== isIn(quota, old))
        .map((quota) => ({ quota, by: isIn(quota, question) ? (1 as const) : (-1 as const) }));
      const [own, its] = [question, old].map(({ tags }) => tags.judgedDifficulty ?? 5.5);
      const apart = share === null || was === null ? 0.2 + Math.abs(own! - its!) / 20 : share - was;
      const isUsed = used.has(question.itemId);
      const rank =
        4 * changes.length + 2 * +(question.kind !== old.kind) + +isUsed + Math.abs(apart);
      return { question, share, isUsed, changes, rank };
    })
    .sort((one, other) => one.rank - other.rank);
  const offered: Alternative[] = [];
  for (const some of slicesOf(ranked.slice(0, MOST_TRIED), 2 * MOST_OFFERED)) {
    const items = await readWhole(some.map(({ question }) => question));
    await mapInTurns(some, ({ question: { tags }, ...fit }, at) => {
      const question = { ...items[at]!, tags };
      if (offered.length < MOST_OFFERED && !isRefused(question)) offered.push({ ...fit, question });
    });
    if (offered.length === MOST_OFFERED) break;
  }
  return offered;
}

/** The new question takes the old one's place and marks. `seen` is its `versionKey` as it was shown. */
export async function swap(
  actor: Actor,
  quiz: StoredQuiz,
  itemId: string,
  seen: string,
): Promise<string> {
  const old = await loadEntry(quiz, itemId);
  const [next] = await candidatesFor(actor, { words: '', borrows: false }, [seen.split('@')[0]!]);
  if (next === undefined || versionKey(next) !== seen)
    throw new Problem('conflict', 'That question has changed or left the bank. Choose again.');
  if ((await refusalFor(quiz, await questionsIn(quiz), itemId))(next))
    throw new Problem('conflict', 'This exam now has that question or a relative. Choose another.');
  await keepApproval(quiz, [old]);
  const history = entryIfLive(actor, quiz, `Swapped question ${questionNumber(quiz, itemId)}.`);
  if (!(await swapEntry(quiz, old, await entryFor(quiz, next), history)))
    throw new Problem('conflict', 'Somebody changed that question meanwhile. Look at it first.');
  await gatherGroups(quiz);
  return next.itemId;
}
