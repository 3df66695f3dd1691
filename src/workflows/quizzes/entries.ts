import { versionKey, type Draft, type Item, type VersionRef } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import type { QuizEntry } from '../../domain/quiz.js';
import { historyEntry, updateWithHistory, type Actor, type NewEntry } from '../../store/audit.js';
import {
  insertItems,
  insertRevision,
  loadItems,
  newestVersion,
  type StoredItem,
} from '../../store/items.js';
import { loadQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { rejectWithTwins } from '../questions/known.js';
import { keepApproval } from '../bank/approved.js';
import { queueModelChecks } from '../questions/model-checks.js';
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
export function entryIfLive(actor: Actor, quiz: StoredQuiz, summary: string): NewEntry | null {
  return quiz.publishedAt ? historyEntry(actor, quiz.id, summary) : null;
}

export function checkRoomFor(quiz: Pick<StoredQuiz, 'entries'>, count: number): void {
  if (quiz.entries.length + count <= MOST_QUESTIONS) return;
  throw new Problem('invalid', `A quiz holds at most ${MOST_QUESTIONS} questions.`);
}

/** Appends items to a quiz's last section. Adding the same ones again changes nothing. */
export async function addItems(
  quiz: StoredQuiz,
  items: Item[],
  approved: boolean,
  history: NewEntry | null = null,
): Promise<void> {
  await insertItems(quiz, items);
  const sectionId = quiz.sections.at(-1)!.id;
  const entries = items.map(({ itemId, version, points }) => ({
    itemId,
    version,
    approved,
    sectionId,
    points,
  }));
  await updateWithHistory(
    history,
    Quizzes,
    { ...quizFilter(quiz), 'entries.itemId': { $nin: items.map(({ itemId }) => itemId) } },
    { $push: { entries: { $each: entries } } },
  );
  await queueModelChecks(quiz, items, quiz.id);
}

/** Puts another item, or another version, where an entry stands. False if that entry has changed. */
export function swapEntry(
  quiz: StoredQuiz,
  old: QuizEntry,
  next: VersionRef & Pick<QuizEntry, 'approved'>,
  history: NewEntry | null = null,
): Promise<boolean> {
  return updateWithHistory(
    history,
    Quizzes,
    { ...quizFilter(quiz), entries: { $elemMatch: { itemId: old.itemId, version: old.version } } },
    {
      $set: {
        'entries.$.itemId': next.itemId,
        'entries.$.version': next.version,
        'entries.$.approved': next.approved,
      },
    },
  );
}

export const CHANGED_MEANWHILE =
  'Somebody changed this question while you were editing it. Copy what you need, then open it again.';

/** Stores changes as the item's next version, for new attempts. Those under way keep what they show. */
export async function reviseEntry(
  quiz: StoredQuiz,
  entry: Entry,
  changes: Partial<Draft>,
  {
    approved,
    keepKey = false,
    history,
  }: { approved: boolean; keepKey?: boolean; history?: NewEntry | null },
): Promise<void> {
  // Another quiz may share the item and have gone further.
  const next = nextVersion(entry.item, changes, (await newestVersion(quiz, entry.itemId)) + 1);
  if (keepKey) next.key = entry.item.key;
  if (
    !(await insertRevision(quiz, next)) ||
    !(await swapEntry(quiz, entry, { ...next, approved }, history))
  )
    throw new Problem('conflict', CHANGED_MEANWHILE);
  await queueModelChecks(quiz, [next], quiz.id);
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
  const numbers = seen.map(({ itemId }) => questionNumber(quiz, itemId)).join(', ');
  await updateWithHistory(
    entryIfLive(actor, quiz, `${approved ? 'Approved' : 'Withdrew'} question ${numbers}.`),
    Quizzes,
    quizFilter(quiz),
    { $set: { 'entries.$[entry].approved': approved } },
    { arrayFilters: [{ $or: matches }] },
  );
}

/** Throws if a page showed a version, named by its `versionKey`, that the quiz no longer has. */
export function refuseUnseen(quiz: StoredQuiz, seen: string[], undone: string): void {
  const present = new Set(quiz.entries.map(versionKey));
  const changes = seen
    .filter((key) => !present.has(key))
    .map((key) => questionNumber(quiz, key.split('@')[0]!))
    .map((number) =>
      number ? `question ${number} was edited` : 'a question was taken out of this quiz',
    );
  if (changes.length === 0) return;
  throw new Problem(
    'conflict',
    `After you opened the page, ${[...new Set(changes)].join(' and ')}. What changed was not ${undone}: look at it first.`,
  );
}

/** Takes a question out of new attempts. A rejected one also leaves the bank, as a bad example. */
export async function removeEntry(
  actor: Actor,
  quizId: string,
  itemId: string,
  { rejected, seen = [] }: { rejected: boolean; seen?: string[] },
): Promise<void> {
  const quiz = await loadQuiz(actor, quizId);
  const entry = await loadEntry(quiz, itemId);
  refuseUnseen(quiz, seen, rejected ? 'rejected' : 'removed');
  if (rejected) await rejectWithTwins(quiz, entry.item);
  else await keepApproval(quiz, [entry]);
  await updateWithHistory(
    entryIfLive(actor, quiz, `Removed question ${questionNumber(quiz, itemId)}.`),
    Quizzes,
    { ...quizFilter(quiz), 'entries.itemId': itemId },
    { $pull: { entries: { itemId } } },
  );
}
