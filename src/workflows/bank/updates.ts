// Brings corrections that were made in the bank, or came in a file, to the quizzes that use them.
import { groupBy } from '../../domain/grouping.js';
import { versionKey, type ItemVersion } from '../../domain/item.js';
import type { Key } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, isSameQuestion, keyIdentity } from '../../domain/question.js';
import type { QuizEntry } from '../../domain/quiz.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { wordingsShown } from '../../store/attempts.js';
import type { Actor } from '../../store/audit.js';
import { latestVersions, loadVersions, withVersions, type StoredItem } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { ofQuiz, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { gatherGroups } from '../quizzes/arrange.js';
import { entryIfLive, questionNumber, swapEntry } from '../quizzes/entries.js';
import { loadRows } from './bank.js';
import { reviseInBank } from './edit.js';

export interface Outdated {
  entry: QuizEntry;
  number: number;
  /** As the quiz marks it. */
  held: ItemVersion;
  latest: StoredItem;
}

export interface QuizUpdate {
  quiz: StoredQuiz;
  outdated: Outdated[];
  isAnswered: boolean;
  /** Wordings that students were shown, which the bank's key would mark differently. */
  regrades: { number: number; wordingId: string; key: Key }[];
}

async function updateOf(quiz: StoredQuiz, latestOf: Map<string, StoredItem>): Promise<QuizUpdate> {
  const isNamed = ({ itemId }: { itemId: string }): boolean => latestOf.has(itemId);
  const shown = await wordingsShown(ofQuiz(quiz));
  const [entries, answered] = await Promise.all([
    withVersions(quiz, quiz.entries.filter(isNamed)),
    loadVersions(quiz, shown.filter(isNamed)),
  ]);
  const outdated = entries.flatMap(({ item, ...entry }) => {
    const [held, latest] = [corrected(item, quiz.regrades), latestOf.get(item.itemId)!];
    // A quiz sets its own marks.
    if (isSameQuestion(held, { ...latest, points: held.points })) return [];
    return { entry, number: questionNumber(quiz, item.itemId), held, latest };
  });
  const regrades = answered.flatMap((wording) => {
    const { key, kind } = latestOf.get(wording.itemId)!;
    const number = questionNumber(quiz, wording.itemId);
    const differs =
      number > 0 &&
      kind === wording.kind &&
      ruleFor(wording, quiz.regrades).kind === 'rekey' &&
      keyIdentity(corrected(wording, quiz.regrades)) !== keyIdentity({ kind, key }) &&
      faultOf({ ...wording, key }) === null;
    return differs ? { number, wordingId: wording.wordingId, key } : [];
  });
  return { quiz, outdated, isAnswered: shown.length > 0, regrades };
}

/** The course's quizzes that ask or mark any of these questions otherwise than the bank does. */
export async function updatesFor(scope: InCourse, itemIds: string[]): Promise<QuizUpdate[]> {
  const quizzes = await Quizzes.find({
    ...inCourse(scope),
    isPretest: false,
    'entries.itemId': { $in: itemIds },
  })
    .sort('-createdAt')
    .lean();
  const used = new Set(quizzes.flatMap(({ entries }) => entries.map(({ itemId }) => itemId)));
  const heads = await latestVersions(
    scope,
    itemIds.filter((itemId) => used.has(itemId)),
  );
  const latestOf = new Map((await loadRows(scope, heads)).map((item) => [item.itemId, item]));
  const updates = await Promise.all(quizzes.map((quiz) => updateOf(quiz, latestOf)));
  return updates.filter(({ outdated, regrades }) => outdated.length + regrades.length > 0);
}

/** Stands for what an update would do, so that it does only what its page showed. */
export const describeUpdate = ({ quiz, outdated }: QuizUpdate): string[] => [
  quiz.id,
  ...outdated.flatMap(({ entry, latest }) => [versionKey(entry), versionKey(latest)]),
];

/** The version to put in the quizzes: stored with its key, and never a second key for one wording. */
async function versionFor(all: Outdated[]): Promise<ItemVersion> {
  const { latest } = all[0]!;
  const [stored] = await loadVersions(latest, [latest]);
  const asNewWording = all.some(
    ({ held }) => held.wordingId === latest.wordingId && keyIdentity(held) !== keyIdentity(latest),
  );
  const isReady = !asNewWording && isSameQuestion(stored!, latest);
  return isReady ? latest : reviseInBank(latest, {}, { asNewWording });
}

/** New attempts get the bank's versions. Those under way or submitted keep what they showed. */
export async function applyUpdates(actor: Actor, updates: QuizUpdate[]): Promise<void> {
  const versions = new Map<string, ItemVersion>();
  const byItem = groupBy(
    updates.flatMap(({ outdated }) => outdated),
    ({ entry }) => entry.itemId,
  );
  for (const [itemId, all] of byItem) versions.set(itemId, await versionFor(all));
  for (const { quiz, outdated } of updates) {
    for (const { entry, number, held, latest } of outdated) {
      const rekeyed = keyIdentity(held) === keyIdentity(latest) ? '' : ', with a new key,';
      const summary = `Updated question ${number}${rekeyed} from the item bank.`;
      const next = { ...versions.get(entry.itemId)!, approved: entry.approved };
      if (!(await swapEntry(quiz, entry, next, entryIfLive(actor, quiz, summary))))
        throw new Problem('conflict', `Somebody has just changed “${quiz.title}”. Look again.`);
    }
    if (outdated.some(({ held, latest }) => held.stimulus?.id !== latest.stimulus?.id))
      await gatherGroups(quiz);
  }
}
