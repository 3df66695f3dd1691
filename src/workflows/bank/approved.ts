// Approval is of a wording, so it never covers words that nobody has read, and it outlasts a new key.
import { versionKey } from '../../domain/item.js';
import { approvedEntries, type QuizEntry } from '../../domain/quiz.js';
import { Approvals, storeApprovals } from '../../store/approvals.js';
import { ItemTags, withDetails } from '../../store/item-details.js';
import { parametersOf, type ItemParameters } from '../../store/item-parameters.js';
import { latestVersions, versionHeads, type StoredItem } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { Quizzes } from '../../store/quizzes.js';
import { withRatings } from '../assembly/ratings.js';
import { reuseRules } from './reuse-rules.js';

/** Decoding a whole bank's tags and parameters at once would hold up the process. */
const BATCH = 500;

async function wordingsIn(scope: InCourse, entries: QuizEntry[]): Promise<{ wordingId: string }[]> {
  const approved = approvedEntries({ entries });
  const keys = new Set(approved.map(versionKey));
  const heads = await versionHeads(scope, [...new Set(approved.map(({ itemId }) => itemId))]);
  return heads.filter((head) => keys.has(versionKey(head)));
}

/** The wordings that one of the course's quizzes has approved. */
export async function approvedInQuizzes(scope: InCourse): Promise<Set<string>> {
  const quizzes = await Quizzes.find(inCourse(scope), 'entries').lean();
  const entries = quizzes.flatMap((quiz) => quiz.entries);
  return new Set((await wordingsIn(scope, entries)).map(({ wordingId }) => wordingId));
}

/** The wordings approved in the course's bank or in one of its quizzes. */
export async function approvedWordings(scope: InCourse): Promise<Set<string>> {
  const [inBank, inQuizzes] = await Promise.all([
    Approvals.distinct('wordingId', inCourse(scope)),
    approvedInQuizzes(scope),
  ]);
  return new Set([...inBank, ...inQuizzes]);
}

/** For entries that are about to leave their quiz: those that were approved stay so in the bank. */
export async function keepApproval(scope: InCourse, entries: QuizEntry[]): Promise<void> {
  await storeApprovals(scope, await wordingsIn(scope, entries));
}

export interface ApprovedQuestion extends StoredItem {
  /** From the course that has most answers to it. Null until it has been calibrated. */
  parameters: ItemParameters | null;
}

/**
 * The latest version of each question that the course has approved and not retired, newest first,
 * with the key that any regrade gave it. Its `objectiveId` is one of the course's, or null.
 * Retired means rejected or retired by staff, credited or dropped by a regrade, or found faulty.
 */
export async function approvedQuestions(
  scope: InCourse,
  only: { use?: StoredItem['tags']['use']; itemIds?: string[] } = {},
): Promise<ApprovedQuestion[]> {
  const { institutionId, courseId } = scope;
  const itemIds = only.use
    ? await ItemTags.distinct('itemId', {
        ...inCourse(scope),
        use: only.use,
        ...(only.itemIds && { itemId: { $in: only.itemIds } }),
      })
    : only.itemIds;
  const [latest, approved, { usable }, objectives] = await Promise.all([
    latestVersions(scope, itemIds),
    approvedWordings(scope),
    reuseRules(institutionId, [courseId]),
    objectivesOf(scope),
  ]);
  const versions = usable(latest.filter(({ wordingId }) => approved.has(wordingId)));
  const confirmed = new Set<string | null>(objectives.map(({ id }) => id));
  const questions: ApprovedQuestion[] = [];
  for (let from = 0; from < versions.length; from += BATCH) {
    const batch = versions.slice(from, from + BATCH);
    const [items, parameters] = await Promise.all([
      withDetails(batch).then((tagged) => withRatings(scope, tagged)),
      parametersOf(institutionId, batch),
    ]);
    for (const item of items) {
      const objectiveId = confirmed.has(item.tags.objectiveId) ? item.tags.objectiveId : null;
      const tags = { ...item.tags, objectiveId };
      questions.push({ ...item, tags, parameters: parameters.get(item.wordingId) ?? null });
    }
  }
  return questions;
}
