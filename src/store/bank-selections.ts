// The questions ticked in the bank. A page's address names them, so that ticks outlast paging,
// searching and editing, and two tabs do not disturb each other.
import { derivedId } from '../plumbing/ids.js';
import type { BankRef } from './items.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';

const KEPT_SECONDS = 24 * 3600;

const BankSelections = defineOwnedModel<InCourse & { id: string; refs: BankRef[]; usedAt: Date }>(
  'bankSelections',
  { courseId: text, id: text, refs: embedded, usedAt: Date },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ usedAt: 1 }, { expireAfterSeconds: KEPT_SECONDS }],
  ],
);

/** Gives its id, which is empty if nothing is ticked. */
export async function storeSelection(scope: InCourse, ticked: BankRef[]): Promise<string> {
  if (ticked.length === 0) return '';
  const refs = ticked.map(({ courseId, itemId, version }) => ({ courseId, itemId, version }));
  const id = derivedId('selection', JSON.stringify(refs));
  await BankSelections.collection.updateOne(
    { ...inCourse(scope), id },
    { $set: { refs, usedAt: new Date() } },
    { upsert: true },
  );
  return id;
}

export async function loadSelection(scope: InCourse, id: string): Promise<BankRef[]> {
  if (id === '') return [];
  return (await BankSelections.findOne({ ...inCourse(scope), id }).lean())?.refs ?? [];
}
