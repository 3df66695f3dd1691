import {
  asQuestion,
  type ChoiceDraft,
  type ChoiceQuestion,
  type CheckResult,
} from '../../domain/item.js';
import type { Citation } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { correctedKeyId, regradeInForce } from '../../domain/scoring.js';
import { Attempts } from '../../store/attempts.js';
import { audit, type Actor } from '../../store/audit.js';
import { loadVersions } from '../../store/items.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { storedDocuments } from '../../store/materials.js';
import {
  addItems,
  auditIfLive,
  CHANGED_MEANWHILE,
  checkRoomFor,
  questionNumber,
  reviseEntry,
  type Entry,
} from '../quizzes/entries.js';
import { checkImagesHeld } from './images.js';
import { verdictsInQuiz } from './checks.js';
import { asDraft, firstVersion, sameWords } from './versions.js';

export type TypedItem = Pick<
  ChoiceDraft,
  keyof ChoiceQuestion | 'explanation' | 'rationales' | 'concept' | 'judgedDifficulty'
>;

/** The same checks that a written question gets, beside the quiz's other questions. */
async function verdictsOn(
  quiz: StoredQuiz,
  typed: ChoiceQuestion,
  source: Citation | null,
  itemId?: string,
): Promise<CheckResult[]> {
  const [documents, others] = await Promise.all([
    storedDocuments(quiz, source ? [source.path] : undefined),
    loadVersions(
      quiz,
      quiz.entries.filter((entry) => entry.itemId !== itemId),
    ),
  ]);
  return verdictsInQuiz(documents, [typed], others.map(asQuestion)).flat();
}

/** An entry as the instructor should edit it: with the key that a regrade gave it, if any. */
export function currentDraft(quiz: StoredQuiz, { item }: Entry): ChoiceDraft {
  return asDraft({ ...item, keyId: correctedKeyId(item, quiz.regrades) });
}

export async function writeOwnItem(
  actor: Actor,
  quiz: StoredQuiz,
  typed: TypedItem,
): Promise<string> {
  checkRoomFor(quiz, 1);
  await checkImagesHeld(quiz, typed);
  const draft: ChoiceDraft = {
    ...typed,
    source: null,
    author: { kind: 'person', personId: actor.personId },
    verdicts: await verdictsOn(quiz, typed, null),
  };
  const item = firstVersion(draft, []);
  await addItems(quiz, [item], true);
  await auditIfLive(actor, quiz, `Added question ${quiz.entries.length + 1}.`);
  return item.itemId;
}

export type EditOutcome =
  | { kind: 'saved'; earlierWordingAnswered: boolean }
  /** Students have answered these very words, so a new key must go through a regrade. */
  | { kind: 'needs-regrade'; optionId: string };

export async function editItem(
  actor: Actor,
  quiz: StoredQuiz,
  entry: Entry,
  seenVersion: number,
  typed: TypedItem,
): Promise<EditOutcome> {
  if (entry.version !== seenVersion) throw new Problem('conflict', CHANGED_MEANWHILE);
  await checkImagesHeld(quiz, typed);
  const { item } = entry;
  const before = currentDraft(quiz, entry);
  const answered =
    (await Attempts.exists({ ...ofQuiz(quiz), 'shown.wordingId': item.wordingId })) !== null;
  const reworded = !sameWords(before, typed);
  const rekeyed = typed.answer !== before.answer;
  const keyIsFixed =
    !reworded && (answered || regradeInForce(item.wordingId, quiz.regrades) !== undefined);

  const draft = { ...before, ...typed };
  // A judge's verdict was on the words and key that it saw.
  if (reworded || rekeyed) draft.verdicts = await verdictsOn(quiz, typed, item.source, item.itemId);
  await reviseEntry(quiz, entry, draft, { approved: entry.approved, keepKey: keyIsFixed });
  const change = rekeyed && !keyIsFixed ? 'Edited, with a new key,' : 'Edited';
  await audit(actor, quiz.id, `${change} question ${questionNumber(quiz, item.itemId)}.`);

  const optionId = item.options[typed.answer]?.id;
  if (keyIsFixed && rekeyed && optionId) return { kind: 'needs-regrade', optionId };
  return { kind: 'saved', earlierWordingAnswered: answered && reworded };
}
