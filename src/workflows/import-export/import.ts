// Puts an uploaded bank's questions in the course. Doing so twice, even at once, adds no more.
import { draftOf, type BankItem } from '../../domain/bank.js';
import { versionKey, type Item } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { keyIdentity, questionOf, type Question } from '../../domain/question.js';
import { mapInTurns } from '../../domain/turns.js';
import { counted } from '../../domain/wording.js';
import type { Identity } from '../../formats/banks/identity.js';
import { derivedId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { storeApprovals } from '../../store/approvals.js';
import type { Actor } from '../../store/audit.js';
import { importRows, type BankImport } from '../../store/bank-imports.js';
import { insertItems, loadVersions, versionHeads, type BankRef } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { storeRejections } from '../../store/rejections.js';
import { approvedWordings } from '../bank/approved.js';
import { reuseItems } from '../bank/bank.js';
import type { checksInBank } from '../questions/checks.js';
import { knownQuestions } from '../questions/known.js';
import { queueModelChecks } from '../questions/model-checks.js';
import { firstVersion, nextVersion } from '../questions/versions.js';
import { createQuiz } from '../quizzes/drafts.js';
import { checkRoomFor, entryIfLive } from '../quizzes/entries.js';
import { compareWithBank, type Match } from './compare.js';
import { planPlaces } from './places.js';
import { applyFileTags } from './tags.js';

const check = isolated<typeof checksInBank>(
  new URL('../questions/checks.js', import.meta.url),
  'checksInBank',
);

/** What the instructor chose on the preview. */
export interface ImportChoices {
  /** Whether a question that seems to reword one of the bank's replaces it. */
  rewordings: boolean;
  /** Whether the file's tags replace those that the bank's questions have. */
  retag: boolean;
}

export interface Imported {
  /** The bank's questions that the file corrected, which quizzes may have too. */
  corrected: BankRef[];
  proposedObjectives: number;
}

/** The version that stands for a question of the file, and what it still needs. */
interface Incoming {
  given: BankItem;
  item: Item;
  needs: 'checking' | 'storing' | 'nothing';
  /** The bank's version that it corrects. */
  replaces?: Item;
}

/** Parts that read the same keep the bank's ids, so that a corrected key can regrade earlier answers. */
function withIdsOf(held: Identity['parts'], { item, identity }: Match): Question {
  const ids = new Map([...identity.parts].map(([words, id]) => [id, held.get(words) ?? id]));
  const text = JSON.stringify(questionOf(item));
  return JSON.parse(
    text.replace(/(?<=")[0-9a-f]{24}(?=")/g, (id) => ids.get(id) ?? id),
  ) as Question;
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
  if (match.status === 'known' || match.status === 'edited')
    return { given, item: latest, needs: 'nothing' };
  const version = latest.version + 1;
  // Another key makes another wording, so that no earlier answer or regrade is read against it.
  if (!alike) {
    const question = withIdsOf(match.parts, match);
    const hasFeedback =
      Object.values(question.feedback.rationales).length > 0 ||
      question.feedback.explanation !== '';
    // A format that holds no feedback takes none away, unless that argued for another key.
    if (!hasFeedback && keyIdentity(question) === keyIdentity(latest))
      question.feedback = latest.feedback;
    const first = firstVersion({ ...latest, ...question }, [], latest.itemId);
    const item = { ...first, version, sourcePassage: latest.sourcePassage };
    return { given, item, needs: 'checking', replaces: latest };
  }
  const reasons = [...identity.parts].flatMap(([words, id]) => {
    const rationale = given.feedback.rationales[id];
    return rationale ? [[alike.parts.get(words)!, rationale] as const] : [];
  });
  const feedback = {
    explanation: given.feedback.explanation || latest.feedback.explanation,
    rationales: { ...latest.feedback.rationales, ...Object.fromEntries(reasons) },
  };
  const keepOrder = latest.keepOrder || given.keepOrder;
  const item = nextVersion(latest, { feedback, keepOrder }, version);
  return { given, item, needs: 'storing', replaces: latest };
}

async function matchesOf(actor: Actor, upload: BankImport, rewordings = false): Promise<Match[]> {
  const items = (await importRows(upload)).flatMap((row) => ('item' in row ? row.item : []));
  if (items.length === 0) throw new Problem('invalid', 'This file has no question to import.');
  return compareWithBank(actor, items, upload.format, { rewordings });
}

async function incomingOf(
  actor: Actor,
  upload: BankImport,
  { rewordings }: ImportChoices,
): Promise<Incoming[]> {
  const matches = await matchesOf(actor, upload, rewordings);
  const all = await mapInTurns(matches, (match) => incoming(actor, match));
  // An item's old words and its new ones can both be in a file.
  return [...new Map(all.map((one) => [one.item.itemId, one])).values()];
}

/** By the stored wordings, since another request may have stored the same versions first. */
async function approve(scope: InCourse, all: Incoming[]): Promise<void> {
  const keys = new Set(all.map(({ item }) => versionKey(item)));
  const heads = await versionHeads(
    scope,
    all.map(({ item }) => item.itemId),
  );
  await storeApprovals(
    scope,
    heads.filter((head) => keys.has(versionKey(head))),
  );
}

async function store(actor: Actor, all: Incoming[], { retag }: ImportChoices): Promise<Imported> {
  const unchecked = all.filter(({ needs }) => needs === 'checking').map(({ item }) => item);
  const checks = unchecked.length > 0 ? await check(unchecked, await knownQuestions(actor)) : [];
  for (const [at, item] of unchecked.entries()) item.checks = checks[at]!;
  const unstored = all.filter(({ needs }) => needs !== 'nothing').map(({ item }) => item);
  // The bank lists the newest first, and so these in the file's order.
  const now = Date.now();
  for (const [at, item] of unstored.entries()) item.createdAt = new Date(now - at);
  await insertItems(actor, unstored);

  // As with an edit, a question that its instructor corrects stays approved.
  const corrections = all.filter(({ replaces }) => replaces);
  const approved = await approvedWordings(actor);
  await approve(
    actor,
    corrections.filter(({ replaces }) => approved.has(replaces!.wordingId)),
  );
  return {
    corrected: corrections.map(({ item }) => ({ ...item, courseId: actor.courseId })),
    proposedObjectives: await applyFileTags(actor, all, { replacing: retag }),
  };
}

export async function importToBank(
  actor: Actor,
  upload: BankImport,
  choices: ImportChoices & { approve: boolean },
): Promise<Imported> {
  const all = await incomingOf(actor, upload, choices);
  const imported = await store(actor, all, choices);
  if (choices.approve) await approve(actor, all);
  const unchecked = all.filter(({ needs }) => needs === 'checking').map(({ item }) => item);
  await queueModelChecks(actor, unchecked);
  return imported;
}

/** Takes out of the bank those of the file's questions that came by an import, and gives how many. */
export async function undoImport(actor: Actor, upload: BankImport): Promise<number> {
  const held = (await matchesOf(actor, upload)).flatMap((match) =>
    'latest' in match && match.wasImported ? match.latest : [],
  );
  await storeRejections(actor, held, { judged: false });
  return held.length;
}

/** The questions wait for approval. `behind` is how many the quiz already had in another version. */
export async function importToQuiz(
  actor: Actor,
  upload: BankImport,
  quiz: StoredQuiz,
  choices: ImportChoices,
): Promise<Imported & { behind: number }> {
  const [all, present] = await Promise.all([
    incomingOf(actor, upload, choices),
    loadVersions(quiz, quiz.entries),
  ]);
  const held = new Map(present.map((item) => [item.itemId, item]));
  const added = all.filter(({ item }) => !held.has(item.itemId));
  checkRoomFor(quiz, added.length);
  const imported = await store(actor, all, choices);
  if (added.length > 0) {
    const { items, place } = planPlaces(quiz, upload, added);
    const summary = `Imported ${counted(added.length, 'question')}.`;
    await reuseItems(quiz, items, entryIfLive(actor, quiz, summary));
    await place();
  }
  const behind = all.filter(({ item, needs }) => {
    const kept = held.get(item.itemId);
    return kept && (needs === 'storing' || kept.wordingId !== item.wordingId);
  }).length;
  return { ...imported, behind };
}

export function quizForImport(
  actor: Actor,
  upload: BankImport,
  title: string,
): Promise<StoredQuiz> {
  checkRoomFor({ entries: [] }, upload.counts.questions);
  return createQuiz(actor, title, { id: derivedId('import', upload.id, title) });
}
