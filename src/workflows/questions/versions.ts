import type { Draft, Item } from '../../domain/item.js';
import type { Citation, CourseDocument } from '../../domain/passage.js';
import { sameWords } from '../../domain/question.js';
import { newId } from '../../plumbing/ids.js';

function passageAt(documents: CourseDocument[], source: Citation | null): string | null {
  const passages = documents.find(({ path }) => path === source?.path)?.passages;
  return passages?.find(({ locator }) => locator === source?.locator)?.text ?? null;
}

export function firstVersion(
  draft: Draft,
  documents: CourseDocument[],
  itemId = newId(),
  wordingId = newId(),
): Item {
  return {
    ...draft,
    itemId,
    version: 1,
    wordingId,
    explainedKey: draft.key,
    sourcePassage: passageAt(documents, draft.source),
    createdAt: new Date(),
  };
}

/** New words make a new wording. Parts keep their ids, so a key can be corrected in both. */
export function nextVersion(before: Item, changes: Partial<Draft>, version: number): Item {
  const next = { ...before, ...changes, version, createdAt: new Date() };
  return {
    ...next,
    wordingId: sameWords(before, next) ? before.wordingId : newId(),
    explainedKey:
      next.feedback.explanation === before.feedback.explanation ? before.explainedKey : next.key,
  };
}
