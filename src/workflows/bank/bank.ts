import { asQuestion, type ItemVersion } from '../../domain/item.js';
import { isStaff, ROLES } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { acceptingSeveral, regradeInForce } from '../../domain/scoring.js';
import { newId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor } from '../../store/audit.js';
import { Courses } from '../../store/courses.js';
import {
  asNextVersionIn,
  BATCH,
  ItemVersions,
  loadVersions,
  type StoredItemVersion,
} from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { Members } from '../../store/members.js';
import { quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { literally, type Window } from '../../store/search.js';
import { addItems, checkRoomFor } from '../quizzes/entries.js';
import { reuseRules } from './reuse-rules.js';
import type { verdictsInQuiz } from '../questions/checks.js';

/** The courses of any term in which this person is staff, the current one first. */
export async function bankCourses(actor: Actor): Promise<{ courseId: string; title: string }[]> {
  const { institutionId, personId } = actor;
  const taught = await Members.distinct('courseId', {
    institutionId,
    personId,
    role: { $in: ROLES.filter(isStaff) },
    enrolled: true,
  });
  const courses = await Courses.find(
    { institutionId, courseId: { $in: [actor.courseId, ...taught] } },
    'courseId title',
  )
    .sort('title')
    .lean();
  return courses.sort(
    (one, other) =>
      Number(other.courseId === actor.courseId) - Number(one.courseId === actor.courseId),
  );
}

/** The latest version of each reusable item that holds every word, newest first. */
export async function searchBank(
  institutionId: string,
  courseIds: string[],
  { words = [], onlyIn }: { words?: string[]; onlyIn?: string },
  window?: Window,
): Promise<StoredItemVersion[]> {
  const { barredItemIds, retiredWordingIds, corrected } = await reuseRules(
    institutionId,
    courseIds,
  );
  const searched = courseIds.filter((courseId) => !onlyIn || courseId === onlyIn);
  const holds = words.map(literally).map((word) => ({
    $match: {
      $or: [{ stem: word }, { 'options.text': word }, { concept: word }, { 'source.path': word }],
    },
  }));
  const items = await ItemVersions.aggregate<StoredItemVersion>(
    [
      { $match: { institutionId, courseId: { $in: searched }, itemId: { $nin: barredItemIds } } },
      { $sort: { createdAt: -1, version: -1 } },
      { $group: { _id: '$itemId', latest: { $first: '$$ROOT' } } },
      { $replaceWith: '$latest' },
      { $match: { wordingId: { $nin: retiredWordingIds } } },
      ...holds,
      { $sort: { createdAt: -1, itemId: 1 } },
      ...(window ? [{ $skip: window.skip }, { $limit: window.limit }] : []),
      { $unset: '_id' },
    ],
    { batchSize: BATCH },
  );
  return items.map(corrected);
}

export interface BankRef {
  courseId: string;
  itemId: string;
  version: number;
}

/** The bank's items that the references name, in their order. It refuses rather than leave one out. */
export async function bankItems(actor: Actor, refs: BankRef[]): Promise<StoredItemVersion[]> {
  if (refs.length === 0) throw new Problem('invalid', 'Tick at least one question.');
  const { institutionId } = actor;
  const courseIds = (await bankCourses(actor)).map(({ courseId }) => courseId);
  const [found, { usable }] = await Promise.all([
    ItemVersions.find({ institutionId, courseId: { $in: courseIds }, $or: refs }).lean(),
    reuseRules(institutionId, courseIds),
  ]);
  const byId = new Map(usable(found).map((item) => [item.itemId, item]));
  return [...new Set(refs.map(({ itemId }) => itemId))].map((itemId) => {
    const item = byId.get(itemId);
    if (item) return item;
    throw new Problem(
      'conflict',
      'One of these questions is no longer in the item bank. Go back, reload the page and choose again.',
    );
  });
}

const check = isolated<typeof verdictsInQuiz>(
  new URL('../questions/checks.js', import.meta.url),
  'verdictsInQuiz',
);

/** Typed and imported questions are checked beside the quiz that they join, and against its course's files. */
async function checkedFor(quiz: StoredQuiz, items: ItemVersion[]): Promise<ItemVersion[]> {
  const isTyped = ({ author }: ItemVersion): boolean => author.kind === 'person';
  if (!items.some(isTyped)) return items;
  const [documents, earlier] = await Promise.all([
    storedDocuments(quiz),
    loadVersions(quiz, quiz.entries),
  ]);
  const verdicts = await check(documents, items.map(asQuestion), earlier.map(asQuestion));
  return items.map((item, at) => (isTyped(item) ? { ...item, verdicts: verdicts[at]! } : item));
}

/** Where a regrade accepts several options, so does the quiz that reuses the question. */
async function carrySharedKeys(
  actor: Actor,
  quiz: StoredQuiz,
  items: ItemVersion[],
): Promise<void> {
  const courseIds = (await bankCourses(actor)).map(({ courseId }) => courseId);
  const carried = acceptingSeveral(
    (await reuseRules(quiz.institutionId, courseIds)).regrades,
  ).filter(
    ({ wordingId }) =>
      items.some((item) => item.wordingId === wordingId) &&
      !regradeInForce(wordingId, quiz.regrades),
  );
  if (carried.length === 0) return;
  await Quizzes.updateOne(
    { ...quizFilter(quiz), 'regrades.id': { $nin: carried.map(({ id }) => id) } },
    { $push: { regrades: { $each: carried } }, $set: { rescoreId: newId() } },
  );
}

/** Puts bank items in a quiz. They keep their wording ids, which ties the courses' scales together. */
export async function reuseItems(
  actor: Actor,
  quiz: StoredQuiz,
  items: ItemVersion[],
): Promise<void> {
  const added = items.filter(
    ({ itemId }) => !quiz.entries.some((entry) => entry.itemId === itemId),
  );
  checkRoomFor(quiz, added.length);
  const checked = await checkedFor(quiz, added);
  await carrySharedKeys(actor, quiz, added);
  await addItems(
    quiz,
    await Promise.all(checked.map((item) => asNextVersionIn(quiz, item))),
    false,
  );
}
