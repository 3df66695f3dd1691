import { NO_TAGS, type CheckResult, type Draft, type Tags } from '../../domain/item.js';
import type { Key } from '../../domain/kinds/index.js';
import type { Citation } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { keyIdentity, sameWords, type Question, type Stimulus } from '../../domain/question.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { historyEntry, type Actor } from '../../store/audit.js';
import { loadVersions } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { reachedByKey, wordingsOf } from '../grades/regrade.js';
import { gatherGroups, setPoints } from '../quizzes/arrange.js';
import {
  addItems,
  CHANGED_MEANWHILE,
  checkRoomFor,
  entryIfLive,
  loadEntry,
  questionNumber,
  reviseEntry,
  type Entry,
} from '../quizzes/entries.js';
import { checksInQuiz, faultInQuestion } from './checks.js';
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
  const fault = faultInQuestion(question);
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
  await addItems(
    quiz,
    [item],
    true,
    entryIfLive(actor, quiz, `Added question ${quiz.entries.length + 1}.`),
  );
  if (item.stimulus) await gatherGroups(quiz);
  return item.itemId;
}

export interface EditOutcome {
  earlierWordingAnswered: boolean;
  /** Students were marked by the old key, so the new one reaches them only through a regrade. */
  regrade: { wordingId: string; key: Key; isEarlierWording: boolean } | null;
}

/** Gives the quiz's other questions that share a scenario its new text. */
async function shareStimulus(
  quiz: StoredQuiz,
  { itemId }: Entry,
  stimulus: Stimulus,
): Promise<void> {
  for (const item of await loadVersions(quiz, quiz.entries)) {
    if (
      item.itemId === itemId ||
      item.stimulus?.id !== stimulus.id ||
      item.stimulus.text === stimulus.text
    )
      continue;
    const entry = await loadEntry(quiz, item.itemId);
    const { key } = corrected(item, quiz.regrades);
    await reviseEntry(quiz, entry, { stimulus, key }, { approved: entry.approved });
  }
}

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
  const shown = await wordingsOf(quiz, item.itemId);
  const answered = shown.some(({ wordingId }) => wordingId === item.wordingId);
  const reworded = !sameWords(item, question);
  const rekeyed = keyIdentity(question) !== keyIdentity(corrected(item, quiz.regrades));
  const keyIsFixed =
    !reworded && (answered || regradeInForce(item.wordingId, quiz.regrades) !== undefined);

  // A judge's verdict was on the words and key that it saw.
  const checks =
    reworded || rekeyed ? await checksOn(quiz, question, item.source, item.itemId) : item.checks;
  const changes = { ...question, tags: { ...item.tags, ...tags }, checks };
  const change = rekeyed && !keyIsFixed ? 'Edited, with a new key,' : 'Edited';
  await reviseEntry(quiz, entry, changes, {
    history: historyEntry(
      actor,
      quiz.id,
      `${change} question ${questionNumber(quiz, item.itemId)}.`,
    ),
    approved: entry.approved,
    keepKey: keyIsFixed && keyIdentity(question) !== keyIdentity(item),
  });
  if (question.points !== entry.points) await setPoints(quiz, entry, question.points);
  if (question.stimulus) await shareStimulus(quiz, entry, question.stimulus);
  if (question.stimulus?.id !== item.stimulus?.id) await gatherGroups(quiz);

  const { key } = question;
  const stale = keyIsFixed ? item : reachedByKey(quiz, item, key, shown).at(-1);
  return {
    earlierWordingAnswered: answered && reworded,
    regrade:
      rekeyed && stale ? { wordingId: stale.wordingId, key, isEarlierWording: !keyIsFixed } : null,
  };
}
