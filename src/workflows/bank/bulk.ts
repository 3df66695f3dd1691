// What staff do to many questions at once. Each action says how many it reached.
import { groupBy } from '../../domain/grouping.js';
import { versionKey, type Tags } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { deleteApprovals, storeApprovals } from '../../store/approvals.js';
import type { Actor } from '../../store/audit.js';
import { setTags } from '../../store/item-details.js';
import {
  BATCH,
  findItems,
  insertItems,
  versionHeads,
  type BankRef,
  type StoredItem,
} from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { deleteRejections, storeRejections } from '../../store/rejections.js';
import { withRatings } from '../assembly/ratings.js';
import { withObjectivesIn } from '../objectives/objectives.js';
import { queueLearning, taggingOf, tagUntagged } from '../objectives/suggestions.js';
import { approvedInQuizzes } from './approved.js';
import { bankCourses, loadRows } from './bank.js';
import { listBank, type BankRow } from './listing.js';

const idsOf = (refs: BankRef[]): string[] => refs.map(({ itemId }) => itemId);

/** The ticked questions as they now stand, in the order ticked. Only courses that they teach count. */
export async function tickedRows(actor: Actor, refs: BankRef[]): Promise<BankRow[]> {
  const rows = new Map<string, BankRow>();
  for (const { courseId } of await bankCourses(actor)) {
    if (!refs.some((ref) => ref.courseId === courseId)) continue;
    for (const row of await listBank(actor, [courseId], { approval: 'any' }))
      rows.set(courseId + row.itemId, row);
  }
  const found = refs.flatMap(({ courseId, itemId }) => rows.get(courseId + itemId) ?? []);
  if (found.length === 0) throw new Problem('invalid', 'Tick at least one question.');
  return found;
}

/** For an action that changes questions, or gives them away. */
export async function ownRows(actor: Actor, refs: BankRef[]): Promise<BankRow[]> {
  if (refs.every(({ courseId }) => courseId === actor.courseId)) return tickedRows(actor, refs);
  throw new Problem(
    'invalid',
    'Some of the ticked questions are of another course. Copy them to this one first, or untick them.',
  );
}

export async function tagRows(
  scope: InCourse,
  rows: BankRow[],
  tags: Partial<Tags>,
): Promise<void> {
  const { objectiveId } = tags;
  if (Object.keys(tags).length === 0) throw new Problem('invalid', 'Choose a tag to give them.');
  if (objectiveId && !(await objectivesOf(scope)).some(({ id }) => id === objectiveId))
    throw new Problem('conflict', 'That objective has been removed. Choose another.');
  await setTags(scope, idsOf(rows), tags);
  if (objectiveId !== undefined) await queueLearning(scope);
}

export async function acceptSuggestions(scope: InCourse, rows: BankRow[]): Promise<number> {
  const { suggestionFor } = await taggingOf(scope);
  const choices = [];
  // In small batches, between which the process serves others.
  for (let start = 0; start < rows.length; start += BATCH / 5) {
    for (const item of await findItems(scope.institutionId, rows.slice(start, start + BATCH / 5))) {
      const objectiveId = suggestionFor(item)?.id;
      if (objectiveId) choices.push({ itemId: item.itemId, objectiveId });
    }
  }
  return tagUntagged(scope, choices);
}

/** Approval covers the words that were ticked, so a question edited since is passed over. */
export async function approveRows(
  scope: InCourse,
  rows: BankRow[],
  ticked: BankRef[],
): Promise<{ approved: number; edited: number; retired: number }> {
  const keys = new Set(ticked.map(versionKey));
  const heads = await versionHeads(scope, idsOf(rows));
  const seen = new Set(heads.flatMap((head) => (keys.has(versionKey(head)) ? head.wordingId : [])));
  const inUse = rows.filter(({ approval }) => approval !== 'retired');
  const read = inUse.filter((row) => seen.has(row.wordingId) || row.approval === 'approved');
  await storeApprovals(scope, read);
  return {
    approved: read.length,
    edited: inUse.length - read.length,
    retired: rows.length - inUse.length,
  };
}

/** Gives how many stay approved, because a quiz has them so. */
export async function withdrawRows(scope: InCourse, rows: BankRow[]): Promise<number> {
  await deleteApprovals(scope, rows);
  const inQuizzes = await approvedInQuizzes(scope);
  return rows.filter(({ wordingId }) => inQuizzes.has(wordingId)).length;
}

/** One that was rejected stays a bad example for the writer. */
export async function retireRows(scope: InCourse, rows: BankRow[]): Promise<void> {
  const inUse = rows.filter(({ approval }) => approval !== 'retired');
  await storeRejections(scope, inUse, { judged: false });
}

/** Gives how many stay retired, because a regrade or an administrator found them at fault. */
export async function restoreRows(actor: Actor, rows: BankRow[]): Promise<number> {
  await deleteRejections(actor, idsOf(rows));
  return (await tickedRows(actor, rows)).filter(({ approval }) => approval === 'retired').length;
}

/**
 * Stores other courses' questions as this one's drafts, but for those that it has. They keep their
 * sources, and the wording ids that their statistics go by. Gives how many it lacked.
 */
export async function copyRows(target: InCourse, rows: BankRef[]): Promise<number> {
  const held = new Set(idsOf(await versionHeads(target, idsOf(rows))));
  const lacking = rows.filter(({ itemId }) => !held.has(itemId));
  const items: StoredItem[] = [];
  for (const [courseId, own] of groupBy(await loadRows(target, lacking), (item) => item.courseId))
    items.push(...(await withRatings({ ...target, courseId }, own)));
  const copies = await withObjectivesIn(target, items);
  await insertItems(
    target,
    copies.map((item) => ({ ...item, version: 1 })),
  );
  await queueLearning(target);
  return copies.length;
}
