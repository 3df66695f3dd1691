import type { Draft, Item, VersionRef } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import type { QuizEntry } from '../../domain/quiz.js';
import { audit, type Actor } from '../../store/audit.js';
import {
  insertItems,
  insertRevision,
  loadItems,
  newestVersion,
  type StoredItem,
} from '../../store/items.js';
import { loadQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { storeRejections } from '../../store/rejections.js';
import { nextVersion } from '../questions/versions.js';

export const MOST_QUESTIONS = 200;

export type Entry = QuizEntry & { item: StoredItem };

export async function loadEntry(quiz: StoredQuiz, itemId: string): Promise<Entry> {
  const entry = quiz.entries.find((one) => one.itemId === itemId);
  if (entry === undefined)
    throw new Problem('not-found', 'That question is no longer in this quiz.');
  const [item] = await loadItems(quiz, [entry]);
  return { ...entry, item: item! };
}

export function questionNumber(quiz: StoredQuiz, itemId: string): number {
  return quiz.entries.findIndex((entry) => entry.itemId === itemId) + 1;
}

/** Shaping a draft is not worth a record; changing what students get is. */
export async function auditIfLive(actor: Actor, quiz: StoredQuiz, summary: string): Promise<void> {
  if (quiz.publishedAt) await audit(actor, quiz.id, summary);
}

export function checkRoomFor(quiz: Pick<StoredQuiz, 'entries'>, count: number): void {
  if (quiz.entries.length + count <= MOST_QUESTIONS) return;
  throw new Problem('invalid', `A quiz holds at most ${MOST_QUESTIONS} questions.`);
}

/** Appends items to a quiz's last section. Adding the same ones again changes nothing. */
export async function addItems(quiz: StoredQuiz, items: Item[], approved: boolean): Promise<void> {
  await insertItems(quiz, items);
  const sectionId = quiz.sections.at(-1)!.id;
  const entries = items.map(({ itemId, version, points }) => ({
    itemId,
    version,
    approved,
    sectionId,
    points,
  }));
  await Quizzes.updateOne(
    { ...quizFilter(quiz), 'entries.itemId': { $nin: items.map(({ itemId }) => itemId) } },
    { $push: { entries: { $each: entries } } },
  );
}

/** Puts another item, or another version, where an entry stands. False if that entry has changed. */
export async function swapEntry(
  quiz: StoredQuiz,
  old: QuizEntry,
  next: VersionRef & Pick<QuizEntry, 'approved'>,
): Promise<boolean> {
  const { matchedCount } = await Quizzes.updateOne(
    { ...quizFilter(quiz), entries: { $elemMatch: { itemId: old.itemId, version: old.version } } },
    {
      $set: {
        'entries.$.itemId': next.itemId,
        'entries.$.version': next.version,
        'entries.$.approved': next.approved,
      },
    },
  );
  return matchedCount === 1;
}

export const CHANGED_MEANWHILE =
  'Somebody changed this question while you were editing it. Copy what you need, then open it again.';

/** Stores changes as the item's next version, for new attempts. Those under way keep what they show. */
export async function reviseEntry(
  quiz: StoredQuiz,
  entry: Entry,
  changes: Partial<Draft>,
  { approved, keepKey = false }: { approved: boolean; keepKey?: boolean },
): Promise<void> {
  // Another quiz may share the item and have gone further.
  const next = nextVersion(entry.item, changes, (await newestVersion(quiz, entry.itemId)) + 1);
  if (keepKey) next.key = entry.item.key;
  if (!(await insertRevision(quiz, next)) || !(await swapEntry(quiz, entry, { ...next, approved })))
    throw new Problem('conflict', CHANGED_MEANWHILE);
}

/** Approval names the versions that the instructor saw, so it never covers words they did not. */
export async function setApproved(
  actor: Actor,
  quiz: StoredQuiz,
  seen: QuizEntry[],
  approved: boolean,
): Promise<void> {
  if (seen.length === 0) return;
  const matches = seen.map(({ itemId, version }) => ({
    'entry.itemId': itemId,
    'entry.version': version,
  }));
  await Quizzes.updateOne(
    quizFilter(quiz),
    { $set: { 'entries.$[entry].approved': approved } },
    { arrayFilters: [{ $or: matches }] },
  );

  const numbers = seen.map(({ itemId }) => questionNumber(quiz, itemId)).join(', ');
  await auditIfLive(actor, quiz, `${approved ? 'Approved' : 'Withdrew'} question ${numbers}.`);
}

/** Takes a question out of new attempts. A rejected one also leaves the bank, as a bad example. */
export async function removeEntry(
  actor: Actor,
  quizId: string,
  itemId: string,
  { rejected }: { rejected: boolean },
): Promise<void> {
  const quiz = await loadQuiz(actor, quizId);
  const entry = await loadEntry(quiz, itemId);
  if (rejected) await storeRejections(quiz, [entry], { judged: true });
  await Quizzes.updateOne(quizFilter(quiz), { $pull: { entries: { itemId } } });
  await auditIfLive(actor, quiz, `Removed question ${questionNumber(quiz, itemId)}.`);
}
