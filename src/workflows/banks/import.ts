// Puts an uploaded bank's questions in the course. Doing so twice, even at once, changes nothing more.
import { asQuestion, type ItemVersion } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor } from '../../store/audit.js';
import { importRows, type BankImport } from '../../store/bank-imports.js';
import { insertVersions, loadVersions } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { addItems, auditIfLive, checkRoomFor } from '../authoring/entries.js';
import { createQuiz } from '../authoring/quizzes.js';
import { asDraft, firstVersion, nextVersion } from '../authoring/versions.js';
import { compareWithBank, keyText, wordsOf, type Match } from './compare.js';
import type { verdictsOn } from './verdicts.js';

const check = isolated<typeof verdictsOn>(new URL('./verdicts.js', import.meta.url), 'verdictsOn');

/** The version that stands for a question of the file, and what it still needs. */
interface Incoming {
  item: ItemVersion;
  needs: 'checking' | 'storing' | 'nothing';
  /** What a quiz gets in its place, because a regrade has corrected its key. */
  rekeyed?: ItemVersion;
}

function incoming({ personId }: Actor, match: Match): Incoming {
  const { stem, options, answer, explanation, rationales, concept } = match.item;
  const author = { kind: 'person', personId } as const;
  const written = { stem, options, answer, explanation, rationales, concept, author };
  const draft = { ...written, source: null, verdicts: [], judgedDifficulty: null };
  if (match.standing === 'new')
    return { item: firstVersion(draft, [], match.itemId), needs: 'checking' };

  const { latest, corrected } = match;
  const version = latest.version + 1;
  if (match.standing !== 'changed') {
    const rekeyed = corrected.keyId !== latest.keyId && { rekeyed: { ...corrected, version } };
    return { item: latest, needs: 'nothing', ...rekeyed };
  }
  const before = asDraft(corrected);
  // Another key makes another wording, so that no earlier answer or regrade is read against it.
  if (wordsOf(before) !== wordsOf(draft) || keyText(before) !== keyText(draft))
    return { item: { ...firstVersion(draft, [], latest.itemId), version }, needs: 'checking' };
  const feedback = {
    explanation: explanation || before.explanation,
    rationales: corrected.options.map(
      ({ text, rationale }) => rationales[options.indexOf(text)] || rationale,
    ),
  };
  return {
    item: nextVersion(corrected, { ...before, ...feedback }, version, false),
    needs: 'storing',
  };
}

async function incomingOf(actor: Actor, upload: BankImport): Promise<Incoming[]> {
  const items = (await importRows(upload)).flatMap((row) => ('item' in row ? row.item : []));
  if (items.length === 0) throw new Problem('invalid', 'This file has no question to import.');
  const matches = await compareWithBank(actor, items);
  // An item's old words and its new ones can both be in a file.
  const byId = new Map(
    matches.map((match) => incoming(actor, match)).map((one) => [one.item.itemId, one]),
  );
  return [...byId.values()];
}

/** Gives the new questions their verdicts: beside `others` in a quiz, or else each alone. */
async function runChecks(actor: Actor, all: Incoming[], others?: ItemVersion[]): Promise<void> {
  const checked = others ? all : all.filter(({ needs }) => needs === 'checking');
  if (!checked.some(({ needs }) => needs === 'checking')) return;
  const questions = checked.map(({ item }) => asQuestion(item));
  const quizzes = others
    ? [[...others.map(asQuestion), ...questions]]
    : questions.map((one) => [one]);
  const verdicts = (await check(await storedDocuments(actor), quizzes)).slice(others?.length);
  for (const [at, { item, needs }] of checked.entries()) {
    if (needs === 'checking') item.verdicts = verdicts[at]!;
  }
}

async function store(actor: Actor, all: Incoming[]): Promise<void> {
  // The bank lists the newest first, and so these in the file's order.
  const now = Date.now();
  const unstored = all.filter(({ needs }) => needs !== 'nothing');
  await insertVersions(
    actor,
    unstored.map(({ item }, at) => ({ ...item, createdAt: new Date(now - at) })),
  );
}

export async function importToBank(actor: Actor, upload: BankImport): Promise<void> {
  const all = await incomingOf(actor, upload);
  await runChecks(actor, all);
  await store(actor, all);
}

/** The questions wait for approval. Gives how many the quiz already had in another version. */
export async function importToQuiz(
  actor: Actor,
  upload: BankImport,
  quiz: StoredQuiz,
): Promise<number> {
  const all = await incomingOf(actor, upload);
  const held = new Map(quiz.entries.map(({ itemId, version }) => [itemId, version]));
  const added = all.filter(({ item }) => !held.has(item.itemId));
  const present = all.filter(({ item }) => held.has(item.itemId));
  checkRoomFor(quiz, added.length);
  await runChecks(actor, added, await loadVersions(quiz, quiz.entries));
  await runChecks(actor, present);
  await store(actor, all);
  if (added.length > 0) {
    await addItems(
      quiz,
      added.map(({ item, rekeyed }) => rekeyed ?? item),
      false,
    );
    await auditIfLive(actor, quiz, `Imported ${counted(added.length, 'question')}.`);
  }
  return present.filter(({ item }) => held.get(item.itemId) !== item.version).length;
}

export function quizForImport(
  actor: Actor,
  upload: BankImport,
  title: string,
): Promise<StoredQuiz> {
  checkRoomFor({ entries: [] }, upload.counts.questions);
  return createQuiz(actor, title, { id: derivedId('import', upload.id, title) });
}
