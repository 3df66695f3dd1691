import { isStaff, ROLES } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { correctedKeyId } from '../../domain/scoring.js';
import type { Actor } from '../../store/audit.js';
import { Courses } from '../../store/courses.js';
import { asNextVersionIn, ItemVersions, type StoredItemVersion } from '../../store/items.js';
import { Members } from '../../store/members.js';
import { Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { Rejections } from '../../store/rejections.js';
import { addItems, checkRoomFor } from './entries.js';

const PAGE_SIZE = 25;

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

const literally = (word: string): RegExp =>
  new RegExp(word.replace(/[^\p{L}\p{N}]/gu, '\\$&'), 'i');

/** The latest version of each item that was not rejected and holds every word, newest first. */
export async function searchBank(
  institutionId: string,
  courseIds: string[],
  words: string[],
  page: number,
): Promise<{ items: StoredItemVersion[]; more: boolean }> {
  const scope = { institutionId, courseId: { $in: courseIds } };
  const rejected = await Rejections.distinct('itemId', scope);
  const holds = words.map(literally).map((word) => ({
    $match: {
      $or: [{ stem: word }, { 'options.text': word }, { concept: word }, { 'source.path': word }],
    },
  }));
  const items = await ItemVersions.aggregate<StoredItemVersion>([
    { $match: { ...scope, itemId: { $nin: rejected } } },
    { $sort: { createdAt: -1, version: -1 } },
    { $group: { _id: '$itemId', latest: { $first: '$$ROOT' } } },
    { $replaceWith: '$latest' },
    ...holds,
    { $sort: { createdAt: -1, itemId: 1 } },
    { $skip: (page - 1) * PAGE_SIZE },
    { $limit: PAGE_SIZE + 1 },
    { $unset: '_id' },
  ]);
  return { items: items.slice(0, PAGE_SIZE), more: items.length > PAGE_SIZE };
}

/** The items with the key that a regrade gave them, so that reuse does not bring a mistake back. */
export async function withCorrectedKeys(
  institutionId: string,
  items: StoredItemVersion[],
): Promise<StoredItemVersion[]> {
  const courseId = { $in: items.map((item) => item.courseId) };
  const quizzes = await Quizzes.find(
    { institutionId, courseId, 'regrades.0': { $exists: true } },
    'regrades',
  ).lean();
  const regrades = quizzes
    .flatMap((quiz) => quiz.regrades)
    .sort((one, other) => +one.at - +other.at);
  return items.map((item) => ({ ...item, keyId: correctedKeyId(item, regrades) }));
}

export interface BankRef {
  courseId: string;
  itemId: string;
  version: number;
}

/** Puts bank items in a quiz. They keep their wording ids, which ties the courses' scales together. */
export async function reuseItems(actor: Actor, quiz: StoredQuiz, refs: BankRef[]): Promise<void> {
  const { institutionId } = actor;
  const allowed = new Set((await bankCourses(actor)).map(({ courseId }) => courseId));
  const wanted = refs.filter(
    ({ courseId, itemId }) =>
      allowed.has(courseId) && !quiz.entries.some((entry) => entry.itemId === itemId),
  );
  if (wanted.length === 0)
    throw new Problem('invalid', 'Tick at least one question that is not in the quiz yet.');
  checkRoomFor(quiz, wanted.length);
  const found = await ItemVersions.find({ institutionId, $or: wanted }).lean();
  const distinct = [...new Map(found.map((item) => [item.itemId, item])).values()];
  const items = await Promise.all(
    (await withCorrectedKeys(institutionId, distinct)).map((item) => asNextVersionIn(quiz, item)),
  );
  await addItems(quiz, items, false);
}
