// Puts an uploaded bank's questions in the course. Doing so twice, even at once, adds no more.
import { draftOf, type BankItem } from '../../domain/bank.js';
import type { Item } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor } from '../../store/audit.js';
import { importRows, type BankImport } from '../../store/bank-imports.js';
import { insertItems, loadVersions } from '../../store/items.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { storeRejections } from '../../store/rejections.js';
import { reuseItems } from '../bank/bank.js';
import type { checksInBank } from '../questions/checks.js';
import { knownQuestions } from '../questions/known.js';
import { firstVersion, nextVersion } from '../questions/versions.js';
import { createQuiz } from '../quizzes/drafts.js';
import { checkRoomFor, entryIfLive } from '../quizzes/entries.js';
import { compareWithBank, type Match } from './compare.js';
import { planPlaces } from './places.js';

const check = isolated<typeof checksInBank>(
  new URL('../questions/checks.js', import.meta.url),
  'checksInBank',
);

/** The version that stands for a question of the file, and what it still needs. */
interface Incoming {
  given: BankItem;
  item: Item;
  needs: 'checking' | 'storing' | 'nothing';
}

function incoming({ personId }: Actor, match: Match): Incoming {
  const author = { kind: 'person', personId } as const;
  const { item: given, identity } = match;
  if (match.status === 'new')
    return {
      given,
      item: firstVersion(draftOf(given, author), [], match.itemId),
      needs: 'checking',
    };

  const { latest, alike } = match;
  if (match.status !== 'changed') return { given, item: latest, needs: 'nothing' };
  const version = latest.version + 1;
  // Another key makes another wording, so that no earlier answer or regrade is read against it.
  if (!alike)
    return {
      given,
      item: { ...firstVersion(draftOf(given, author), [], latest.itemId), version },
      needs: 'checking',
    };
  const reasons = [...identity.parts].flatMap(([words, id]) => {
    const rationale = given.feedback.rationales[id];
    return rationale ? [[alike.parts.get(words)!, rationale] as const] : [];
  });
  const feedback = {
    explanation: given.feedback.explanation || latest.feedback.explanation,
    rationales: { ...latest.feedback.rationales, ...Object.fromEntries(reasons) },
  };
  const keepOrder = latest.keepOrder || given.keepOrder;
  return { given, item: nextVersion(latest, { feedback, keepOrder }, version), needs: 'storing' };
}

async function matchesOf(actor: Actor, upload: BankImport): Promise<Match[]> {
  const items = (await importRows(upload)).flatMap((row) => ('item' in row ? row.item : []));
  if (items.length === 0) throw new Problem('invalid', 'This file has no question to import.');
  return compareWithBank(actor, items, upload.format);
}

async function incomingOf(actor: Actor, upload: BankImport): Promise<Incoming[]> {
  const all = (await matchesOf(actor, upload)).map((match) => incoming(actor, match));
  // An item's old words and its new ones can both be in a file.
  return [...new Map(all.map((one) => [one.item.itemId, one])).values()];
}

async function store(actor: Actor, all: Incoming[]): Promise<void> {
  const unchecked = all.filter(({ needs }) => needs === 'checking').map(({ item }) => item);
  const checks = unchecked.length > 0 ? await check(unchecked, await knownQuestions(actor)) : [];
  for (const [at, item] of unchecked.entries()) item.checks = checks[at]!;
  const unstored = all.filter(({ needs }) => needs !== 'nothing').map(({ item }) => item);
  // The bank lists the newest first, and so these in the file's order.
  const now = Date.now();
  for (const [at, item] of unstored.entries()) item.createdAt = new Date(now - at);
  await insertItems(actor, unstored);
}

export async function importToBank(actor: Actor, upload: BankImport): Promise<void> {
  await store(actor, await incomingOf(actor, upload));
}

/** Takes out of the bank those of the file's questions that came by an import, and gives how many. */
export async function undoImport(actor: Actor, upload: BankImport): Promise<number> {
  const held = (await matchesOf(actor, upload)).flatMap((match) =>
    'latest' in match && match.wasImported ? match.latest : [],
  );
  await storeRejections(actor, held, { judged: false });
  return held.length;
}

/** The questions wait for approval. Gives how many the quiz already had in another version. */
export async function importToQuiz(
  actor: Actor,
  upload: BankImport,
  quiz: StoredQuiz,
): Promise<number> {
  const [all, present] = await Promise.all([
    incomingOf(actor, upload),
    loadVersions(quiz, quiz.entries),
  ]);
  const held = new Map(present.map((item) => [item.itemId, item]));
  const added = all.filter(({ item }) => !held.has(item.itemId));
  checkRoomFor(quiz, added.length);
  await store(actor, all);
  if (added.length > 0) {
    const { items, place } = planPlaces(quiz, upload, added);
    const summary = `Imported ${counted(added.length, 'question')}.`;
    await reuseItems(quiz, items, entryIfLive(actor, quiz, summary));
    await place();
  }
  return all.filter(({ item, needs }) => {
    const kept = held.get(item.itemId);
    return kept && (needs === 'storing' || kept.wordingId !== item.wordingId);
  }).length;
}

export function quizForImport(
  actor: Actor,
  upload: BankImport,
  title: string,
): Promise<StoredQuiz> {
  checkRoomFor({ entries: [] }, upload.counts.questions);
  return createQuiz(actor, title, { id: derivedId('import', upload.id, title) });
}
