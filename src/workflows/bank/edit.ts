// Writes and edits questions in the bank itself. Quizzes keep their versions until they are updated.
import type { Draft, Item } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { isSameQuestion, keyIdentity, sameWords } from '../../domain/question.js';
import { newId } from '../../plumbing/ids.js';
import { storeApprovals } from '../../store/approvals.js';
import type { Actor } from '../../store/audit.js';
import { setTags } from '../../store/item-details.js';
import {
  insertItems,
  insertRevision,
  itemIdsWithStimulus,
  latestVersions,
  type StoredItem,
} from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { checksOn, refuseIfFaulty, typedItem, type TypedItem } from '../questions/edit.js';
import { queueModelChecks } from '../questions/model-checks.js';
import { nextVersion } from '../questions/versions.js';
import { CHANGED_MEANWHILE } from '../quizzes/entries.js';
import { approvedWordings } from './approved.js';
import { loadRows } from './bank.js';
import { reuseRules } from './reuse-rules.js';

export async function loadLatest(scope: InCourse, itemId: string): Promise<StoredItem> {
  const [item] = await loadRows(scope, await latestVersions(scope, [itemId]));
  const { pretestItemIds } = await reuseRules(scope.institutionId, []);
  if (item && !pretestItemIds.includes(itemId)) return item;
  throw new Problem('not-found', "This course's item bank has no such question.");
}

/** The course's other questions that show this one's scenario. */
export async function sharingStimulus(item: StoredItem): Promise<StoredItem[]> {
  if (item.stimulus === null) return [];
  const { id } = item.stimulus;
  const latest = await latestVersions(item, await itemIdsWithStimulus(item, id));
  return loadRows(
    item,
    latest.filter(({ itemId, stimulus }) => itemId !== item.itemId && stimulus?.id === id),
  );
}

/** Whoever types a question has read it, so it is approved. */
export async function writeInBank(actor: Actor, typed: TypedItem): Promise<string> {
  const item = await typedItem(actor, inCourse(actor), typed);
  await storeApprovals(actor, [item]);
  await insertItems(actor, [item]);
  await queueModelChecks(actor, [item]);
  return item.itemId;
}

/** Another key makes another wording, so that no earlier answer or regrade is read against it. */
export async function reviseInBank(
  before: StoredItem,
  changes: Partial<Draft>,
  { asNewWording = false } = {},
): Promise<Item> {
  const next = nextVersion(before, changes, before.version + 1);
  if (asNewWording || keyIdentity(next) !== keyIdentity(before)) next.wordingId = newId();
  if ((await approvedWordings(before)).has(before.wordingId)) await storeApprovals(before, [next]);
  // It keeps its place in the bank, which lists the newest first.
  next.createdAt = before.createdAt;
  if (!(await insertRevision(before, next))) throw new Problem('conflict', CHANGED_MEANWHILE);
  await queueModelChecks(before, [next]);
  return next;
}

/** Gives the questions that got a new version: none if only tags changed. */
export async function editInBank(
  before: StoredItem,
  seenVersion: number,
  { question, tags }: TypedItem,
): Promise<Item[]> {
  if (before.version !== seenVersion) throw new Problem('conflict', CHANGED_MEANWHILE);
  if (isSameQuestion(before, question)) {
    await setTags(before, [before.itemId], tags);
    return [];
  }
  await refuseIfFaulty(before, question);
  // A judge's verdict was on the words and key that it saw.
  const isJudged = sameWords(before, question) && keyIdentity(before) === keyIdentity(question);
  const checks = isJudged ? before.checks : await checksOn(before, question, before.source);
  const changes = { ...question, tags: { ...before.tags, ...tags }, checks };
  const revised = [await reviseInBank(before, changes)];
  const { stimulus } = question;
  if (stimulus && stimulus.text !== before.stimulus?.text)
    for (const other of await sharingStimulus(before))
      revised.push(await reviseInBank(other, { stimulus }));
  return revised;
}
