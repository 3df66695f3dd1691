import { NO_TAGS, type CheckResult, type Draft, type Tags } from '../../domain/item.js';
import type { Key } from '../../domain/kinds/index.js';
import type { Citation } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, keyIdentity, sameWords, type Question } from '../../domain/question.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { findShown } from '../../store/attempts.js';
import { audit, type Actor } from '../../store/audit.js';
import { loadVersions } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import {
  addItems,
  auditIfLive,
  CHANGED_MEANWHILE,
  checkRoomFor,
  questionNumber,
  reviseEntry,
  type Entry,
} from '../quizzes/entries.js';
import { checksInQuiz } from './checks.js';
import { checkImagesHeld } from './images.js';
import { firstVersion } from './versions.js';

/** What the editor sends. */
export interface TypedItem {
  question: Question;
  tags: Partial<Tags>;
}

/** The same checks that a written question gets, beside the quiz's other questions. */
async function checksOn(
  quiz: StoredQuiz,
  question: Question,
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
  return checksInQuiz(documents, [question], others).flat();
}

async function refuseIfFaulty(quiz: StoredQuiz, question: Question): Promise<void> {
  const fault = faultOf(question);
  if (fault) throw new Problem('invalid', fault);
  await checkImagesHeld(quiz, question);
}

export async function writeOwnItem(
  actor: Actor,
  quiz: StoredQuiz,
  { question, tags }: TypedItem,
): Promise<string> {
  checkRoomFor(quiz, 1);
  await refuseIfFaulty(quiz, question);
  const draft: Draft = {
    ...question,
    source: null,
    author: { kind: 'person', personId: actor.personId },
    tags: { ...NO_TAGS, ...tags },
    checks: await checksOn(quiz, question, null),
  };
  const item = firstVersion(draft, []);
  await addItems(quiz, [item], true);
  await auditIfLive(actor, quiz, `Added question ${quiz.entries.length + 1}.`);
  return item.itemId;
}

export type EditOutcome =
  | { kind: 'saved'; earlierWordingAnswered: boolean }
  /** Students have answered these very words, so a new key must go through a regrade. */
  | { kind: 'needs-regrade'; key: Key };

export async function editItem(
  actor: Actor,
  quiz: StoredQuiz,
  entry: Entry,
  seenVersion: number,
  { question, tags }: TypedItem,
): Promise<EditOutcome> {
  if (entry.version !== seenVersion) throw new Problem('conflict', CHANGED_MEANWHILE);
  await refuseIfFaulty(quiz, question);
  const { item } = entry;
  const answered = (await findShown(ofQuiz(quiz), item.wordingId)) !== undefined;
  const reworded = !sameWords(item, question);
  const rekeyed = keyIdentity(question) !== keyIdentity(corrected(item, quiz.regrades));
  const keyIsFixed =
    !reworded && (answered || regradeInForce(item.wordingId, quiz.regrades) !== undefined);

  // A judge's verdict was on the words and key that it saw.
  const checks =
    reworded || rekeyed ? await checksOn(quiz, question, item.source, item.itemId) : item.checks;
  const changes = { ...question, tags: { ...item.tags, ...tags }, checks };
  await reviseEntry(quiz, entry, changes, { approved: entry.approved, keepKey: keyIsFixed });
  const change = rekeyed && !keyIsFixed ? 'Edited, with a new key,' : 'Edited';
  await audit(actor, quiz.id, `${change} question ${questionNumber(quiz, item.itemId)}.`);

  if (keyIsFixed && rekeyed) return { kind: 'needs-regrade', key: question.key };
  return { kind: 'saved', earlierWordingAnswered: answered && reworded };
}
