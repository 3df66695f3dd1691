import {
  NO_TAGS,
  type CheckResult,
  type Draft,
  type Item,
  type Tags,
  type VersionRef,
} from '../../domain/item.js';
import type { Key } from '../../domain/kinds/index.js';
import type { Citation } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import {
  isSameQuestion,
  keyIdentity,
  partsOf,
  sameWords,
  type Question,
  type Stimulus,
} from '../../domain/question.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { isStopWord, words } from '../../materials/words.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { historyEntry, type Actor } from '../../store/audit.js';
import { setTags } from '../../store/item-details.js';
import { loadVersions } from '../../store/items.js';
import { pathsMatching, storedDocuments } from '../../store/materials.js';
import type { InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { literally } from '../../store/search.js';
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
  /** Those that were changed. */
  tags: Partial<Tags>;
}

const check = isolated<typeof checksInQuiz>(
  new URL('./checks.js', import.meta.url),
  'checksInQuiz',
);

const NEAREST_FILES = 10;
const WORDS_SOUGHT = 16;

/** The database picks the files that share most words with it, so a save never indexes the whole course. */
function pathsNear(scope: InCourse, question: Question): Promise<string[]> {
  const texts = [question.stem, ...partsOf(question).map(({ text }) => text)];
  const sought = [...new Set(words(texts.join(' ')))]
    .filter((word) => !isStopWord(word))
    .sort((one, other) => other.length - one.length)
    .slice(0, WORDS_SOUGHT)
    // Its opening matches its other forms too.
    .map((word) => literally(word.slice(0, 7)));
  return pathsMatching(scope, sought, NEAREST_FILES);
}

/** The same checks that a written question gets, beside the entries of a quiz, if any. */
export async function checksOn(
  scope: InCourse & { entries?: VersionRef[] },
  question: Question,
  source: Citation | null,
  itemId?: string,
): Promise<CheckResult[]> {
  const [documents, others] = await Promise.all([
    storedDocuments(scope, source ? [source.path] : await pathsNear(scope, question)),
    loadVersions(
      scope,
      (scope.entries ?? []).filter((entry) => entry.itemId !== itemId),
    ),
  ]);
  // Indexing even one file can hold up the process. Without any, a process is not worth starting.
  return (
    await (documents.length > 0 ? check : checksInQuiz)(documents, [question], others)
  ).flat();
}

export async function refuseIfFaulty(scope: InCourse, question: Question): Promise<void> {
  const fault = faultInQuestion(question);
  if (fault) throw new Problem('invalid', fault);
  await checkImagesHeld(scope, question);
}

/** A typed question's first version, checked. */
export async function typedItem(
  { personId }: Actor,
  scope: InCourse & { entries?: VersionRef[] },
  { question, tags }: TypedItem,
): Promise<Item> {
  await refuseIfFaulty(scope, question);
  const draft: Draft = {
    ...question,
    source: null,
    author: { kind: 'person', personId },
    tags: { ...NO_TAGS, ...tags },
    checks: await checksOn(scope, question, null),
  };
  return firstVersion(draft, []);
}

export async function writeOwnItem(
  actor: Actor,
  quiz: StoredQuiz,
  typed: TypedItem,
): Promise<string> {
  checkRoomFor(quiz, 1);
  const item = await typedItem(actor, quiz, typed);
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
  if (isSameQuestion({ ...corrected(item, quiz.regrades), points: entry.points }, question)) {
    await setTags(quiz, [item.itemId], tags);
    return { earlierWordingAnswered: false, regrade: null };
  }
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
