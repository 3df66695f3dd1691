import { isStaff, ROLES } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { correctedKeyId, standingRegrade } from '../../domain/scoring.js';
import type { Actor } from '../../store/audit.js';
import { Courses } from '../../store/courses.js';
import { wordingsFoundFaulty } from '../../store/item-reviews.js';
import { asNextVersionIn, ItemVersions, type StoredItemVersion } from '../../store/items.js';
import { Members } from '../../store/members.js';
import type { Owned } from '../../store/model.js';
import { Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { Rejections } from '../../store/rejections.js';
import { addItems, checkRoomFor } from './entries.js';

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

/**
 * Matches what may be reused: not a pre-test's question, whose key another quiz could release, nor
 * one that was rejected, found faulty, or so flawed that it had to be credited or dropped.
 */
async function reusable(
  institutionId: string,
  courseIds: string[],
): Promise<Owned & Record<string, unknown>> {
  const scope = { institutionId, courseId: { $in: courseIds } };
  const [rejected, shared, faulty, regraded] = await Promise.all([
    Rejections.distinct('itemId', scope),
    Quizzes.distinct('entries.itemId', { ...scope, isPretest: true }),
    wordingsFoundFaulty(institutionId),
    Quizzes.find({ ...scope, 'regrades.0': { $exists: true } }, 'regrades').lean(),
  ]);
  const unscored = regraded.flatMap(({ regrades }) =>
    regrades
      .map(({ wordingId }) => wordingId)
      .filter((id) => (standingRegrade(id, regrades)?.rule.kind ?? 'accept') !== 'accept'),
  );
  return {
    ...scope,
    itemId: { $nin: [...rejected, ...shared] },
    wordingId: { $nin: [...faulty, ...unscored] },
  };
}

/** The latest version of each reusable item that holds every word, newest first. */
export async function searchBank(
  institutionId: string,
  courseIds: string[],
  words: string[],
  { skip, limit }: { skip: number; limit: number },
): Promise<StoredItemVersion[]> {
  const { wordingId, ...items } = await reusable(institutionId, courseIds);
  const holds = words.map(literally).map((word) => ({
    $match: {
      $or: [{ stem: word }, { 'options.text': word }, { concept: word }, { 'source.path': word }],
    },
  }));
  return ItemVersions.aggregate<StoredItemVersion>([
    { $match: items },
    { $sort: { createdAt: -1, version: -1 } },
    { $group: { _id: '$itemId', latest: { $first: '$$ROOT' } } },
    { $replaceWith: '$latest' },
    { $match: { wordingId } },
    ...holds,
    { $sort: { createdAt: -1, itemId: 1 } },
    { $skip: skip },
    { $limit: limit },
    { $unset: '_id' },
  ]);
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
  const found = await ItemVersions.find({
    ...(await reusable(institutionId, [...allowed])),
    $or: wanted,
  }).lean();
  const byId = new Map(found.map((item) => [item.itemId, item]));
  const distinct = [...new Set(wanted.map(({ itemId }) => itemId))].flatMap(
    (id) => byId.get(id) ?? [],
  );
  const items = await Promise.all(
    (await withCorrectedKeys(institutionId, distinct)).map((item) => asNextVersionIn(quiz, item)),
  );
  await addItems(quiz, items, false);
}
