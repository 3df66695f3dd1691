import { isDeepStrictEqual } from 'node:util';
import {
  asQuestion,
  type ChoiceDraft,
  type ItemVersion,
  type ChoiceQuestion,
} from '../../domain/item.js';
import type { Citation, CourseDocument } from '../../domain/passage.js';
import { newId } from '../../plumbing/ids.js';

export function asDraft(item: ItemVersion): ChoiceDraft {
  const { explanation, concept, source, author, verdicts, judgedDifficulty } = item;
  const rationales = item.options.map((option) => option.rationale);
  return {
    ...asQuestion(item),
    rationales,
    explanation,
    concept,
    source,
    author,
    verdicts,
    judgedDifficulty,
  };
}

function passageAt(documents: CourseDocument[], source: Citation | null): string | null {
  const passages = documents.find(({ path }) => path === source?.path)?.passages;
  return passages?.find(({ locator }) => locator === source?.locator)?.text ?? null;
}

export function firstVersion(
  draft: ChoiceDraft,
  documents: CourseDocument[],
  itemId = newId(),
  makeId = newId,
): ItemVersion {
  const { answer, rationales, ...rest } = draft;
  const options = draft.options.map((text, at) => ({
    id: makeId(),
    text,
    rationale: rationales[at] ?? '',
  }));
  const key = options[answer];
  if (key === undefined) throw new Error('A draft has a key that is not among its options.');
  return {
    ...rest,
    itemId,
    version: 1,
    wordingId: makeId(),
    options,
    keyId: key.id,
    explainedId: key.id,
    sourcePassage: passageAt(documents, draft.source),
    createdAt: new Date(),
  };
}

export function sameWords(one: ChoiceQuestion, other: ChoiceQuestion): boolean {
  return one.stem === other.stem && isDeepStrictEqual(one.options, other.options);
}

/** New words get new ids, so that a stored choice always means what the student read. */
export function nextVersion(
  before: ItemVersion,
  draft: ChoiceDraft,
  version: number,
  keepKey: boolean,
): ItemVersion {
  const next = {
    ...firstVersion(draft, [], before.itemId),
    version,
    sourcePassage: before.sourcePassage,
  };
  if (!sameWords(asQuestion(before), draft)) return next;
  const options = before.options.map((option, at) => ({
    ...option,
    rationale: draft.rationales[at] ?? '',
  }));
  const answerId = options[draft.answer]?.id ?? before.keyId;
  return {
    ...next,
    wordingId: before.wordingId,
    options,
    keyId: keepKey ? before.keyId : answerId,
    explainedId: draft.explanation === before.explanation ? before.explainedId : answerId,
  };
}
